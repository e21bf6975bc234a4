"""The thesis's own models, to choose instead of the default and to compare it with.

Importing this loads neither torch nor scikit-learn.
"""

from collections.abc import Callable
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from mlcore.model.examples import Examples, Floats, Predictions

Rows = NDArray[np.int64]
Fitted = Callable[[Rows], Floats]

METHODS = ("logistic", "forest", "svm")
PARTS = ("TD", "TDV", "TDVE", "TDVEC")
TEXT_MODELS = tuple(f"{method}-{parts.lower()}" for method in METHODS for parts in PARTS)
FROZEN, TUNED = NETWORKS = ("mobilenet-frozen", "mobilenet-tuned")
NAMES = (*TEXT_MODELS, *NETWORKS)
CHUNK = 256


class Learner(Protocol):
    has_input: NDArray[np.bool_]

    def fit(self, rows: Rows) -> Fitted:
        """Learn from the labels of these items. The result gives any items' probabilities."""


def learner(name: str, examples: Examples) -> Learner:
    if name in NETWORKS:
        from mlcore.model.baselines.multi_input import MultiInput

        return MultiInput(examples, tuned=name == TUNED)
    from mlcore.model.baselines.tfidf import TextModel

    method, _, parts = name.partition("-")
    return TextModel(examples, method, parts.upper())


def predict(name: str, examples: Examples) -> Predictions:
    """As the default does: a labelled item is predicted by the one fold that did not see it."""
    from mlcore.model.classifier import FOLDS, fold_of

    labels, count = examples.labels, len(examples.labels)
    judged = ~np.isnan(labels) if examples.multi else labels > 0
    labelled = judged.any(axis=1) & (examples.weights > 0)
    proba = np.full((FOLDS, *labels.shape), np.nan, np.float32)
    if not labelled.any():
        return Predictions(proba[0], np.full(count, -1), np.zeros(count, np.float32))

    model = learner(name, examples)
    trained = labelled & model.has_input
    folds = np.where(trained, fold_of(examples.ids), -1)
    lessons = {fold: np.flatnonzero(trained & (folds != fold)) for fold in range(FOLDS)}
    fitted = {fold: model.fit(rows) for fold, rows in lessons.items() if len(rows)}
    wanted = np.flatnonzero(model.has_input)
    for start in range(0, len(wanted), CHUNK):  # So that each picture is opened once.
        chunk = wanted[start : start + CHUNK]
        for fold, chances in fitted.items():
            if len(rows := chunk[np.isin(folds[chunk], (fold, -1))]):
                proba[fold, rows] = chances(rows)
    said = np.ma.masked_invalid(proba)
    spread = (said.max(axis=0) - said.min(axis=0)).max(axis=1)
    return Predictions(said.mean(axis=0).filled(np.nan).astype(np.float32), folds, spread.filled(0))
