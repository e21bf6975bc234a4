from django.db import models
from django.db.models import Q

from crowd.campaigns.models import Participation, new_secret
from mlcore.rapid.looks import FAST, STEADY

# How long each picture of a stream stays. More than three flashes a second can cause seizures.
FRAME_MS = {STEADY: 350, FAST: 100}


class Round(models.Model):
    """Offers about one category, in the order in which one volunteer is shown them."""

    token = models.CharField(max_length=32, unique=True, default=new_secret)
    participation = models.ForeignKey(Participation, models.CASCADE, related_name="rapid_rounds")
    category = models.TextField()
    pace = models.CharField(max_length=10)
    offers = models.JSONField(help_text="Their tokens.")
    dealt_at = models.FloatField(help_text="Unix time.")
    outcome = models.JSONField(null=True, help_text="The reply, kept for a retry.")
    timing = models.JSONField(null=True, help_text="Their delays so far; on the latest stream.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["participation"], condition=Q(outcome__isnull=True), name="one_rapid_round"
            )
        ]
