"""Claimed against real accuracy, on the sets with 500 truths or more."""

from pathlib import Path

import numpy as np

from benchmarks.crowd.datasets import Dataset, load
from benchmarks.crowd.split import HELD_OUT, TUNING
from benchmarks.crowd.tables import show, with_means

SEEDS = range(5)
BINS = 10


def run(folder: Path) -> None:
    sets = [load(folder, name) for name in TUNING + HELD_OUT]
    by_set = {
        data.name: [
            figure
            for n_known, per_item in ((0, None), (100, None), (100, 3), (100, 1))
            for figure in np.mean([_gaps(data, n_known, per_item, seed) for seed in SEEDS], axis=0)
        ]
        for data in sets
        if data.has_truth.sum() >= 500
    }
    cases = "none known", "100 known", "100 known, 3 answers", "100 known, 1 answer"
    columns = [column for case in cases for column in (f"gap, {case}", "binned")]
    show("Claimed against real accuracy, points", ["set", *columns], with_means(by_set))


def _gaps(data: Dataset, n_known: int, per_item: int | None, seed: int) -> tuple[float, float]:
    """The gap between mean confidence and accuracy, and its mean over ten bins of confidence."""
    known, scored = data.some_truth(n_known, seed)
    proba = data.fit(data.some_answers(per_item, seed) if per_item else None, known=known).proba
    claimed = proba.max(axis=1)[scored]
    excess = 100 * (claimed - data.right(proba)[scored])
    binned = np.bincount((claimed * BINS).astype(int), excess)
    return abs(excess.mean()), np.abs(binned).sum() / len(excess)
