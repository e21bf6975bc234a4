from django.db import models

from crowd.campaigns.models import Campaign, Question


class Comparison(models.Model):
    """Every model's scores on a campaign's known answers."""

    campaign = models.OneToOneField(
        Campaign, models.CASCADE, primary_key=True, related_name="comparison"
    )
    found = models.JSONField()
    made_at = models.DateTimeField(auto_now=True)


class Trial(models.Model):
    """One fold of a comparison that is under way, so that the job can go on where it stopped."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    basis = models.CharField(max_length=64, help_text="Changes with the known answers.")
    name = models.CharField(max_length=60, help_text="Model, number of labels and fold.")
    proba = models.BinaryField()


class Doubt(models.Model):
    """A label that the model thinks is wrong."""

    question = models.OneToOneField(
        Question, models.CASCADE, primary_key=True, related_name="doubt"
    )
    label = models.JSONField(help_text="The doubted label; once settled, the one that staff chose.")
    chance = models.FloatField(help_text="That it is wrong.")
    outcome = models.CharField(max_length=10, blank=True, help_text="kept or corrected.")
