"""From several people's boxes to one for each thing, and from a known answer to a mark."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from citystories.archive.words import fold
from crowd.games.protocol import Vote
from crowd.games.regions.values import MOST_ATTRIBUTES, MOST_REGIONS, Region, rounded
from crowd.games.tags.senses import Lexicon, readings
from mlcore import boxes

# Intersection over union that makes two boxes one thing; less will do if their names match.
SAME_PLACE, SAME_PLACE_AND_NAME = 0.5, 0.3
# What the right place alone is worth, and from how many boxes on luck could have found it.
UNNAMED_CREDIT, FEW_BOXES = 0.5, 4
_SLACK = 1e-6


@lru_cache(maxsize=8192)
def is_same(first: str, second: str) -> bool:
    """They match as tags do, or one only says more: "the old mill" and "Mühle"."""
    if not readings(first).isdisjoint(readings(second)):
        return True
    fewer, more = sorted((_long_words(first), _long_words(second)), key=len)
    return bool(fewer) and all(Lexicon().among(word, more) for word in fewer)


def _long_words(text: str) -> list[str]:
    return [word for word in text.split() if len(fold(word)) > 2 and word.casefold() != "the"]


def _compared(first: Sequence[Region], second: Sequence[Region]) -> tuple[Any, Any]:
    """Of each pair: its overlap, and whether it is near enough and has one name."""
    overlap = boxes.overlaps([r["box"] for r in first], [r["box"] for r in second])
    named = overlap >= SAME_PLACE_AND_NAME
    for a, b in np.argwhere(named).tolist():
        named[a, b] = is_same(first[a]["name"], second[b]["name"])
    return overlap, named


def aim(value: Sequence[Region]) -> float:
    """1 for a few boxes, and less for so many that one of them may be right by luck."""
    return FEW_BOXES / max(FEW_BOXES, len(value))


def credits(value: Sequence[Region], known: Sequence[Region]) -> list[float]:
    """For each known thing that was boxed, best first: 1 if it was also named alike."""
    overlap, named = _compared(value, known)
    unnamed = UNNAMED_CREDIT * aim(value)
    table, found = np.maximum(named, unnamed * (overlap >= SAME_PLACE)), []
    while table.any():
        a, b = divmod(int(table.argmax()), len(known))
        found.append(float(table[a, b]))
        table[a] = table[:, b] = 0
    return found


def merge(votes: Sequence[Vote]) -> list[Region]:
    """Every thing that was boxed, those of most `voices` first, with who named it how.

    Answers that share one voice have weights that add up to 1, so rounding up counts them once.
    """
    votes = sorted(votes, key=lambda vote: [(r["box"], r["name"]) for r in vote.value])
    drawn = [region for vote in votes for region in vote.value]
    owners = [person for person, vote in enumerate(votes) for _region in vote.value]
    overlap, named = _compared(drawn, drawn)
    likeness = overlap + named * (SAME_PLACE - SAME_PLACE_AND_NAME)

    def voices(group: Sequence[int]) -> int:
        return math.ceil(sum(votes[owners[index]].weight for index in group) - _SLACK)

    things = boxes.groups(likeness, owners, least=SAME_PLACE)
    things.sort(key=lambda group: (-voices(group), drawn[group[0]]["box"]))
    del things[2 * MOST_REGIONS :]
    thing_of = {index: number for number, group in enumerate(things) for index in group}

    def relations(index: int) -> list[tuple[str, int]]:
        relation = drawn[index]["relation"]
        to = relation and thing_of.get(owners.index(owners[index]) + relation["to"])
        return [] if to is None else [(relation["verb"], to)]

    def merged(group: list[int]) -> Region:
        names = _ranked([drawn[index]["name"] for index in group])
        attributes = _ranked([word for index in group for word in drawn[index]["attributes"]])
        said = [relation for index in group for relation in relations(index)]
        targets = [to for _verb, to in said]
        target = min(targets, key=lambda to: (-targets.count(to), to), default=None)
        verbs = _ranked([verb for verb, to in said if to == target])
        return {
            "name": names[0],
            "box": rounded(boxes.middle([drawn[index]["box"] for index in group])),
            "attributes": Lexicon().distinct(attributes)[:MOST_ATTRIBUTES],
            "relation": {"verb": verbs[0], "to": target} if said else None,
            "voices": voices(group),
            "namers": voices([i for i in group if is_same(drawn[i]["name"], names[0])]),
            "other_names": Lexicon().distinct(names)[1:],
        }

    return [merged(group) for group in things]


def _ranked(texts: list[str]) -> list[str]:
    """What most people meant, as most of them wrote it; of equals, what tells most."""

    def rank(text: str) -> tuple[int, int, int, str]:
        meant = sum(is_same(text, other) for other in texts)
        return -meant, -texts.count(text), -len(text.split()), text

    return sorted(set(texts), key=rank)
