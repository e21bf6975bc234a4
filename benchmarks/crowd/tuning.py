"""Choose the merging constants on the tuning sets alone, and see what the other sets then score."""

from pathlib import Path

import numpy as np

from benchmarks.crowd.datasets import Dataset, load
from benchmarks.crowd.split import HELD_OUT, TUNING
from benchmarks.crowd.tables import show
from mlcore.crowd.estimators import pooled_confusion

GRID = {
    "HABIT_STRENGTH": (1, 2.5, 5, 10, 20),
    "ROW_STRENGTH": (5, 10, 20, 40, 80),
    "FIRST_UNCLEAR": (0.05, 0.1, 0.15, 0.25, 0.4),
    "UNCLEAR_IF_SPLIT": (0.25, 0.5, 0.75, 0.9),
    "FLATTENING": (0.5, 0.7, 0.85, 0.95),
}


def mean_accuracy(sets: list[Dataset], constants: dict[str, float]) -> float:
    vars(pooled_confusion).update(constants)
    return float(np.mean([data.accuracy(data.fit().proba) for data in sets]))


def search(sets: list[Dataset], start: dict[str, float]) -> dict[str, float]:
    """One constant at a time, three times over."""
    chosen = dict(start)
    for name, values in [*GRID.items()] * 3:
        scores = [mean_accuracy(sets, {**chosen, name: value}) for value in values]
        chosen[name] = values[int(np.argmax(scores))]
    return chosen


def lead_over_majority(data: Dataset) -> float:
    return data.accuracy(data.fit().proba) - data.accuracy(data.fit(method="majority").proba)


def run(folder: Path) -> None:
    tuning, others = ([load(folder, name) for name in names] for names in (TUNING, HELD_OUT))
    defaults = {name: getattr(pooled_confusion, name) for name in GRID}
    choices = {
        "the defaults": defaults,
        "search from the defaults": search(tuning, defaults),
        "search from below": search(tuning, {name: min(values) for name, values in GRID.items()}),
        "search from above": search(tuning, {name: max(values) for name, values in GRID.items()}),
    }
    rows = []
    for label, chosen in choices.items():
        seven, rest = mean_accuracy(tuning, chosen), mean_accuracy(others, chosen)
        worst = min(map(lead_over_majority, tuning + others))
        rows.append([label, seven, rest, (seven + rest) / 2, worst])
    vars(pooled_confusion).update(defaults)
    show("Accuracy, %", ["constants", "tuning", "other", "all", "worst against majority"], rows)
