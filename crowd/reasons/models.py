from django.db import models

from citystories.archive.models import Item
from crowd.campaigns.models import Campaign, Question
from mlcore.model.reasons import ADDED, SOURCES

MAX_TERM = 200


class Reason(models.Model):
    """What staff told the model of one term. It holds for every item of the campaign."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="reasons", db_index=False)
    category = models.CharField(max_length=255, help_text="Its key.")
    source = models.CharField(
        max_length=10,
        choices=[(name, name) for name in (ADDED, *SOURCES)],
        help_text='"added" speaks for the category. Any other says where the term is wrong.',
    )
    term = models.CharField(max_length=MAX_TERM)
    folded = models.TextField(help_text="The term as the model reads it.")

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["campaign", "category", "source", "folded"], name="one_reason"
            )
        ]


class Explanation(models.Model):
    """The latest that was asked for, kept so that it is worked out once."""

    question = models.OneToOneField(Question, models.CASCADE, primary_key=True, related_name="+")
    item = models.ForeignKey(Item, models.CASCADE, related_name="explanations")
    stamp = models.CharField(max_length=300, blank=True, help_text="What `found` was made from.")
    found = models.JSONField(null=True)
    looked_at = models.CharField(max_length=300, blank=True, help_text="The file and the encoder.")
    views = models.BinaryField(default=b"", help_text="float32: the picture with parts hidden.")
