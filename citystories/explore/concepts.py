"""The concepts that some hits have most often: entities, subjects and accepted tags."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from citystories.accounts.permissions import Visitor
from citystories.explore.index.describing import CATEGORY, ENTITY, RIGHTS
from citystories.explore.models import Term
from citystories.knowledge.models import Entity
from citystories.knowledge.queries import visible_entities

Counts = NDArray[np.intp]  # by term id


@dataclass
class Concept:
    value: str  # as the parameter `concept` takes it
    label: str
    kind: str = "other"  # an entity's
    names: tuple[str, ...] = ()


@lru_cache(maxsize=1)
def other_terms(revision: tuple[int, str]) -> list[tuple[int, str, str, str]]:
    """The few that are no concepts, at this revision of the index: id, kind, key and label."""
    others = Term.objects.filter(kind__in=[CATEGORY, RIGHTS])
    return list(others.values_list("pk", "kind", "key", "label"))


def commonest(counts: Counts, how_many: int, *, but: list[int]) -> dict[int, int]:
    """Term ids with their counts, the highest first."""
    held = np.flatnonzero(counts)
    held = held[~np.isin(held, but)]
    best = held[np.argsort(-counts[held], kind="stable")[:how_many]]
    return dict(zip(best.tolist(), counts[best].tolist(), strict=True))


def concepts_of(term_ids: list[int]) -> dict[int, Concept]:
    """Call only with terms of items that the visitor may see."""
    terms = list(Term.objects.filter(pk__in=term_ids).values_list("pk", "key", "label"))
    wanted = [key.removeprefix(ENTITY) for _pk, key, _label in terms if key.startswith(ENTITY)]
    entities = Entity.objects.filter(pk__in=wanted).only("kind", "labels", "other_names")
    named = {f"{ENTITY}{entity.pk}": entity for entity in entities}
    concepts = {}
    for pk, key, label in terms:
        if entity := named.get(key):
            concepts[pk] = Concept(key, entity.label, entity.kind, tuple(entity.names))
        elif not key.startswith(ENTITY):
            concepts[pk] = Concept(label, label, names=(label,))
    return concepts


def label_of(value: str, user: Visitor | None) -> str:
    """For a value that came in an address, and so may name anything."""
    number = value.removeprefix(ENTITY)
    if number == value or not (number.isdecimal() and len(number) < 18):
        return value
    entities = Entity.objects.all() if user is None else visible_entities(user)
    entity = entities.filter(pk=int(number)).only("labels").first()
    return entity.label if entity else value
