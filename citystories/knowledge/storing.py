"""Write what linking found, in place of what it found before."""

import re
from typing import NamedTuple

from django.db import transaction

from citystories.archive.models import Item, Statement
from citystories.archive.words import fold
from citystories.knowledge.models import MAX_NAME, Entity, Mention, Reading
from citystories.knowledge.passages import Link, Passage
from citystories.knowledge.places.gazetteer import kilometres
from citystories.knowledge.places.placing import SAME_PLACE, Placing

ORIGIN = "linking"


class Outcome(NamedTuple):
    item_id: int
    digest: str
    passage: Passage
    links: list[Link]
    placing: Placing | None


def store(outcomes: list[Outcome]) -> None:
    with transaction.atomic():
        items = Item.objects.filter(pk__in=[outcome.item_id for outcome in outcomes])
        pks = set(items.values_list("pk", flat=True))  # Some may have been deleted meanwhile.
        outcomes = [outcome for outcome in outcomes if outcome.item_id in pks]
        Mention.objects.filter(item__in=pks).delete()
        Mention.objects.bulk_create(_mention(o, link) for o in outcomes for link in o.links)
        Reading.objects.bulk_create(
            map(_reading, outcomes),
            update_conflicts=True,
            unique_fields=["item"],
            update_fields=["digest", "language", "words", "topics"],
        )
        _suggest({outcome.item_id: outcome.placing for outcome in outcomes})


def _mention(outcome: Outcome, link: Link) -> Mention:
    field, start = outcome.passage.locate(link.start)
    text = outcome.passage.text[link.start : link.end][:MAX_NAME]
    return Mention(
        item_id=outcome.item_id,
        entity_id=link.entity.pk,
        field=field,
        start=start,
        end=start + len(text),
        text=text,
        name=fold(text),
        confidence=round(link.confidence, 2),
    )


def _reading(outcome: Outcome) -> Reading:
    entities = list(dict.fromkeys(link.entity for link in outcome.links))
    names = " ".join(
        name for entity in (*entities, *outcome.passage.implied) for name in entity.names
    )
    return Reading(
        item_id=outcome.item_id,
        digest=outcome.digest,
        language=outcome.passage.language,
        words=f" {fold(names)} ",
        topics="\n".join(map(_topics, entities)),
    )


def _topics(entity: Entity) -> str:
    types = [re.sub("(?<=[a-z])(?=[A-Z])", " ", name) for name in entity.types]
    return "; ".join([entity.labels.get("en", entity.label), *types, *entity.categories])


def _suggest(placings: dict[int, Placing | None]) -> None:
    """A suggestion that still holds keeps its row. One that was decided is not made again."""
    outdated = []
    for said in Statement.objects.filter(item__in=placings, origin=ORIGIN).order_by("-pk"):
        placing = placings[said.item_id]
        position = said.value["latitude"], said.value["longitude"]
        distance = kilometres(placing.position, position) if placing else None
        if said.status == Statement.Status.SUGGESTED and distance != 0:
            outdated.append(said.pk)
        elif said.status == Statement.Status.ACCEPTED or (distance or 0) < SAME_PLACE:
            placings[said.item_id] = None
    Statement.objects.filter(pk__in=outdated, status=Statement.Status.SUGGESTED).delete()
    Statement.objects.bulk_create(
        Statement(
            item_id=pk,
            field="place",
            scheme="place_name",
            value={
                "name": placing.name,
                "latitude": placing.position[0],
                "longitude": placing.position[1],
            },
            source=Statement.Source.MODEL,
            origin=ORIGIN,
            confidence=placing.confidence,
        )
        for pk, placing in placings.items()
        if placing
    )
