"""Chance-corrected agreement between any number of raters, with missing ratings.

Each coefficient is (observed - chance) / (1 - chance). Formulas and linearised variances are
those of Gwet (2014), Handbook of inter-rater reliability; the intervals use Student's t.
"""

from dataclasses import dataclass

import numpy as np

from mlcore.crowd.scoring import Estimate
from mlcore.crowd.votes import Floats, Ints, sum_by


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


def nominal(unit: Ints, rater: Ints, label: Ints, n_labels: int, per_item: int = 1) -> Coefficients:
    """Agreement on labels. Units come `per_item` to an item, and intervals allow for that."""
    units, unit = np.unique(unit, return_inverse=True)
    item = np.unique(units // per_item, return_inverse=True)[1]
    n_items = int(item.max(initial=-1)) + 1
    counts = np.bincount(unit * n_labels + label, minlength=len(units) * n_labels)
    table = counts.reshape(-1, n_labels).astype(np.float64)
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
        return _estimate(value, influence, item, lowest)

    by_chance = table[paired] @ (table[paired].sum(axis=0) / raters[paired].sum())
    return Coefficients(
        n_items,
        percent=corrected(np.zeros(len(units)), lowest=0.0),
        krippendorff_alpha=_alpha(raters[paired], pairs[paired], by_chance, item[paired]),
        gwet_ac1=corrected(shares @ (1 - usual) / max(n_labels - 1, 1)),
        fleiss_kappa=corrected(shares @ usual),
        cohen_kappa=corrected(_conger_chance(unit, rater, label, n_labels)),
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


def _conger_chance(unit: Ints, rater: Ints, label: Ints, n_labels: int) -> Floats:
    """Each unit's part in the agreement expected from every rater's own label frequencies."""
    rater = np.unique(rater, return_inverse=True)[1]
    n_units, n_raters = int(unit.max()) + 1, int(rater.max()) + 1
    own = np.bincount(rater * n_labels + label, minlength=n_raters * n_labels)
    rated = np.bincount(rater)
    habit = own.reshape(n_raters, n_labels) / rated[:, None]
    others = (habit.sum(axis=0) - habit) / max(n_raters * (n_raters - 1), 1)
    expected = (habit * others).sum(axis=1)
    part = (others[rater, label] - expected[rater]) * n_units / rated[rater]
    chance: Floats = sum_by(unit, part, n_units) + expected.sum()
    return chance


def _estimate(value: float, influence: Floats, item: Ints, lowest: float) -> Estimate:
    from scipy.special import stdtrit  # Not at the top: a web process never loads SciPy.

    n_items = len(np.unique(item))
    if n_items < 2:
        return Estimate(float(value), float(max(lowest, min(value, -1.0))), 1.0)
    variance = (np.bincount(item, influence) ** 2).sum() * n_items / (n_items - 1) / len(item) ** 2
    half = stdtrit(n_items - 1, 0.975) * np.sqrt(variance)
    return Estimate(float(value), float(max(value - half, lowest)), float(min(value + half, 1)))
