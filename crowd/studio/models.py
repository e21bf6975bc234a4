from django.db import models

from crowd.campaigns.models import Campaign


class Analysis(models.Model):
    """A report that takes too long for a request, as the worker last made it."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="analyses")
    name = models.CharField(max_length=20)
    basis = models.CharField(max_length=80, help_text="Changes with the answers that it rests on.")
    found = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "name"], name="one_analysis")]
