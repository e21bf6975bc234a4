"""The rules of a campaign's checks, where each volunteer stands, and the state of its gold."""

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from citystories.accounts.models import User
from crowd.campaigns.models import Campaign, Participation, Purpose, Question
from mlcore.standing import NEWCOMER


class Rules(models.Model):
    """A campaign without this row has the defaults."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True, related_name="+")
    quiz_length = models.PositiveSmallIntegerField(
        _("questions in the entry quiz"),
        default=10,
        validators=[MaxValueValidator(30)],
        help_text=_("0 turns the quiz off."),
    )
    pass_mark = models.PositiveSmallIntegerField(
        _("pass mark, in per cent"),
        default=70,
        validators=[MinValueValidator(55), MaxValueValidator(95)],
        help_text=_("Volunteers who are later shown to be under it are paused."),
    )
    retries = models.PositiveSmallIntegerField(
        _("retries in a day"), default=2, validators=[MaxValueValidator(20)]
    )
    gold_share = models.PositiveSmallIntegerField(
        _("hidden gold, in per cent of questions"),
        default=10,
        validators=[MaxValueValidator(33)],
        help_text=_("More for newcomers, and less for proven volunteers. 0 turns it off."),
    )


class Round(models.Model):
    """One try at the quiz, or at practice."""

    participation = models.ForeignKey(Participation, models.CASCADE, related_name="rounds")
    purpose = models.CharField(max_length=10, choices=Purpose)
    subject = models.CharField(max_length=32, help_text="The same for the same categories.")
    plan = models.JSONField(help_text="Question ids in order, with spares for skips at the end.")
    length = models.PositiveSmallIntegerField()
    score = models.FloatField(null=True)
    is_passed = models.BooleanField(default=False)
    ended_at = models.DateTimeField(null=True)


class Stage(models.TextChoices):
    ENTERING = "entering", _("At the quiz")
    PLAYING = "playing", _("Playing")
    PAUSED = "paused", _("Paused")


class Level(models.TextChoices):
    UNKNOWN = "unknown", _("New")
    DOUBT = "doubt", _("Being checked")
    GOOD = "good", _("Reliable")
    PROVEN = "proven", _("Proven")


class Standing(models.Model):
    participation = models.OneToOneField(
        Participation, models.CASCADE, primary_key=True, related_name="standing"
    )
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.ENTERING)
    round = models.ForeignKey(Round, models.SET_NULL, null=True, related_name="+")
    level = models.CharField(max_length=10, choices=Level, default=Level.UNKNOWN)
    informedness = models.FloatField(default=NEWCOMER)
    accuracy = models.FloatField(null=True, help_text="On the scale of the pass mark.")
    known_count = models.PositiveIntegerField(default=0, help_text="Behind that accuracy.")
    compared_count = models.PositiveIntegerField(default=0)
    news = models.PositiveIntegerField(default=0, help_text="Evidence since the last assessment.")
    since = models.BigIntegerField(default=0, help_text="Answers up to this id are not judged.")
    void_through = models.BigIntegerField(default=0, help_text="Nor, up to this one, counted.")
    gold_seen = models.PositiveIntegerField(null=True, help_text="The pool when they ran out.")
    paused_at = models.DateTimeField(null=True)
    is_excluded = models.BooleanField(default=False, help_text="Paused by staff: no practice.")
    note = models.CharField(max_length=300, blank=True, help_text="Why staff paused them.")


class Flag(models.Model):
    """Gold that may be wrong. It lapses when the known answer is no longer `known`."""

    question = models.OneToOneField(Question, models.CASCADE, primary_key=True, related_name="flag")
    known = models.JSONField()
    is_failed = models.BooleanField(default=False, help_text="Out of use until staff have looked.")
    is_confirmed = models.BooleanField(default=False, help_text="Staff stand by it.")


class Dispute(models.Model):
    """A volunteer disagrees with the feedback that they got."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="disputes")
    participation = models.ForeignKey(Participation, models.CASCADE, related_name="disputes")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["question", "participation"], name="one_dispute")
        ]


class Watch(models.Model):
    """How far the background review of a campaign has read."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True, related_name="+")
    answers_through = models.BigIntegerField(default=0)
    events_through = models.BigIntegerField(default=0)
    paid_through = models.BigIntegerField(default=0, help_text="Answers, for their bonus.")
    next_at = models.DateTimeField(default=timezone.now)


class ExpertTask(models.Model):
    """One item in the expert rounds. A value is null until its round has been done."""

    question = models.OneToOneField(Question, models.CASCADE, related_name="expert_task")
    first = models.JSONField(null=True)
    second = models.JSONField(null=True)
    third = models.JSONField(null=True)
    first_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    second_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    third_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    turn = models.PositiveSmallIntegerField(null=True, default=1, help_text="Null once decided.")
