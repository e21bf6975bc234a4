"""Make a deck from a collection's dated items, and take cards or decks away."""

import random
from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count
from django.utils.translation import gettext as _

from citystories.accounts.models import User, record
from citystories.archive.models import Collection, Item
from citystories.explore.search import search
from crowd.decks.models import Card, CardQuerySet, Deck, DeckQuerySet, dated
from crowd.decks.records import SMALLEST_DECK

ADDED_AT_ONCE = 200  # cards


def checked_topic(topic: str) -> str:
    topic = " ".join(topic.split())
    if not 0 < len(topic) <= 100:
        raise ValidationError(_("Give it a topic of up to 100 letters."))
    return topic


def deck_on(topic: str, collection: Collection | None) -> Deck:
    return Deck.objects.get_or_create(
        collection=collection, key=topic.casefold(), defaults={"topic": topic}
    )[0]


def build_deck(*, topic: str, collection: Collection, words: str = "", by: User | None) -> Deck:
    """From the items that have all `words` in their title, description or subjects."""
    found = search(Item.objects.filter(collection=collection), words).order_by()
    return add_items(topic=topic, collection=collection, items=found.values("pk"), by=by)


def add_items(*, topic: str, collection: Collection, items: Iterable, by: User | None) -> Deck:
    """Add those `items` (primary keys) that have one year. A deck that exists gains new cards."""
    topic = checked_topic(topic)
    usable = dated(Item.objects.in_circulation()).filter(collection=collection, pk__in=items)
    readable = usable.exclude(title="", description="", cover=None)
    held = Card.objects.filter(deck__collection=collection, deck__key=topic.casefold())
    new = list(readable.exclude(pk__in=held.values("item")).values_list("pk", flat=True))
    if not held.exists() and len(new) < SMALLEST_DECK:
        raise ValidationError(
            _(
                "A deck needs %(least)d items that are dated to one year, and %(found)d were found."
                " Try fewer words."
            )
            % {"least": SMALLEST_DECK, "found": len(new)}
        )
    if not new:
        raise ValidationError(_("No further dated item was found for this deck. Try other words."))
    # A catalogue is often in order of date, so its first rows would all be of one year.
    chosen = sorted(random.sample(new, min(ADDED_AT_ONCE, len(new))))
    with transaction.atomic():
        deck = deck_on(topic, collection)
        cards = [Card(deck=deck, key=f"item:{pk}", item_id=pk) for pk in chosen]
        Card.objects.bulk_create(cards, ignore_conflicts=True)
        record(by, "added cards", deck, count=len(cards))
    return deck


def remove_card(*, card: Card, by: User) -> None:
    with transaction.atomic():
        record(by, "removed a card", card.deck, title=card.title)
        card.delete()


def delete_deck(*, deck: Deck, by: User) -> None:
    """People keep their points, and the topic if they had won it."""
    with transaction.atomic():
        record(by, "deleted", deck, topic=deck.topic)
        deck.delete()


def curated_decks(archivist: User) -> DeckQuerySet:
    """Each with its `size`."""
    decks = Deck.objects.curated_by(archivist).select_related("collection")
    return decks.annotate(size=Count("cards")).order_by("key", "pk")


def curated_cards(deck: Deck, archivist: User) -> CardQuerySet:
    return deck.cards.visible_to(archivist).select_related("item").order_by("pk")


def outcomes(deck: Deck) -> dict[str, int]:
    """How many people have `played` it, have `qualified`, or are `stuck`: out of fresh cards."""
    players = User.objects.filter(card_rounds__deck=deck, card_rounds__draws__counts=True)
    topics_and_seen = players.annotate(seen=Count("*")).values_list("qualified_topics", "seen")
    size = deck.cards.count()
    ends = [(deck.key in topics, seen >= size) for topics, seen in topics_and_seen]
    return {
        "played": len(ends),
        "qualified": sum(won for won, _is_out in ends),
        "stuck": ends.count((False, True)),
    }
