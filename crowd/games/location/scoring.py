"""How a pin compares with a known place. All goes by the region's size, so that one pass mark
serves a town and a continent."""

from collections.abc import Sequence

import numpy as np

from citystories.knowledge.places.gazetteer import kilometres
from crowd.games.location.beliefs import points_of
from crowd.games.location.values import position_of
from crowd.games.protocol import Value
from mlcore.places.sphere import Floats

CHANCE = 0.5
HALF_AT = 1 / 5  # of the region's reach: a miss by so much is half right
# Towards an icosahedron's corners, so that waves cross any part of the Earth in every direction.
_PHI = (1 + 5**0.5) / 2
WAVES = np.array([np.roll([0, side, _PHI], turn) for side in (1, -1) for turn in range(3)])
WAVES /= np.hypot(1, _PHI)
WAVELENGTH = 1.25  # in reaches


def closeness(value: Value, known: Value, *, reach: float, precision: float) -> float:
    if not value or not known:
        return 0.0
    miss = max(0, kilometres(position_of(value), position_of(known)) - precision)
    return 1 / (1 + (miss / max(HALF_AT * reach, precision)) ** 2)


def traits(values: Sequence[Value], *, reach: float) -> Floats:
    """Stripes across the map. Pins near each other lie on the same ones; any others, by chance."""
    phases = points_of(values) @ WAVES.T * (2 * np.pi / (WAVELENGTH * reach))
    marks: Floats = np.clip(0.5 + np.sin(phases), 0, 1)
    return marks


def grade(table: Floats) -> float:
    """From the closeness of every pin to every known place, each pin's own on the diagonal.

    Credit is for being nearer to a photo's place than to the other photos'. Someone who always
    marks the main town is as near to both, and so does no better than chance.
    """
    count, own = len(table), float(np.trace(table))
    others = (table.sum() - own) / max(count * (count - 1), 1)
    # Where the known places are all much the same, knowing that one place has to do.
    blind = min(float(others), 0.6)
    return CHANCE + (1 - CHANCE) * max((own / count - blind) / (1 - blind), -1)
