"""Which hybrid model suits a task (Shabani, 2023, Algorithm 5.1)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

JOINT, SWITCHING, LOOP = HYBRIDS = ("joint", "switching", "loop")
CRITERIA = ("accuracy", "effort", "time")
# Higher is better. The thesis gives no scores; these reproduce the three choices that it makes.
SCORES = {JOINT: (4, 3, 1), SWITCHING: (3, 3, 4), LOOP: (5, 1, 3)}


class Ranked(NamedTuple):
    hybrid: str
    score: float
    parts: dict[str, float]  # what each criterion adds to the score


def rank_hybrids(weights: Sequence[float]) -> list[Ranked]:
    """Standardise each criterion across the models, and sort by the weighted sum, best first.

    Only the proportions of `weights` matter. If all are zero, they are equal.
    """
    shares = np.asarray(weights, dtype=float)
    if shares.shape != (len(CRITERIA),) or not (np.isfinite(shares) & (shares >= 0)).all():
        raise ValueError(f"give a weight of 0 or more to each of: {', '.join(CRITERIA)}")
    shares = shares if shares.any() else shares + 1
    table = np.array(list(SCORES.values()), dtype=float)
    parts = (table - table.mean(axis=0)) / table.std(axis=0) * shares / shares.sum()
    found = [
        Ranked(hybrid, float(row.sum()), dict(zip(CRITERIA, row.tolist(), strict=True)))
        for hybrid, row in zip(SCORES, parts, strict=True)
    ]
    return sorted(found, key=lambda ranked: -round(ranked.score, 9))
