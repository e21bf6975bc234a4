"""From the crowd's mean of a number, and a model's guess, to an estimate with its error."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mlcore.crowd.votes import Floats

SCATTER_STRENGTH = 4.0


def moments(value: Any, bias: Any, variance: Any) -> Floats:
    """What one answer, or each of many, adds to its item's evidence."""
    value = value - bias
    return np.array([1 / variance, value / variance, value**2 / variance, np.ones_like(value)]).T


@dataclass(frozen=True)
class Scale:
    """The truth is intercept + slope x (the crowd's mean), give or take.

    Its variance is slope^2 / precision, which more answers reduce and answers that lie further
    apart than usual enlarge, plus `shared_variance`, the crowd's common error. A model, calibrated
    by a line of its own, is averaged in by inverse variance. An item with neither gets the
    campaign's mean and spread.
    """

    tolerance: float = 1.0
    mean: float = 0.0
    spread: float = 1e6
    intercept: float = 0.0
    slope: float = 1.0
    shared_variance: float = 0.0
    model_intercept: float = 0.0
    model_slope: float = 1.0
    model_variance: float = 1e6

    def __call__(self, evidence: Floats, model: Floats | None) -> Floats:
        """(estimate, standard error), from the answers' summed `moments`."""
        answered = evidence[..., 0] > 0
        doubt = 1 / np.where(answered, evidence[..., 0], 1.0)
        misfit = np.maximum(evidence[..., 2] - evidence[..., 1] ** 2 * doubt, 0)
        scatter = (SCATTER_STRENGTH + misfit) / (
            SCATTER_STRENGTH + np.maximum(evidence[..., 3] - 1, 0)
        )
        precision = answered / (self.slope**2 * doubt * scatter + self.shared_variance)
        total = precision * (self.intercept + self.slope * evidence[..., 1] * doubt)
        if model is not None:
            guess = self.model_intercept + self.model_slope * model[..., 0]
            precision = precision + ~np.isnan(guess) / self.model_variance
            total = total + np.where(np.isnan(guess), 0, guess) / self.model_variance
        blank = (precision == 0) / self.spread
        precision = precision + blank
        return np.stack([(total + blank * self.mean) / precision, precision**-0.5], axis=-1)
