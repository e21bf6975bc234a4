"""The questions that staff work on, and a random order of them that nobody can steer."""

from django.db.models import F, QuerySet
from django.utils.crypto import salted_hmac

from citystories.archive.models import Item
from crowd.campaigns.beliefs import UNASKED
from crowd.campaigns.models import Campaign, Question

PRIME = 2**31 - 1


def all_questions(campaign: Campaign) -> QuerySet[Question]:
    """For a query that reads most of them."""
    # The idle condition has SQLite read rows as they lie on disk. Going by the index on state and
    # confidence, it would jump about and take ten times as long.
    return campaign.questions.filter(item__gt=0)


def live_questions(campaign: Campaign) -> QuerySet[Question]:
    """All but those whose picture is missing or whose item is in the bin."""
    return (
        all_questions(campaign).exclude(state__in=UNASKED).exclude(item__status=Item.Status.BINNED)
    )


def shuffled(questions: QuerySet[Question], campaign: Campaign, purpose: str) -> QuerySet[Question]:
    """Ordered by a secret polynomial of the id, so that every beginning is a uniform sample."""
    secret = salted_hmac(purpose, f"{campaign.pk} {campaign.created_at.timestamp()}").digest()
    a, b, c = (int.from_bytes(secret[start : start + 4]) % PRIME for start in (0, 4, 8))
    return questions.order_by(((F("pk") * a + b) % PRIME * F("pk") + c) % PRIME, "pk")
