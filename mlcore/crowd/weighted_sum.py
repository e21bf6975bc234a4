"""Chooses the weight and thresholds of the thesis's joint prediction on known answers."""

from dataclasses import replace

import numpy as np

from mlcore.crowd.fusion import Fusion
from mlcore.crowd.held_out import Sample
from mlcore.crowd.prior import Prior
from mlcore.crowd.votes import Floats

WEIGHTS = (0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8, 0.1, 0.9, 0.0, 1.0)
THRESHOLDS = np.array([0.5, 0.45, 0.55, 0.4, 0.6, 0.35, 0.65, 0.3, 0.7])
SHARPNESS = (1.0, 1.25, 1.5, 2.0, 3.0, 0.75)


def choose_sum(start: Fusion, prior: Prior, sample: Sample) -> Fusion:
    """w x model + (1 - w) x crowd over a threshold per category (Shabani, 2023, section 5.4).

    The weight, then the thresholds, make the fewest mistakes on the sample; the grids start at the
    even choice, which therefore wins a tie. The result is then sharpened to be a true probability.
    """
    options = (replace(start, model_weight=weight) for weight in WEIGHTS)
    best = min(options, key=lambda fusion: sample.weight @ mistakes(fusion, prior, sample))
    if prior.kind == "multi":
        over = sample.predict(best, prior) > THRESHOLDS[:, None, None]
        errors = sample.weight @ ((over != sample.truth) & ~np.isnan(sample.truth))
        best = replace(best, thresholds=THRESHOLDS[errors.argmin(axis=0)].tolist())
    options = (replace(best, sum_sharpness=sharpness) for sharpness in SHARPNESS)
    return min(options, key=lambda fusion: sample.loss(fusion, prior))


def mistakes(fusion: Fusion, prior: Prior, sample: Sample) -> Floats:
    """The number of wrong decisions about each item of the sample."""
    proba = sample.predict(fusion, prior)
    if prior.kind == "single":
        wrong = sample.truth[np.arange(len(proba)), proba.argmax(axis=1)] != 1
        return np.asarray(wrong, dtype=np.float64)
    wrong = ((proba > 0.5) != sample.truth) & ~np.isnan(sample.truth)
    return np.asarray(wrong.sum(axis=1), dtype=np.float64)


def clearly_better(rival: Fusion, default: Fusion, prior: Prior, sample: Sample) -> bool:
    """Whether `rival` makes fewer mistakes by three standard errors.

    The bar is high because the rival's weight and thresholds were chosen on this same sample.
    """
    saved = sample.weight * (mistakes(default, prior, sample) - mistakes(rival, prior, sample))
    return bool(saved.sum() > 3 * np.sqrt(saved @ saved))
