"""Hits as a grid, a timeline or a map shows them, with the matching words marked."""

import datetime
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from html import escape
from typing import Any

from django.urls import reverse
from django.utils.safestring import SafeString

from citystories.archive.models import Item, Statement
from citystories.curation.current import Current
from citystories.explore.facets import value_label
from citystories.explore.index.describing import current_of, statement_text
from citystories.explore.index.stems import tokens
from citystories.explore.search import Found
from citystories.explore.wording import Span, Wording
from citystories.knowledge.models import Mention

BEFORE, EXCERPT = 40, 130  # letters ahead of the match, and in all
NARROWEST, WIDEST, WITHOUT_PICTURE = 0.6, 2.6, 1.25  # width over height
_READ = (
    *("pk", "identifier", "collection", "kind", "status", "embargo_until", "is_sensitive"),
    *("title", "description", "date", "year_from", "year_to", "place", "latitude", "longitude"),
    *("creator", "subjects", "cover", "cover__width", "cover__height"),
)


@dataclass
class Marked:
    text: str = ""
    spans: list[Span] = field(default_factory=list)

    @property
    def html(self) -> SafeString:
        parts, done = [], 0
        for start, end in self.spans:
            parts += [escape(self.text[done:start]), f"<mark>{escape(self.text[start:end])}</mark>"]
            done = end
        return SafeString("".join([*parts, escape(self.text[done:])]))


@dataclass
class Card:
    id: int
    identifier: str
    collection: str
    kind: str
    url: str
    title: Marked
    date: str
    thumb_url: str | None  # None for a sensitive picture too
    ratio: float
    is_sensitive: bool
    status: str
    embargo_until: datetime.date | None
    score: float = 0
    excerpt: Marked | None = None  # why it was found, if the title does not say

    @property
    def shape(self) -> str:
        """For a style sheet, which knows no decimal comma."""
        return str(self.ratio)

    @property
    def note(self) -> str:
        kind = "" if self.kind == Item.Kind.IMAGE else value_label("kind", self.kind)
        return " · ".join(filter(None, [kind, self.date[:40]]))

    @property
    def is_kept_back(self) -> bool:
        return self.status != Item.Status.SHOWN or bool(self.embargo_until)

    def get_status_display(self) -> str:
        return str(Item.Status(self.status).label)


def cards_of(found: Found, item_ids: Iterable[int], *, marks: bool = False) -> dict[int, Card]:
    """In the same order."""
    item_ids, said = list(item_ids), defaultdict(list)
    if not item_ids:
        return {}
    items = {
        row.pk: row
        for row in found.visible().filter(pk__in=item_ids).values_list(*_READ, named=True)
    }
    statements = Statement.objects.published().filter(item__in=item_ids).order_by("pk")
    for row in statements.values_list("item", "field", "scheme", "value", named=True):
        said[row.item].append(row)
    cards = {}
    for item in (items[pk] for pk in item_ids if pk in items):
        now = current_of(item, said[item.pk])
        card = cards[item.pk] = _card(found, item, now)
        if marks and found.wording.typed:
            texts = [now.description, now.place, item.subjects, item.creator]
            texts += [statement_text(statement.value) for statement in said[item.pk]]
            _mark(card, texts, found.wording)
    unmarked = [card for card in cards.values() if not (card.title.spans or card.excerpt)]
    if marks and unmarked and len(found.by_words):
        _mark_names(unmarked, found.wording)
    return cards


def page_of(found: Found, start: int, stop: int) -> list[Card]:
    scores = found.best(start, stop)
    cards = list(cards_of(found, scores, marks=True).values())
    for card in cards:
        card.score = scores[card.id]
    return cards


def guesses_of(found: Found) -> list[Card]:
    return list(cards_of(found, found.guesses()).values())


@cache
def _address(name: str, *more: str) -> str:
    """With {} for the id: reversing two URLs for each hit took longer than finding the hits."""
    return reverse(name, args=[0, *more]).replace("/0/", "/{}/")


def _card(found: Found, item: Any, now: Current) -> Card:
    is_shown = item.cover and not item.is_sensitive
    ratio = item.cover__width / (item.cover__height or 1) if is_shown else WITHOUT_PICTURE
    return Card(
        id=item.pk,
        identifier=item.identifier,
        collection=found.viewer.collections.get(item.collection, ("",))[0],
        kind=item.kind,
        url=_address("explore:item").format(item.pk),
        title=Marked(now.title or item.identifier),
        date=now.date,
        thumb_url=_address("archive:media", "thumb").format(item.cover) if is_shown else None,
        ratio=round(min(WIDEST, max(NARROWEST, ratio)), 3),
        is_sensitive=item.is_sensitive,
        status=item.status,
        embargo_until=item.embargo_until,
    )


def _mark(card: Card, texts: list[str], wording: Wording) -> None:
    card.title.spans = wording.spans(card.title.text)
    # A sensitive item's words may hurt as its picture may, and wait behind the same warning.
    if card.is_sensitive or len(card.title.spans) >= len(wording.typed):
        return
    for text in texts:
        if spans := wording.spans(text):
            card.excerpt = _excerpt(text, spans)
            return


def _excerpt(text: str, spans: list[Span]) -> Marked:
    first = spans[0][0]
    start = text.find(" ", first - BEFORE, first) + 1 or first if first > BEFORE else 0
    stop = max(start + EXCERPT, spans[0][1])
    lead, trail = "… " * bool(start), "…" * (stop < len(text))
    shift = len(lead) - start
    inside = [(begin + shift, end + shift) for begin, end in spans if end <= stop]
    return Marked(lead + text[start:stop] + trail, inside)


def _mark_names(cards: list[Card], wording: Wording) -> None:
    """Where "Genf" found an item, mark its "Genève"."""
    unexplained = {card.id: card for card in cards}
    mentions = Mention.objects.filter(item__in=unexplained).order_by("pk")
    for item_id, text, labels in mentions.values_list("item", "text", "entity__labels"):
        if item_id in unexplained and any(map(wording.fits, tokens(" ".join(labels.values())))):
            card = unexplained.pop(item_id)
            if (start := card.title.text.find(text)) >= 0:
                card.title.spans = [(start, start + len(text))]
            elif not card.is_sensitive:
                card.excerpt = Marked(text, [(0, len(text))])
