"""Chance-corrected agreement between any number of raters, with missing ratings.

Each coefficient is (observed - chance) / (1 - chance). Formulas and linearised variances are
those of Gwet (2014), Handbook of inter-rater reliability; the intervals use Student's t.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcore.crowd.scoring import Estimate
from mlcore.crowd.votes import Bools, Floats, Ints, sum_by


@dataclass(frozen=True)
class Coefficients:
    """A coefficient is None where it is undefined: no item has two answers, or none differ."""

    n_items: int
    percent: Estimate | None = None
    """The share of agreeing pairs of answers, from 0 to 1."""
    krippendorff_alpha: Estimate | None = None
    gwet_ac1: Estimate | None = None
    fleiss_kappa: Estimate | None = None
    cohen_kappa: Estimate | None = None
    """For more than two raters, Conger's (1980) generalisation."""


def nominal(item: Ints, rater: Ints, labels: NDArray[Any], n_labels: int) -> Coefficients:
    """Agreement on labels. An answer is a row of decisions, with -1 for one that was not asked.

    Each decision about an item is a unit, and intervals allow for units that share an item.
    """
    asked = (labels >= 0).any(axis=1)
    item, rater, labels = _renumbered(item[asked]), _renumbered(rater[asked]), labels[asked]
    n_items = int(item.max(initial=-1)) + 1
    table = np.stack([_counts(item, n_items, label, n_labels) for label in labels.T], axis=1)
    is_unit = table.sum(axis=2) > 0
    table, owner = table[is_unit].astype(np.float64), np.nonzero(is_unit)[0]
    raters = table.sum(axis=1)
    paired = raters >= 2
    if not paired.any():
        return Coefficients(n_items)
    pairs = (table * (table - 1)).sum(axis=1)
    agree = pairs / np.maximum(raters * (raters - 1), 1)
    shares = table / raters[:, None]
    usual = shares.mean(axis=0)

    def corrected(chance_of_unit: Floats, lowest: float = -np.inf) -> Estimate | None:
        chance = chance_of_unit.mean()
        if chance > 1 - 1e-12:
            return None
        of_unit = (agree - chance) * paired / paired.mean() / (1 - chance)
        value = of_unit.mean()
        influence = of_unit - 2 * (1 - value) * (chance_of_unit - chance) / (1 - chance) - value
        return _estimate(value, influence, owner, lowest)

    by_chance = table[paired] @ (table[paired].sum(axis=0) / raters[paired].sum())
    return Coefficients(
        n_items,
        percent=corrected(np.zeros(len(table)), lowest=0.0),
        krippendorff_alpha=_alpha(raters[paired], pairs[paired], by_chance, owner[paired]),
        gwet_ac1=corrected(shares @ (1 - usual) / max(n_labels - 1, 1)),
        fleiss_kappa=corrected(shares @ usual),
        cohen_kappa=corrected(_conger_chance(item, rater, labels, n_labels, is_unit)),
    )


def interval(item: Ints, value: Floats) -> Coefficients:
    """Agreement on numbers: identical pairs, and alpha with the squared difference as distance."""
    items, item = np.unique(item, return_inverse=True)
    paired = np.bincount(item)[item] >= 2
    if not paired.any():
        return Coefficients(len(items))
    item, value = np.unique(item[paired], return_inverse=True)[1], value[paired]
    value = (value - value.mean()) / (np.ptp(value) or 1.0)
    raters = np.bincount(item).astype(np.float64)
    total, squares = sum_by(item, value, len(raters)), sum_by(item, value**2, len(raters))
    pairs = raters * (raters - 1) - 2 * (raters * squares - total**2)
    by_chance = raters * (1 - value.var()) - squares
    cells, same = np.unique(np.stack([item, value]), axis=1, return_counts=True)
    identical = sum_by(cells[0].astype(np.intp), same * (same - 1), len(raters))
    identical /= raters * (raters - 1)
    each = np.arange(len(raters))
    percent = _estimate(identical.mean(), identical - identical.mean(), each, 0.0)
    return Coefficients(len(items), percent, _alpha(raters, pairs, by_chance, each))


def _alpha(raters: Floats, pairs: Floats, by_chance: Floats, item: Ints) -> Estimate | None:
    """Krippendorff's alpha, from each unit's agreeing pairs and its chance agreements."""
    mean = raters.mean()
    agree = pairs / (mean * (raters - 1))
    observed, chance = agree.mean(), by_chance.mean() / mean
    if chance > 1 - 1e-12:
        return None
    plain = (observed - chance) / (1 - chance)
    excess = (raters - mean) / mean
    of_unit = (agree - observed * excess - chance) / (1 - chance)
    chance_of_unit = by_chance / mean - chance * excess
    influence = of_unit - 2 * (1 - plain) * (chance_of_unit - chance) / (1 - chance) - plain
    return _estimate(plain + (1 - plain) / raters.sum(), influence, item, -np.inf)


def _renumbered(numbers: Ints) -> Ints:
    """From 0 and without gaps, in the same order."""
    return np.unique(numbers, return_inverse=True)[1]


def _counts(group: Ints, size: int, label: NDArray[Any], n_labels: int) -> Ints:
    """How often each group has each label."""
    cells = (group * n_labels + label)[label >= 0]
    return np.bincount(cells, minlength=size * n_labels).reshape(size, n_labels)


def _conger_chance(
    item: Ints, rater: Ints, labels: NDArray[Any], n_labels: int, is_unit: Bools
) -> Floats:
    """Each unit's part in the agreement expected from every rater's own label frequencies."""
    n_raters = int(rater.max()) + 1
    own = np.zeros((n_raters, n_labels), np.intp)
    for label in labels.T:
        own += _counts(rater, n_raters, label, n_labels)
    rated = own.sum(axis=1, keepdims=True)
    habit = own / rated
    others = (habit.sum(axis=0) - habit) / max(n_raters * (n_raters - 1), 1)
    expected = (habit * others).sum(axis=1)
    part = (others - expected[:, None]) * is_unit.sum() / rated
    sums = [sum_by(item, part[rater, label] * (label >= 0), len(is_unit)) for label in labels.T]
    chance: Floats = np.stack(sums, axis=1)[is_unit] + expected.sum()
    return chance


def _estimate(value: float, influence: Floats, item: Ints, lowest: float) -> Estimate:
    from scipy.special import stdtrit  # Not at the top: a web process never loads SciPy.

    n_items = len(np.unique(item))
    if n_items < 2:
        return Estimate(float(value), float(max(lowest, min(value, -1.0))), 1.0)
    variance = (np.bincount(item, influence) ** 2).sum() * n_items / (n_items - 1) / len(item) ** 2
    half = stdtrit(n_items - 1, 0.975) * np.sqrt(variance)
    return Estimate(float(value), float(max(value - half, lowest)), float(min(value + half, 1)))
