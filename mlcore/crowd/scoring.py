"""How predictions compare with known answers."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

Z = 1.959964


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95 % interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class CategoryScores:
    """`support` items truly have the category. A figure with nothing to measure it on is None."""

    precision: Estimate | None
    recall: Estimate | None
    support: int


@dataclass(frozen=True)
class Scores:
    """`accuracy` is per decision (an item and a category): one minus the Hamming loss."""

    n_items: int
    exact_match: Estimate | None
    hamming_loss: Estimate | None
    accuracy: Estimate | None
    categories: list[CategoryScores]


def scores(predicted: ArrayLike, truth: ArrayLike) -> Scores:
    """Score decisions of shape (n, K) against a truth whose NaN cells are left out.

    With one label per item, the share of items that are right is `exact_match`.
    """
    truth = np.asarray(truth, dtype=np.float64)
    rows = ~np.isnan(truth).all(axis=1)
    present, absent = truth[rows] == 1, truth[rows] == 0
    said = np.asarray(predicted, dtype=bool)[rows]
    wrong = ((said & absent) | (~said & present)).sum(axis=1)
    decisions = (present | absent).sum(axis=1)

    # Mistakes on one item go together, so its decisions are worth fewer independent ones.
    total = float(decisions.sum())
    rate = wrong.sum() / max(total, 1)
    variance = ((wrong - rate * decisions) ** 2).sum() / max(total, 1) ** 2
    effective = min(total, rate * (1 - rate) / variance) if variance > 1e-15 else len(wrong)
    hits = (said & present).sum(axis=0)
    claimed = hits + (said & absent).sum(axis=0)
    return Scores(
        n_items=len(wrong),
        exact_match=wilson((wrong == 0).sum(), len(wrong)),
        hamming_loss=wilson(rate * effective, effective),
        accuracy=wilson((1 - rate) * effective, effective),
        categories=[
            CategoryScores(wilson(hit, claims), wilson(hit, support), int(support))
            for hit, claims, support in zip(hits, claimed, present.sum(axis=0), strict=True)
        ],
    )


def wilson(successes: float, trials: float) -> Estimate | None:
    """A share with Wilson's (1927) score interval, which stays honest at 0 and at 1."""
    if trials <= 0:
        return None
    share, pull = float(successes / trials), float(Z * Z / trials)
    centre = (share + pull / 2) / (1 + pull)
    half = math.sqrt(max(pull * share * (1 - share), 0) + pull * pull / 4) / (1 + pull)
    return Estimate(share, max(min(centre - half, share), 0.0), min(max(centre + half, share), 1.0))
