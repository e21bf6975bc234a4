"""Find towns in the gazetteer, by name or on a part of the map."""

import math
from typing import NamedTuple

from citystories.knowledge.places import gazetteer
from citystories.knowledge.places.areas import ABBREVIATIONS, area_names, areas_called
from citystories.knowledge.places.gazetteer import Area, Position, place_key, towns_where

MOST = 8
MOST_ON_MAP = 400
# On a larger part of the map, in square degrees, it is quicker to go down the towns by size.
WIDE = 100


class Town(NamedTuple):
    name: str
    latitude: float
    longitude: float


def find_towns(name: str, *, begun: bool = False, near: Position | None = None) -> list[Town]:
    """Towns that go by this name, or whose name has `begun` so, the likeliest first.

    A state or country after a comma, and being `near`, make a town likelier.
    """
    key, _comma, area = map(place_key, name.partition(","))
    if len(key) < 2:
        return []
    areas = [*areas_called(area), *filter(None, [ABBREVIATIONS.get(area)])]
    exact = towns_where("key = ?", key)
    longer = towns_where("key > ? AND key < ?", key, f"{key}\uffff") if begun else []

    def likelihood(town: gazetteer.Town, is_exact: bool) -> float:
        distance = gazetteer.kilometres(near, town.position) if near else 0
        named = 10 * any(within.holds(town) for within in areas) + 3 * town.by_own_name + is_exact
        size = math.log10(town.population + 10) - len(town.name) / 50
        return named + size - 2 * math.log10(distance + 30)

    found = [(likelihood(town, True), town) for town in exact]
    found += [(likelihood(town, False), town) for town in longer]
    best = [labelled(town) for _likelihood, town in sorted(found, reverse=True)[: 10 * MOST]]
    return list(dict.fromkeys(best))[:MOST]


def towns_within(south: float, west: float, north: float, east: float) -> list[Town]:
    """The largest first. Longitudes may run on past the date line."""
    width = min(east - west, 360)
    west = (west + 180) % 360 - 180
    # In SQLite, a plus keeps a column's index from being used.
    latitude, size = "latitude", "+population"
    if (north - south) * width > WIDE:
        latitude, size = "+latitude", "population"
    found = towns_where(
        f"{latitude} BETWEEN ? AND ? AND (longitude BETWEEN ? AND ? OR longitude <= ?)"
        f" AND by_own_name ORDER BY {size} DESC LIMIT {MOST_ON_MAP}",
        *(south, north, west, west + width, west + width - 360),
    )
    return [Town(town.name, *town.position) for town in found]


def labelled(town: gazetteer.Town) -> Town:
    parts = (
        town.name,
        town.part if town.part.isalpha() else "",
        area_names().get(Area(town.country)),
    )
    return Town(", ".join(filter(None, parts)), *town.position)
