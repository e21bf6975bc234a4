from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("archive", "0006_undecided_index"),
        ("campaigns", "0010_summary"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="question",
            name="question_known",
        ),
        migrations.AddIndex(
            model_name="question",
            index=models.Index(
                condition=models.Q(("known__isnull", False)),
                fields=["campaign", "id"],
                name="question_known",
            ),
        ),
    ]
