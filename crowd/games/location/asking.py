"""Which items are asked about, which are gold, and where the others probably are."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from django.db.models import QuerySet

from citystories.archive.models import Item, Statement
from citystories.archive.values.positions import Position
from citystories.archive.words import words
from citystories.curation.current import place_value
from citystories.knowledge.places.toponyms import survey
from crowd.games.location.values import position_of
from crowd.games.protocol import Ask, Value

SAMPLE = 2000  # items whose text is read, of gold and of the rest
NAME_LENGTH = 120


class Whereabouts(NamedTuple):
    known: dict[int, Value]  # from the catalogue or an archivist's edit
    found: set[int]  # people have placed them since, and staff have accepted it
    hints: dict[int, Position]  # from a town's name in the text, say


def whereabouts(items: QuerySet[Item]) -> Whereabouts:
    placed = items.filter(latitude__isnull=False, longitude__isnull=False)
    known = {
        pk: place_value(name[:NAME_LENGTH], latitude, longitude)
        for pk, name, latitude, longitude in placed.values_list(
            "pk", "place", "latitude", "longitude"
        )
    }
    where = Whereabouts(known, set(), {})
    live = (Statement.Status.SUGGESTED, Statement.Status.ACCEPTED)
    said = Statement.objects.filter(field="place", status__in=live, item__in=items.values("pk"))
    columns = said.order_by("pk").values_list("item", "value", "scheme", "source", "status")
    for pk, value, scheme, source, status in columns.iterator():
        is_position = isinstance(value, dict) and "latitude" in value
        is_accepted = status == Statement.Status.ACCEPTED
        if scheme == "edited_place" and is_accepted:
            known.pop(pk, None)
            known |= {pk: value} if is_position else {}
        elif is_position and source == Statement.Source.MODEL:
            where.hints[pk] = position_of(value)
        elif is_position and is_accepted:
            where.found.add(pk)
    return where


def asks(items: QuerySet[Item], *, shows_text: bool) -> Iterator[Ask]:
    known, found, hints = whereabouts(items)
    real = [pk for pk in items.values_list("pk", flat=True) if pk not in known and pk not in found]
    gold = reading_alike(known, real) if shows_text and real else known
    yield from (Ask(pk, known=known[pk]) for pk in gold)
    for pk in real:
        near = [round(degrees, 1) for degrees in hints.get(pk, ())]
        yield Ask(pk, context={"near": near} if near else None)


def reading_alike(gold: Collection[int], real: Collection[int]) -> list[int]:
    """The gold that, taken together, tells as much in its text as real questions do.

    A placed item's title usually names the place. If those of real questions rarely do, such gold
    would be easy to spot, and would test only whether people can read.
    """
    wanted = Counter(text_kinds(real).values())
    offered = defaultdict(list)
    for pk, kind in text_kinds(gold).items():
        offered[kind].append(pk)
    shared = wanted.keys() & offered.keys()
    # The commonest kind is used up, so a rare one that is short of gold does not limit the others.
    commonest = max(sorted(shared), key=wanted.__getitem__, default=None)
    rate = len(offered[commonest]) / wanted[commonest] if commonest else 0
    return sorted(pk for kind in shared for pk in offered[kind][: round(rate * wanted[kind])])


def text_kinds(pks: Collection[int]) -> dict[int, tuple[bool, bool, bool]]:
    """For a sample: whether each has a title, a description, and a place's name in either."""
    sample = sorted(pks, key=lambda pk: zlib.crc32(b"%d" % pk))[:SAMPLE]
    texts = Item.objects.filter(pk__in=sample).order_by("pk")
    return {
        pk: (bool(title), bool(description), names_place(f"{title}. {description[:1000]}", place))
        for pk, title, description, place in texts.values_list(
            "pk", "title", "description", "place"
        )
    }


def names_place(text: str, place: str) -> bool:
    own = {word for word in words(place) if len(word) > 3}
    if not own.isdisjoint(words(text)):
        return True
    sightings, areas = survey(text)
    return bool(areas) or any(seen.qualified or seen.set_off for seen in sightings)
