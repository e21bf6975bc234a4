"""What each accuracy setting costs and delivers, with no budget and no model."""

from pathlib import Path

import numpy as np

from benchmarks.crowd.datasets import Dataset
from benchmarks.crowd.replays import replayable_sets
from benchmarks.crowd.split import HELD_OUT, TUNING
from benchmarks.crowd.tables import show
from mlcore.crowd import Merger, Refit, StoppingRule, replay

ACCURACIES = (0.8, 0.9, 0.95)


def run(folder: Path) -> None:
    sets = [data for data in replayable_sets(folder, TUNING + HELD_OUT) if len(data.truth) >= 500]
    rows = [
        [accuracy, n_known, *np.mean([_trial(data, accuracy, n_known) for data in sets], axis=0)]
        for n_known in (0, 100)
        for accuracy in ACCURACIES
    ]
    columns = ["answers per item", "forecast after one each", "disputed, %", "settled are right, %"]
    show(
        f"Stopping: mean of {len(sets)} sets",
        ["setting", "known", *columns, "all are right, %"],
        rows,
    )


def _trial(data: Dataset, accuracy: float, n_known: int) -> list[float]:
    rule = StoppingRule(accuracy)
    known, scored = data.some_truth(n_known, seed=0)
    result = replay(data.votes, lambda votes: Refit(data.fit(votes, known=known)), rule=rule)
    early = data.votes[result.revealed[: len(data.truth)]]
    fitted, given = data.fit(early, known=known), np.bincount(early.item, minlength=len(data.truth))
    return [
        result.answers_used.mean(),
        np.mean(given + rule.forecast(Merger(fitted.shared), fitted.proba, given)),
        100 * np.mean(result.states == "disputed"),
        data.accuracy(result.fit.proba, scored & (result.states == "settled")),
        data.accuracy(result.fit.proba, scored),
    ]
