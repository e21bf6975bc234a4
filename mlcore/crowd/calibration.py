"""Fits the few numbers that make confidence true, and the trust placed in a model."""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from mlcore.crowd.fusion import Fusion, ModelScaling, raw_logits
from mlcore.crowd.held_out import Sample
from mlcore.crowd.odds import logit, sigmoid, softmax
from mlcore.crowd.prior import Prior
from mlcore.crowd.votes import Floats, Kind, layout

MOST_ROWS = 4000
CERTAIN = 60.0
SLOPE_DOUBT = 0.3
BIAS_DOUBT = 1.0
DOUBT = np.array([0.4, 1.0, 1.2])
"""Prior standard deviations of log sharpness, logit correlation and logit slip."""


def calibrate(start: Fusion, prior: Prior, sample: Sample) -> Fusion:
    """The sharpness, correlation and slip that best predict the known answers.

    Maximum a posteriori, under a normal prior around `start` on the log or logit of each, so that
    ten known answers move them little and a thousand decide them.
    """
    if not sample.weight.any():
        return start
    centre = np.array([np.log(start.sharpness), *logit(np.array([start.correlation, start.slip]))])

    def fusion(step: Floats) -> Fusion:
        at = centre + DOUBT * step
        correlation, slip = sigmoid(at[1:]).tolist()
        return replace(start, sharpness=float(np.exp(at[0])), correlation=correlation, slip=slip)

    def cost(step: Floats) -> float:
        return sample.loss(fusion(step), prior) + float(step @ step) / 2

    bounds = [(-6, 6)] * 3
    return fusion(minimize(cost, np.zeros(3), method="L-BFGS-B", bounds=bounds, tol=1e-5).x)


def scale_model(model: Floats, evidence: Floats, known: Floats, kind: Kind) -> ModelScaling:
    """Calibrate a model on known answers and, where there are none, on what people said.

    Maximises the marginal likelihood  sum_i log sum_k q(k | model_i) P(answers_i | k),  which
    needs no guess at the truth, and so cannot be taught by the model's own opinion.
    """
    start = ModelScaling()
    is_known = ~np.isnan(known)
    rows = np.flatnonzero(
        ~np.isnan(model[:, 0]) & (is_known | (np.abs(evidence) > 1e-9)).any(axis=1)
    )
    if not len(rows):
        return start
    rows = rows[
        is_known[rows].any(axis=1) | (np.arange(len(rows)) % -(-len(rows) // MOST_ROWS) == 0)
    ]
    raw = np.asarray(raw_logits(model[rows], kind), order=layout(model.shape[1]))
    heard = np.where(is_known[rows], CERTAIN * (known[rows] - 0.5), evidence[rows])
    heard = np.asarray(heard, order=layout(model.shape[1]))

    def cost(at: Floats) -> tuple[float, Floats]:
        z = at[0] * raw + at[1:]
        before, expected = _normaliser(z, kind)
        after, found = _normaliser(z + heard, kind)
        error = expected - found
        offset = np.append((at[0] - start.slope) / SLOPE_DOUBT, at[1:] / BIAS_DOUBT)
        slope = (error * raw).sum() + offset[0] / SLOPE_DOUBT
        gradient = np.append(slope, error.sum(axis=0) + offset[1:] / BIAS_DOUBT)
        return before - after + baseline + float(offset @ offset) / 2, gradient

    baseline = _normaliser(heard, kind)[0]
    at = np.append(start.slope, np.zeros(model.shape[1]))
    bounds = [(0, 10)] + [(-30, 30)] * model.shape[1]
    at = minimize(cost, at, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-5).x
    return ModelScaling(float(at[0]), at[1:].tolist())


def _normaliser(z: Floats, kind: Kind) -> tuple[float, Floats]:
    """The summed log-partition of logits, and its gradient: their probabilities."""
    if kind == "multi":
        return float(np.logaddexp(0, z).sum()), sigmoid(z)
    proba = softmax(z)
    return float((z.max(axis=1) - np.log(proba.max(axis=1))).sum()), proba
