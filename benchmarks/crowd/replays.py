"""Adaptive asking against a fixed number of votes, on items with a truth and five answers."""

from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.crowd.chart import draw
from benchmarks.crowd.datasets import Dataset, load
from benchmarks.crowd.split import HELD_OUT, TUNING
from benchmarks.crowd.tables import show, with_means
from mlcore.crowd import Refit, Replay, StoppingRule, replay
from mlcore.crowd.votes import Floats

SEEDS = range(5)
BUDGETS = (1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0)
MODEL_BUDGETS = (0.5, 1.0, 1.5, 2.0)
VOTES = (1, 2, 3, 4, 5)


def replayed(data: Dataset, model: Floats | None = None, **options: Any) -> Replay:
    """With the rule that `citystories replay --budget` uses, unless another is given."""
    options.setdefault("rule", StoppingRule(accuracy=1, model_may_settle=model is not None))
    return replay(data.votes, lambda votes: Refit(data.fit(votes, model=model), model), **options)


def curve(data: Dataset, budgets: tuple[float, ...], model: Floats | None = None) -> list[float]:
    """Accuracy at each budget. A replay under a smaller budget is the start of a longer one."""
    runs = [replayed(data, model, budget=budgets[-1], seed=seed).revealed for seed in SEEDS]

    def at(budget: float) -> float:
        heard = (data.votes[run[: int(budget * len(data.truth))]] for run in runs)
        return float(np.mean([data.accuracy(data.fit(v, model=model).proba) for v in heard]))

    return [at(budget) for budget in budgets]


def fixed(data: Dataset, votes: int, method: str = "majority") -> float:
    fits = (data.fit(data.some_answers(votes, seed), method=method) for seed in SEEDS)
    return float(np.mean([data.accuracy(fitted.proba) for fitted in fits]))


def replayable_sets(folder: Path, names: tuple[str, ...]) -> list[Dataset]:
    return [data for name in names if len((data := load(folder, name).replayable()).truth)]


def run(folder: Path, chart: Path | None = None) -> None:
    sets = replayable_sets(folder, TUNING + HELD_OUT)
    majority = {data.name: [fixed(data, votes) for votes in VOTES] for data in sets}
    adaptive = {data.name: curve(data, BUDGETS) for data in sets}
    show(
        "Replay without a model: accuracy, %, by answers per item",
        ["set", "5-vote majority", *map(str, BUDGETS)],
        with_means({name: [majority[name][-1], *adaptive[name]] for name in adaptive}),
    )
    lines = {
        "City-Stories": (BUDGETS, np.mean(list(adaptive.values()), axis=0)),
        "majority of a fixed number": (VOTES, np.mean(list(majority.values()), axis=0)),
    }
    show(
        "Majority of a fixed number",
        ["votes", *map(str, VOTES)],
        [["mean", *lines["majority of a fixed number"][1]]],
    )
    if chart:
        draw(lines, f"Mean accuracy on {len(sets)} sets of real answers, without a model", chart)
    show(
        "Replay with a model: accuracy, %, by answers per item",
        ["set", "5-vote majority", "model alone", *map(str, MODEL_BUDGETS)],
        (
            [d.name, majority[d.name][-1], d.accuracy(d.model), *curve(d, MODEL_BUDGETS, d.model)]
            for d in sets
            if d.model is not None
        ),
    )
