"""How likely each true value makes the numbers people gave. Runs in the request: NumPy only."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from mlcore.crowd.scale import SCATTER_STRENGTH, moments
from mlcore.crowd.votes import Floats, Ints, Params, sum_by

TAILS = 4
NODES = np.linspace(-1, 1, 81)
# Answers times candidate values that are held in memory at once.
CELLS = 1_000_000


class Readings(NamedTuple):
    """Answers in the order of their items, each with what is known of its author."""

    item: Ints
    value: Floats  # less the author's bias
    variance: Floats
    wild: Floats  # the chance that it has nothing to do with the item
    weight: Floats

    @classmethod
    def of(cls, answers: Sequence[tuple[float, Params | None, float]], newcomer: Params) -> Self:
        """One item's answers: each a value, its author's `Gauge.worker` or None, and a weight."""
        rows = []
        for value, worker, weight in answers:
            who = worker if worker and "wild" in worker else newcomer
            rows.append((value - who["bias"], who["variance"], who["wild"], weight))
        return cls(np.zeros(len(rows), np.intp), *np.array(rows).reshape(-1, 4).T)

    def between(self, start: int, stop: int) -> "Readings":
        """Those about these items, which are renumbered from 0."""
        rows = slice(*np.searchsorted(self.item, [start, stop]))
        return Readings(self.item[rows] - start, *(column[rows] for column in self[1:]))


@dataclass(frozen=True)
class Noise:
    """An answer is the truth plus an error from Student's t; or wild, and anywhere in `width`.

    With `is_plain`, errors are normal and nothing is wild, so that answers merge into their mean.
    """

    width: float = 1.0
    is_plain: bool = True

    def honest(self, gap: Floats, variance: Floats) -> Floats:
        """The density of an error."""
        peak = math.gamma((TAILS + 1) / 2) / math.gamma(TAILS / 2) / math.sqrt(TAILS * math.pi)
        density: Floats = (1 + gap * gap / (TAILS * variance)) ** (-(TAILS + 1) / 2)
        return density * (peak / np.sqrt(variance))

    def likelihood(self, readings: Readings, candidates: Floats) -> Floats:
        """Of each item's row of candidate values, scaled so that the likeliest has 1."""
        item, (value, variance, wild, weight) = readings.item, (c[:, None] for c in readings[1:])
        gap = candidates[item] - value
        if self.is_plain:
            each = -0.5 * gap * gap / variance
        else:
            each = np.log((1 - wild) * self.honest(gap, variance) + wild / self.width)
        total = np.zeros(candidates.shape)
        if len(item):
            firsts = np.flatnonzero(np.append(True, item[1:] != item[:-1]))
            total[item[firsts]] = np.add.reduceat(weight * each, firsts)
        best = total.max(axis=1, keepdims=True)
        total -= best
        if self.is_plain:  # Answers that lie further apart than usual are all less sure.
            spare = (np.bincount(item, minlength=len(total))[:, None] - 1).clip(0)
            total /= np.maximum((SCATTER_STRENGTH - 2 * best) / (SCATTER_STRENGTH + spare), 1)
        return np.exp(total)

    def evidence(self, readings: Readings, n_items: int) -> Floats:
        """Each item's `moments`: those of one answer that would say as much as all of its own."""
        each = moments(readings.value, 0.0, readings.variance) * readings.weight[:, None]
        summed = sum_by(readings.item, each, n_items)
        if self.is_plain:
            return summed
        for start, stop in batches(readings.item, n_items, len(NODES)):
            part, precision = readings.between(start, stop), summed[start:stop, :1]
            # Candidates lie close together around the median answer, and thin out from there.
            step = np.where(precision > 0, precision, 1.0) ** -0.5
            angle = NODES * np.arcsinh(np.maximum(self.width / step, 4))
            candidates = medians(part.item, part.value, stop - start)[:, None]
            candidates = candidates + step * np.sinh(angle)
            mass = self.likelihood(part, candidates) * np.cosh(angle)
            mass /= mass.sum(axis=1, keepdims=True)
            low, middle, high = (quantile(candidates, mass, level) for level in (0.16, 0.5, 0.84))
            summed[start:stop] = moments(middle, 0.0, ((high - low) / 2) ** 2) * (precision > 0)
        return summed


def batches(item: Ints, n_items: int, columns: int) -> list[tuple[int, int]]:
    """Runs of items, so short that a table over them or their answers stays small."""
    rows = max(CELLS // columns, 1)
    cuts = sorted({*item[::rows].tolist(), *range(0, n_items, rows), n_items})
    return list(pairwise(cuts))


def medians(item: Ints, value: Floats, n_items: int) -> Floats:
    """Each item's median answer, or 0 where it has none."""
    counts = np.bincount(item, minlength=n_items)
    ordered, first = np.append(value[np.lexsort((value, item))], 0), counts.cumsum() - counts
    middle: Floats = ordered[first + (counts - 1) // 2] + ordered[first + counts // 2]
    return middle / 2 * (counts > 0)


def quantile(candidates: Floats, mass: Floats, level: float) -> Floats:
    below, rows = mass.cumsum(axis=1) - mass / 2, np.arange(len(mass))
    right = (below < level).sum(axis=1).clip(1, mass.shape[1] - 1)
    (x0, x1), (y0, y1) = ((t[rows, right - 1], t[rows, right]) for t in (candidates, below))
    found: Floats = x0 + (x1 - x0) * ((level - y0) / np.maximum(y1 - y0, 1e-12)).clip(0, 1)
    return found
