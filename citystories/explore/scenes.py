"""An item's accepted regions, picture by picture, as the scene graph that its page draws."""

from collections import defaultdict
from typing import Any, NamedTuple

from citystories.archive.models import Media, Statement


class Arc(NamedTuple):
    """A relation, drawn beside the list from one row to another."""

    upper: int
    lower: int
    points_up: bool
    lane: int  # Arcs that would run along each other keep to different lanes.


class Scene(NamedTuple):
    picture: Media
    regions: list[dict[str, Any]]  # each with its `statement`, and its `target`'s number
    arcs: list[Arc]

    @property
    def lanes(self) -> int:
        return max((arc.lane for arc in self.arcs), default=0)


def scenes_of(statements: list[Statement], files: list[Media]) -> list[Scene]:
    by_picture = defaultdict(list)
    for said in statements:
        if said.field == "region":
            by_picture[said.value["picture"]].append(said)
    return [_scene(file, by_picture[file.pk]) for file in files if file.pk in by_picture]


def _scene(picture: Media, statements: list[Statement]) -> Scene:
    numbers = {(s.origin, s.value["position"]): n for n, s in enumerate(statements, 1)}
    regions, links = [], []
    for number, said in enumerate(statements, 1):
        relation = said.value["relation"]
        target = relation and numbers.get((said.origin, relation["to"]))
        regions.append(said.value | {"statement": said, "target": target})
        if target:
            links.append((min(number, target), max(number, target), target < number))
    arcs: list[Arc] = []
    for upper, lower, points_up in sorted(links, key=lambda link: link[1] - link[0]):
        beside = (arc.lane for arc in arcs if arc.upper < lower and upper < arc.lower)
        arcs.append(Arc(upper, lower, points_up, max(beside, default=0) + 1))
    return Scene(picture, regions, arcs)
