"""Cross-validate several models on the same folds, in trials short enough to stop between."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlcore.crowd import scores
from mlcore.model import baselines
from mlcore.model.baselines import Rows
from mlcore.model.choice import DEFAULT_MODEL, predict_with
from mlcore.model.examples import Examples, Floats, Texts

FOLDS = 5
CURVE = (0, 10, 25, 50, 100, 250, 500)
BINS = 10

Decide = Callable[[Floats], NDArray[np.bool_]]


class Run(NamedTuple):
    model: str
    labels: int  # how many each fold may learn from


def only(examples: Examples, rows: Rows) -> Examples:
    def part(texts: Any) -> list[str]:
        return [texts[row] for row in rows] if len(texts) else []

    tables: dict[str, Any] = {
        name: table[rows]
        for name, table in vars(examples).items()
        if isinstance(table, np.ndarray) and name != "category_vectors"
    }
    opener = examples.open_picture
    return replace(
        examples,
        texts=Texts(*map(part, vars(examples.texts).values())),
        open_picture=opener and (lambda row: opener(int(rows[row]))),
        **tables,
    )


class Study:
    """Every item of `examples` has its label, and they come in random order."""

    def __init__(self, examples: Examples, decide: Decide) -> None:
        self.examples, self.decide = examples, decide
        self.folds = np.arange(len(examples.labels)) % FOLDS
        self.most = int((self.folds != 0).sum())
        self.learners: dict[str, baselines.Learner] = {}

    def learner(self, model: str) -> baselines.Learner:
        if model not in self.learners:
            self.learners = {model: baselines.learner(model, self.examples)}
        return self.learners[model]

    def full(self, model: str) -> Run:
        return Run(model, self.most)

    def curve(self, model: str) -> list[Run]:
        """Only the default says anything without labels."""
        least = 0 if model == DEFAULT_MODEL else 1
        sizes = [size for size in CURVE if least <= size < 0.8 * self.most]
        return [Run(model, size) for size in [*sizes, self.most]]

    def trial(self, run: Run, fold: int) -> Floats:
        """What the model says of one fold's items, having learned from the others."""
        train, test = np.flatnonzero(self.folds != fold), np.flatnonzero(self.folds == fold)
        train, truth = train[: run.labels], self.examples.labels
        if run.model == DEFAULT_MODEL:
            shown = np.full_like(truth, np.nan)
            shown[train] = truth[train]
            return predict_with(run.model, replace(self.examples, labels=shown)).proba[test]
        learner, proba = self.learner(run.model), np.full_like(truth[test], np.nan)
        train, able = train[learner.has_input[train]], learner.has_input[test]
        if len(train) and able.any():
            proba[able] = learner.fit(train)(test[able])
        return proba

    def joined(self, by_fold: Mapping[int, Floats]) -> Floats:
        proba = np.empty_like(self.examples.labels)
        for fold, held_out in by_fold.items():
            proba[self.folds == fold] = held_out
        return proba

    def score(self, proba: Floats) -> dict[str, Any]:
        """An item on which the model has nothing to say counts as given no category."""
        truth, silent = self.examples.labels, np.isnan(proba).any(axis=1, keepdims=True)
        chosen = self.decide(np.nan_to_num(proba)) & ~silent
        found = asdict(scores(chosen, truth))
        hits, said = (chosen & (truth == 1)).sum(axis=0), (chosen & ~np.isnan(truth)).sum(axis=0)
        support = (truth == 1).sum(axis=0)
        f1 = 2 * hits / np.maximum(said + support, 1)
        for category, value in zip(found["categories"], f1.tolist(), strict=True):
            category["f1"] = value if category["support"] else None
        return {
            **found,
            "macro_f1": float(f1[support > 0].mean()) if support.any() else None,
            "calibration": calibration(proba, truth),
        }


def calibration(proba: Floats, truth: Floats) -> list[dict[str, float]]:
    """For each tenth of the scale: what the model said on average, and how often it was so."""
    judged = ~np.isnan(proba + truth)
    said, true = proba[judged], truth[judged]
    bins = np.minimum(said * BINS, BINS - 1).astype(int)
    return [
        {"said": float(said[rows].mean()), "true": float(true[rows].mean()), "n": int(rows.sum())}
        for rows in (bins == number for number in np.unique(bins))
    ]
