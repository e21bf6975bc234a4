from django.db import models

from crowd.campaigns.models import Campaign


class Report(models.Model):
    """How far the background work on a campaign has come, and what it found."""

    campaign = models.OneToOneField(
        Campaign, models.CASCADE, primary_key=True, related_name="report"
    )
    fitted_through = models.BigIntegerField(default=0, help_text="The last answer it saw.")
    next_fit_at = models.DateTimeField(null=True)
    answers_to_come = models.FloatField(null=True, help_text="The forecast.")
    checks = models.JSONField(
        default=list,
        help_text="Known answers beside what was found without them: "
        "question, audit, known, and the beliefs model, crowd and joint.",
    )
    model_version = models.PositiveIntegerField(default=0)
    trained_through = models.BigIntegerField(default=0, help_text="The last answer it saw.")
    trained_on = models.PositiveIntegerField(default=0, help_text="Labelled items.")
    next_training_at = models.DateTimeField(null=True)
    prompts = models.JSONField(default=dict, help_text="Embedded prompts: key, and vectors.")
