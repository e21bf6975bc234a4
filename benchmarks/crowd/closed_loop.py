"""The platform's own text classifier, trained on nothing but the answers revealed so far."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.crowd.datasets import Dataset, load
from benchmarks.crowd.replays import replayed
from benchmarks.crowd.tables import show
from mlcore.crowd import Refit, Replay, StoppingRule, Votes, replay
from mlcore.model.classifier import predict

BUDGETS = (0.25, 0.5, 1.0, 1.5, 2.0, 2.5)
SEEDS = range(3)


def retrained(data: Dataset, votes: Votes) -> Refit:
    """Train on the crowd's own beliefs, out of fold. Categories go unnamed: no keyword helps."""
    assert data.texts is not None
    n_items, n_labels = data.truth.shape
    answered = np.bincount(votes.item, minlength=n_items) > 0
    labels = np.where(answered[:, None], data.fit(votes).crowd, np.nan)
    model = predict(
        None,
        data.texts,
        [""] * n_labels,
        None,
        labels,
        answered.astype(float),
        data.kind == "multi",
        np.arange(n_items),
    )
    return Refit(data.fit(votes, model=model.proba), model.proba, model.disagreement)


def looped(data: Dataset, **options: Any) -> Replay:
    rule = StoppingRule(accuracy=1, model_may_settle=True)
    return replay(data.votes, partial(retrained, data), rule=rule, growth=1.25, **options)


def run(folder: Path) -> None:
    rows = []
    for data in load(folder, "tweet_events", "multi"), load(folder, "med_cause"):
        alone, joint, model = np.mean([_curves(data, seed) for seed in SEEDS], axis=0)
        rows += [
            [data.name, "crowd alone", *alone],
            [data.name, "closed loop", *joint],
            [data.name, "its model alone", *model],
        ]
    show("Closed loop: exact match, %, by answers per item", ["set", "", *map(str, BUDGETS)], rows)


def _curves(data: Dataset, seed: int) -> list[list[float]]:
    loop = looped(data, budget=BUDGETS[-1], seed=seed)
    crowd = replayed(data, budget=BUDGETS[-1], seed=seed)
    ends = [int(budget * len(data.truth)) for budget in BUDGETS]
    fits = [retrained(data, data.votes[loop.revealed[:end]]).fit for end in ends]
    return [
        [data.accuracy(data.fit(data.votes[crowd.revealed[:end]]).proba) for end in ends],
        [data.accuracy(fitted.proba) for fitted in fits],
        [data.accuracy(np.nan_to_num(fitted.model)) for fitted in fits],
    ]
