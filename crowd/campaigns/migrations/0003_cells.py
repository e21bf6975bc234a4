from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0002_games")]

    operations = [
        migrations.AddField(
            model_name="question",
            name="cell",
            field=models.IntegerField(help_text="Where on the map it probably is.", null=True),
        ),
        migrations.AddIndex(
            model_name="question",
            index=models.Index(
                condition=models.Q(("cell__isnull", False), ("leased__lt", models.F("wanted"))),
                fields=["campaign", "cell", "priority"],
                name="question_nearby",
            ),
        ),
    ]
