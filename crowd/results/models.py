from django.db import models
from django.utils import timezone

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


class ModelVersion(models.Model):
    """One training. The latest that `is_adopted` is in use."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="model_versions")
    number = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)
    model = models.CharField(max_length=80, blank=True, help_text="Which classifier, by name.")
    recipe = models.CharField(max_length=16, help_text="A digest of what staff chose.")
    trained_on = models.PositiveIntegerField(help_text="Labelled items.")
    embedded_through = models.BigIntegerField(help_text="The last embedding it could see.")
    scored_on = models.PositiveIntegerField(help_text="Labelled items, each predicted held out.")
    score = models.FloatField(null=True, help_text="Mean closeness to their labels, 0 to 1.")
    agreement = models.FloatField(null=True, help_text="The share of them that it got right.")
    rival_score = models.FloatField(null=True, help_text="Of the version then in use, on the same.")
    is_adopted = models.BooleanField()
    weights = models.CharField(max_length=255, blank=True, help_text="An .npz in default storage.")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["campaign", "number"], name="one_version")]
