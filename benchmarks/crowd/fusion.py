"""Joint prediction from one and from three random answers per item, with no known answer."""

from pathlib import Path

import numpy as np

from benchmarks.crowd.datasets import Dataset, load
from benchmarks.crowd.tables import show
from mlcore.crowd.votes import position_in_group

SETS = ("cifar10h", "labelme", "med_cause")
SEEDS = range(5)


def run(folder: Path) -> None:
    sets, rows = [load(folder, name) for name in SETS], []
    for per_item in (1, 3):
        figures = [np.mean([_trial(d, per_item, seed) for seed in SEEDS], axis=0) for d in sets]
        rows += [[name, per_item, *row] for name, row in zip(SETS, figures, strict=True)]
        rows.append(["**mean**", per_item, *np.mean(figures, axis=0)])
    columns = ["model", "crowd", "0.7/0.3 sum", "CROWDLAB", "Bayes"]
    columns += ["tuned sum, 100 known", "Bayes, 100 known"]
    show("Fusion: accuracy, %", ["set", "answers", *columns], rows)


def _trial(data: Dataset, per_item: int, seed: int) -> list[float]:
    from benchmarks.crowd import peers

    assert data.model is not None
    votes = data.some_answers(per_item, seed)
    chosen, seen = votes.tally(*data.truth.shape)
    ours = data.fit(votes, model=data.model)
    mixed = 0.7 * data.model + 0.3 * chosen / seen
    theirs = votes
    if per_item == 1:  # CROWDLAB refuses lone answers, so it alone gets a second for 1 item in 20.
        two = data.some_answers(2, seed)
        theirs = two[(position_in_group(two.item) == 0) | (two.item % 20 == 0)]
    blind = data.model, ours.crowd, mixed, peers.crowdlab(data, theirs), ours.proba
    known, scored = data.some_truth(100, seed)
    taught = (data.fit(votes, model=data.model, known=known, fusion=f) for f in ("sum", "bayes"))
    return [*map(data.accuracy, blind), *(data.accuracy(fit.proba, scored) for fit in taught)]
