"""The one position that an item's words point to."""

from collections.abc import Sequence
from typing import NamedTuple

from citystories.knowledge.models import Entity
from citystories.knowledge.passages import Link, Passage
from citystories.knowledge.places.areas import full_name
from citystories.knowledge.places.gazetteer import Position, kilometres

# A description also tells where someone came from, or where a card was sent.
FIELD_WEIGHTS = {"place": 1.0, "title": 0.98, "description": 0.9, "subjects": 0.85}
LEAST_CONFIDENCE = 0.6
SAME_PLACE = 25  # km
SPOTS = {"ArchitecturalStructure", "Building", "Monument", "Mountain", "Park", "HistoricPlace"}
SETTLEMENTS = {"Settlement", "City", "Town", "Village"}


class Placing(NamedTuple):
    name: str  # so that an archivist can judge it
    position: Position
    confidence: float


def place(passage: Passage, links: Sequence[Link]) -> Placing | None:
    """The archive's own list comes first, then the gazetteer, then DBpedia."""

    def weighed(start: int, name: str, position: Position, confidence: float) -> Placing:
        weight = FIELD_WEIGHTS[passage.locate(start)[0]]
        return Placing(name, position, round(confidence * weight, 2))

    own, spots, settlements = [], [], []
    for start, _, entity, confidence in links:
        if entity.position and entity.kind != Entity.Kind.PERSON:
            if entity.collection_id or confidence == 1:  # An archivist said so.
                own.append(weighed(start, entity.label, entity.position, 0.95))
            elif SPOTS.intersection(entity.types):
                spots.append(weighed(start, entity.label, entity.position, confidence))
            elif SETTLEMENTS.intersection(entity.types):
                settlements.append(weighed(start, entity.label, entity.position, confidence))
    towns = [
        weighed(t.start, full_name(t.town), t.town.position, t.confidence) for t in passage.toponyms
    ]
    best = _surest(own) or _surest(towns) or _surest(spots + settlements)
    if best and not own:  # A building in the town is nearer the mark than the town's centre.
        nearby = [spot for spot in spots if kilometres(spot.position, best.position) < SAME_PLACE]
        return nearby[0]._replace(confidence=best.confidence) if nearby else best
    return best


def _surest(placings: list[Placing]) -> Placing | None:
    """None if another, far away, is as likely: "From Basel to Geneva"."""
    best = max(placings, key=lambda placing: placing.confidence, default=None)
    if best is None or best.confidence < LEAST_CONFIDENCE:
        return None
    equals = (other for other in placings if other.confidence == best.confidence)
    return None if any(kilometres(o.position, best.position) > SAME_PLACE for o in equals) else best
