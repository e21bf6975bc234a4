"""What a campaign keeps for confidence switching, and for side questions."""

from django.db import models
from django.utils import timezone

from citystories.accounts.models import User
from crowd.campaigns.models import Campaign, Question
from crowd.games.categories.settings import MAX_NAME
from mlcore.hybrids.switching import Switch


class Committee(models.Model):
    """The three best classifiers, and the point at which they decide without people."""

    campaign = models.OneToOneField(
        Campaign, models.CASCADE, primary_key=True, related_name="committee"
    )
    t = models.FloatField(null=True, help_text="Until staff pick a point, it decides nothing.")
    v = models.PositiveSmallIntegerField(default=Switch().v)
    a = models.PositiveSmallIntegerField(default=Switch().a)
    members = models.JSONField(default=list, help_text="name and accuracy, the best first.")
    shape = models.JSONField(default=list, help_text="Of the game, when it was convened.")
    votes = models.BinaryField(null=True, help_text="NumPy arrays: `ids` of questions, `votes`.")
    chart = models.JSONField(default=dict)
    model_version = models.IntegerField(default=-1, help_text="The training that it follows.")
    next_at = models.DateTimeField(null=True)

    @property
    def switch(self) -> Switch | None:
        return None if self.t is None else Switch(self.t, self.v, self.a)


class Loop(models.Model):
    """A campaign's side questions. They are the categories of a companion campaign."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True, related_name="loop")
    companion = models.OneToOneField(Campaign, models.SET_NULL, null=True, related_name="serves")
    followed = models.JSONField(default=dict, help_text="What the companion last took over.")
    gains = models.JSONField(default=dict, help_text="What each question adds to the model.")
    seen = models.JSONField(default=list, help_text="How far both campaigns had come.")
    next_at = models.DateTimeField(null=True)


class Pair(models.Model):
    """Two items that the model confuses. Only the first is in the category."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="confused_pairs")
    category = models.TextField(help_text="Its key.")
    first = models.ForeignKey(Question, models.CASCADE, related_name="+")
    second = models.ForeignKey(Question, models.CASCADE, related_name="+")
    is_current = models.BooleanField(default=True, help_text="Someone may still be looking at it.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["first", "second", "category"], name="one_confusion")
        ]


class Nomination(models.Model):
    """A volunteer's idea for a side question. No other volunteer reads it until it is approved."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        APPROVED = "approved"
        DECLINED = "declined"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="nominations")
    volunteer = models.ForeignKey(User, models.CASCADE, related_name="nominations")
    pair = models.ForeignKey(Pair, models.SET_NULL, null=True, related_name="nominations")
    text = models.CharField(max_length=MAX_NAME)
    key = models.TextField(help_text="The words alone, so that equal ideas are decided together.")
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "volunteer", "key"], name="nominated_once")
        ]
