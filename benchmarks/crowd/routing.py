"""What each term of an item's worth gains, one change at a time."""

from pathlib import Path

import numpy as np

from benchmarks.crowd.closed_loop import looped
from benchmarks.crowd.datasets import Dataset, load
from benchmarks.crowd.replays import replayable_sets, replayed
from benchmarks.crowd.split import TUNING
from benchmarks.crowd.tables import show
from mlcore.crowd import Terms

VARIANTS = {
    "default": Terms(),
    "none: one item after another": Terms(uncertainty=0),
    "no patience limit": Terms(patience=np.inf),
    "error reduction instead": Terms(uncertainty=0, error_reduction=1),
    "with disagreement": Terms(disagreement=0.3),
    "with label count": Terms(label_count=0.3),
}


def run(folder: Path) -> None:
    sets, tweets = replayable_sets(folder, TUNING), load(folder, "tweet_events", "multi")
    show(
        "Routing terms: accuracy, %",
        ["worth", "tuning sets, 2 answers", "tweet_events closed loop, 0.5 answers"],
        ([name, _crowd(sets, terms), _loop(tweets, terms)] for name, terms in VARIANTS.items()),
    )


def _crowd(sets: list[Dataset], terms: Terms) -> float | str:
    if terms.disagreement or terms.label_count:
        return "does not apply"
    runs = ((d, replayed(d, budget=2, terms=terms, seed=seed)) for d in sets for seed in range(5))
    return float(np.mean([data.accuracy(run.fit.proba) for data, run in runs]))


def _loop(data: Dataset, terms: Terms) -> float:
    runs = (looped(data, budget=0.5, terms=terms, seed=seed) for seed in range(3))
    return float(np.mean([data.accuracy(run.fit.proba) for run in runs]))
