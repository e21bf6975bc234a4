"""The world in numbered cells, so that an index finds the questions near someone's home."""

import math
from functools import lru_cache

from citystories.knowledge.places.gazetteer import Position, kilometres

PER_DEGREE = 4
AROUND = 360 * PER_DEGREE
REGION_KM = 80
MOST_CELLS = 64  # Towards the poles, cells are narrow.


def cell_of(position: Position | None) -> int | None:
    if position is None:
        return None
    latitude, longitude = position
    return round((latitude + 90) * PER_DEGREE) * AROUND + round(longitude * PER_DEGREE) % AROUND


@lru_cache(maxsize=500)
def cells_near(home: Position) -> dict[int | None, int]:
    """The cells of the region around a home, each with its rank by nearness."""
    rows = math.ceil(REGION_KM / 111 * PER_DEGREE)
    centres = [
        (home[0] + row / PER_DEGREE, home[1] + column / PER_DEGREE)
        for row in range(-rows, rows + 1)
        for column in range(-3 * rows, 3 * rows + 1)
    ]
    near = sorted((kilometres(home, centre), centre) for centre in centres if abs(centre[0]) <= 90)
    cells = [cell_of(centre) for distance, centre in near[:MOST_CELLS] if distance <= REGION_KM]
    return {cell: rank for rank, cell in enumerate(cells)}
