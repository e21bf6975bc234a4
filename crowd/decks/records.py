"""How someone has done with each deck, and the topics that they like."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from citystories.accounts.models import User, record
from citystories.accounts.permissions import Visitor
from crowd.decks.models import Card, Deck, Draw

ROUND = 10  # cards
SMALLEST_DECK = 5
PASS_PERCENT = 70
STARS = 5


@dataclass(frozen=True)
class Record:
    deck: Deck
    size: int  # the cards that they may see
    fresh: int
    guesses: list[bool]  # whether each first guess was right, in order
    picture_id: int | None
    is_qualified: bool
    is_liked: bool

    @property
    def seen(self) -> int:
        return self.size - self.fresh

    @property
    def stars(self) -> int:
        return STARS * sum(self.guesses) // len(self.guesses) if self.guesses else 0

    @property
    def judged(self) -> int:
        """Qualifying goes by this many guesses, the latest."""
        return min(ROUND, self.size)

    @property
    def needed(self) -> int:
        return -(-self.judged * PASS_PERCENT // 100)

    @property
    def lately_right(self) -> int:
        return sum(self.guesses[-self.judged :])

    @property
    def passes(self) -> bool:
        return len(self.guesses) >= self.judged and self.lately_right >= self.needed


def first_guesses(volunteer: Visitor) -> dict[str, bool]:
    """By card key, in order: whether they were right. No later guess at a card ever counts."""
    draws = Draw.objects.filter(round__volunteer=volunteer.pk or 0, counts=True)
    return {key: guess == year for key, guess, year in draws.values_list("key", "guess", "year")}


def records_of(volunteer: Visitor, decks: Collection[Deck] | None = None) -> list[Record]:
    """One for each deck with enough cards that they may see, their interests first."""
    visible = Card.objects.visible_to(volunteer).order_by("pk")
    visible = visible if decks is None else visible.filter(deck__in=decks)
    keys: dict[int, set[str]] = defaultdict(set)
    pictures: dict[int, int | None] = {}
    for deck_id, key, picture in visible.values_list("deck", "key", "item__cover"):
        keys[deck_id].add(key)
        pictures[deck_id] = pictures.get(deck_id) or picture
    playable = [pk for pk, cards in keys.items() if len(cards) >= SMALLEST_DECK]
    guesses = first_guesses(volunteer)
    liked = {topic.casefold() for topic in getattr(volunteer, "interests", ())}
    records = [
        Record(
            deck=deck,
            size=len(keys[deck.pk]),
            fresh=len(keys[deck.pk] - guesses.keys()),
            guesses=[right for key, right in guesses.items() if key in keys[deck.pk]],
            picture_id=pictures[deck.pk],
            is_qualified=deck.key in getattr(volunteer, "qualified_topics", ()),
            is_liked=deck.key in liked,
        )
        for deck in Deck.objects.filter(pk__in=playable).select_related("collection")
    ]
    return sorted(records, key=lambda found: (not found.is_liked, found.deck.key, found.deck.pk))


def record_in(deck: Deck, volunteer: Visitor) -> Record | None:
    return next(iter(records_of(volunteer, [deck])), None)


def locked(volunteer: User) -> User:
    """Their row as it is now. Holding it makes a double tap wait, and then find its work done."""
    return User.objects.select_for_update(no_key=True).get(pk=volunteer.pk)


def set_interest(*, volunteer: User, topic: str, is_liked: bool) -> None:
    """Interests that no deck is about are left as they are."""
    key = topic.casefold()
    if not Card.objects.visible_to(volunteer).filter(deck__key=key).exists():
        raise ValidationError(_("There are no cards on “%s”.") % topic)
    with transaction.atomic():
        others = [other for other in locked(volunteer).interests if other.casefold() != key]
        volunteer.interests = [*others, topic] if is_liked else others
        volunteer.save(update_fields=["interests"])
        record(volunteer, "changed", volunteer)
