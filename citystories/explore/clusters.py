"""The hits on a map, in clusters."""

from dataclasses import dataclass

import numpy as np

from citystories.explore.cards import Card, cards_of
from citystories.explore.filters import within
from citystories.explore.index.facts import PICTURED
from citystories.explore.index.scratch import one_at_a_time
from citystories.explore.search import Found

TILE, SQUARE = 256, 20  # pixels
REACH, WIDEST_SCREEN = 3, 64  # squares
MAX_ZOOM = 19
MERCATOR_LIMIT = 85.05


@dataclass
class Cluster:
    latitude: float
    longitude: float
    count: int
    area: list[float]  # south, west, north, east
    item: Card  # one of them


@dataclass
class Map:
    count: int
    unplaced: int
    area: list[float] | None
    clusters: list[Cluster]


@one_at_a_time()
def map_of(found: Found, *, zoom: int | None = None, bounds: list[float] | None = None) -> Map:
    """Without `zoom`, or if they would not fit on a screen at that, the closest where they do."""
    table = found.table
    rows = found.rows[~np.isnan(table.column("latitude", found.rows))]
    count, unplaced = len(rows), len(found) - len(rows)
    rows = rows[within(table, rows, bounds)] if bounds else rows
    if not len(rows):
        return Map(count, unplaced, None, [])
    north, east = table.column("latitude", rows), table.column("longitude", rows)
    groups = _groups(north, east, MAX_ZOOM if zoom is None else zoom)
    sizes = np.bincount(groups)
    middles = [np.bincount(groups, part) / sizes for part in (north, east)]
    edges = [
        _each(edge, groups, part) for edge in (np.minimum, np.maximum) for part in (north, east)
    ]
    # The first of each that has a picture, or else its first.
    tops = _each(
        np.minimum, groups, np.where(table.flagged(PICTURED, rows), rows, rows + len(table.ids))
    )
    ids = table.ids[tops % len(table.ids)].tolist()
    cards = cards_of(found, ids)
    clusters = [
        Cluster(middle[0], middle[1], size, area, cards[pk])
        for pk, size, middle, area in zip(
            ids, sizes.tolist(), np.round(middles, 5).T.tolist(), _outwards(edges), strict=True
        )
        if pk in cards
    ]
    whole = _outwards([[north.min()], [east.min()], [north.max()], [east.max()]])[0]
    return Map(count, unplaced, whole, clusters)


def _each(extreme: np.ufunc, groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    found = np.empty(groups.max() + 1, values.dtype)
    found[groups] = values
    extreme.at(found, groups, values)
    return found


def _groups(north: np.ndarray, east: np.ndarray, zoom: int) -> np.ndarray:
    """Each position's cluster. Positions are counted on a grid of the Web Mercator projection;
    then the fullest square takes the squares around it, and so on, so that no two pins collide."""
    angles = np.radians(np.clip(north, -MERCATOR_LIMIT, MERCATOR_LIMIT))
    across = TILE * 2**zoom / SQUARE
    x = ((east + 180) / 360 * across).astype(np.int32)
    y = ((1 - np.arcsinh(np.tan(angles)) / np.pi) / 2 * across).astype(np.int32)
    shift = (int(max(np.ptp(x), np.ptp(y))) // WIDEST_SCREEN).bit_length()
    x, y = x >> shift, y >> shift
    x, y = x - x.min() + REACH, y - y.min() + REACH
    side = WIDEST_SCREEN + 2 * REACH + 2
    counts = np.bincount(squares := x * side + y)
    held = np.flatnonzero(counts)
    owners, taken = np.zeros((side, side), np.int16), 0
    for square in held[np.argsort(-counts[held], kind="stable")].tolist():
        column, row = divmod(square, side)
        if not owners[column, row]:
            around = owners[column - REACH : column + REACH + 1, row - REACH : row + REACH + 1]
            around[around == 0] = taken = taken + 1
    return owners.ravel()[squares] - 1


def _outwards(edges: list) -> list[list[float]]:
    """Areas, rounded so that the parameter `area` finds what lies on their edge."""
    scaled = np.array(edges, float) * 1e5
    return (np.concatenate([np.floor(scaled[:2]), np.ceil(scaled[2:])]) / 1e5).T.tolist()
