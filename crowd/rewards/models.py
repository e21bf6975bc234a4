from django.db import models
from django.utils import timezone

from citystories.accounts.models import User
from crowd.campaigns.models import Answer, Campaign


class Entry(models.Model):
    """One line of the ledger of points. Lines are added, never changed."""

    volunteer = models.ForeignKey(User, models.CASCADE, related_name="entries")
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="entries")
    answer = models.ForeignKey(Answer, models.CASCADE, null=True, related_name="entries")
    reason = models.CharField(max_length=12)
    points = models.IntegerField()
    at = models.DateTimeField(default=timezone.now)


class Score(models.Model):
    """The ledger's sum for one person in one campaign."""

    volunteer = models.ForeignKey(User, models.CASCADE, related_name="scores")
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="scores")
    points = models.IntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "volunteer"], name="one_score")]
