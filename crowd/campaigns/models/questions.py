"""A campaign asks questions about items. An offer leases one, and an answer moves it."""

from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from citystories.accounts.models import User
from citystories.archive.models import Item
from crowd.campaigns.models.campaigns import Campaign, Participation, new_secret


class Question(models.Model):
    class State(models.TextChoices):
        OPEN = "open", _("Still being asked")
        SETTLED = "settled", _("Settled")
        DISPUTED = "disputed", _("Needs another look")
        REVIEWED = "reviewed", _("Reviewed")
        WITHDRAWN = "withdrawn", _("Picture missing")
        DROPPED = "dropped", _("No longer asked")

    class Known(models.TextChoices):
        """Only labels given blind, and the catalogue's, are known answers."""

        STAFF = "staff"
        CATALOGUE = "catalogue"
        AUDIT = "audit"
        EXPERTS = "experts"
        GAME = "game"  # made of what the item has already, so it is not published again
        DOUBTED = "doubted"  # the game's, until staff took it away: it is not made again

    class Review(models.TextChoices):
        ACCEPTED = "accepted"
        CORRECTED = "corrected"
        BULK = "bulk"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="questions", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="questions")
    subject = models.CharField(max_length=80, blank=True, help_text="What of the item is asked.")
    context = models.JSONField(null=True, help_text="The game's own.")
    author = models.ForeignKey(
        User, models.CASCADE, null=True, related_name="+", db_index=False, help_text="Is quoted."
    )
    topic = models.SmallIntegerField(default=-1)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)

    belief = models.JSONField(null=True)
    confidence = models.FloatField(null=True)
    answer_count = models.PositiveIntegerField(default=0, help_text="Real answers that count.")
    guest_count = models.PositiveIntegerField(default=0, help_text="Of those, by unproven guests.")
    skips = models.PositiveIntegerField(default=0)
    min_answers = models.PositiveSmallIntegerField(default=0, help_text="Set by a probe.")
    wanted = models.IntegerField(default=1, help_text="Offers that may be out at once.")
    leased = models.IntegerField(default=0)
    priority = models.FloatField(default=0)
    cell = models.IntegerField(null=True, help_text="Where on the map it probably is.")
    version = models.PositiveIntegerField(default=0, help_text="A refit yields to newer writes.")
    is_stale = models.BooleanField(default=False, help_text="Its statements need publishing.")

    prior = models.JSONField(null=True, help_text="From a model that did not train on the item.")
    prior_version = models.PositiveIntegerField(default=0)
    prior_fold = models.SmallIntegerField(default=-1)
    disagreement = models.FloatField(default=0)
    ruling = models.JSONField(null=True, help_text="A committee's belief, if it needs no people.")
    features = models.JSONField(null=True, help_text="Merged answers to side questions, by key.")

    known = models.JSONField(null=True)
    known_source = models.CharField(max_length=10, choices=Known, blank=True)
    explanation = models.TextField(blank=True, max_length=1000)
    is_example = models.BooleanField(default=False, help_text="Shown openly, so never gold.")

    final = models.JSONField(null=True, help_text="What the reviewer decided.")
    review = models.CharField(max_length=10, choices=Review, blank=True)
    review_batch = models.CharField(max_length=32, blank=True)
    reviewer = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+", db_index=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "item", "subject"], name="one_question")
        ]
        indexes = [
            models.Index(
                fields=["campaign", "priority"],
                condition=Q(leased__lt=F("wanted")),
                name="question_to_offer",
            ),
            models.Index(
                fields=["campaign", "cell", "priority"],
                condition=Q(cell__isnull=False, leased__lt=F("wanted")),
                name="question_nearby",
            ),
            models.Index(fields=["campaign"], condition=Q(is_stale=True), name="question_stale"),
            models.Index(
                fields=["campaign", "id"], condition=Q(known__isnull=False), name="question_known"
            ),
            # Staff's pages count and sort a whole campaign from this alone, never from its rows.
            models.Index(
                fields=[
                    *("campaign", "state", "confidence"),
                    *("answer_count", "review", "known_source", "item"),
                ],
                name="question_by_state",
            ),
            models.Index(
                fields=["campaign", "review_batch", "review"],
                condition=Q(review="bulk"),
                name="question_in_bulk",
            ),
            models.Index(
                fields=["campaign"], condition=Q(min_answers__gt=0), name="question_probed"
            ),
            models.Index(
                fields=["author"], condition=Q(author__isnull=False), name="question_by_author"
            ),
        ]

    @property
    def origin(self) -> str:
        return f"question:{self.pk}"


class Purpose(models.TextChoices):
    """Why a question was put. Only real offers hold a lease, and only real answers move it."""

    REAL = "real"
    GOLD = "gold"
    QUIZ = "quiz"
    PRACTICE = "practice"


class Offer(models.Model):
    class State(models.TextChoices):
        OPEN = "open"
        ANSWERED = "answered"
        SKIPPED = "skipped"
        EXPIRED = "expired"

    token = models.CharField(max_length=32, unique=True, default=new_secret)
    participation = models.ForeignKey(
        Participation, models.CASCADE, related_name="offers", db_index=False
    )
    question = models.ForeignKey(Question, models.CASCADE, related_name="offers")
    purpose = models.CharField(max_length=10, choices=Purpose, default=Purpose.REAL)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    revision = models.PositiveIntegerField(default=1)
    issued_at = models.FloatField(help_text="Unix time.")
    expires_at = models.FloatField(help_text="Unix time.")
    transparency = models.CharField(max_length=10, blank=True, db_default="")
    guess = models.JSONField(null=True, help_text="Under transparency, the prior at the time.")
    shows_guess = models.BooleanField(default=False, db_default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["participation", "question"], name="offered_once")
        ]
        indexes = [
            models.Index(fields=["participation"], condition=Q(state="open"), name="offer_in_hand")
        ]


class Answer(models.Model):
    """Append-only: undoing and discounting are marks."""

    class Influence(models.TextChoices):
        """What it did with the model's guess, if that was shown."""

        FOLLOWED = "followed"
        DIFFERED = "differed"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="answers", db_index=False)
    question = models.ForeignKey(Question, models.CASCADE, related_name="answers")
    participation = models.ForeignKey(Participation, models.CASCADE, related_name="answers")
    purpose = models.CharField(max_length=10, choices=Purpose, default=Purpose.REAL)
    value = models.JSONField()
    is_ambiguous = models.BooleanField(default=False)
    is_certain = models.BooleanField(default=False, db_default=False)
    influence = models.CharField(max_length=10, choices=Influence, blank=True, db_default="")
    reason = models.TextField(blank=True)
    seconds = models.FloatField(default=0)
    discount = models.CharField(
        max_length=10, blank=True, help_text="Why it does not count: undone, fast, paused."
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["participation", "question"],
                condition=~Q(discount="undone"),
                name="one_live_answer",
            )
        ]
        indexes = [
            models.Index(fields=["campaign", "id", "purpose", "discount"], name="answer_in_order"),
            models.Index(fields=["campaign"], condition=Q(is_certain=True), name="answer_certain"),
        ]


class Summary(models.Model):
    """What volunteers' pages say of a campaign that is too large to count for each of them."""

    campaign = models.OneToOneField(
        Campaign, models.CASCADE, primary_key=True, related_name="summary"
    )
    counts = models.JSONField(help_text="Questions, by state.")
    has_cover = models.BooleanField()
    mark = models.CharField(max_length=100, help_text="What had happened when it was counted.")
    counted_at = models.DateTimeField()
