"""The measures, and cross-validation of the default model."""

from dataclasses import replace

import numpy as np
from sklearn.metrics import average_precision_score, f1_score
from sklearn.model_selection import KFold, StratifiedKFold

from mlcore.model.classifier import classify
from mlcore.model.examples import Examples, Floats, decide

MEASURES = ("exact match", "macro-F1", "mean AP", "Brier", "calibration error")


def score(proba: Floats, truth: Floats, *, multi: bool) -> list[float]:
    """MEASURES in per cent. An item with no prediction counts as given no category."""
    chosen, proba = decide(proba, multi=multi), np.nan_to_num(proba)
    seen = truth.any(axis=0)
    bins = np.minimum(proba * 10, 9).astype(int).ravel()
    measures = [
        (chosen == truth).all(axis=1).mean(),
        f1_score(truth[:, seen], chosen[:, seen], average="macro", zero_division=0),
        average_precision_score(truth[:, seen], proba[:, seen]),
        np.square(proba - truth).mean(),
        np.abs(np.bincount(bins, (proba - truth).ravel())).sum() / proba.size,
    ]
    return [100 * float(measure) for measure in measures]


def cross_validate(examples: Examples, *, folds: int, seed: int) -> Floats:
    """Each item's probabilities from a run in which the labels of its fold were hidden."""
    truth, proba = examples.labels, np.empty_like(examples.labels)
    splitter = (KFold if examples.multi else StratifiedKFold)(
        folds, shuffle=True, random_state=seed
    )
    for _, hidden in splitter.split(truth, truth.argmax(axis=1)):
        labels = truth.copy()
        labels[hidden] = np.nan
        proba[hidden] = classify(replace(examples, labels=labels)).proba[hidden]
    return proba
