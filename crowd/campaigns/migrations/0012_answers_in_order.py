import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0011_known_in_order"),
    ]

    operations = [
        migrations.AlterField(
            model_name="answer",
            name="campaign",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="answers",
                to="campaigns.campaign",
            ),
        ),
        migrations.AddIndex(
            model_name="answer",
            index=models.Index(
                fields=["campaign", "id", "purpose", "discount"], name="answer_in_order"
            ),
        ),
    ]
