"""The whole fit, for answers that are numbers."""

from dataclasses import asdict, replace

import numpy as np

from mlcore.crowd.estimators.gauge import Gauge
from mlcore.crowd.held_out import folds
from mlcore.crowd.result import VERIFIED_AT, Fit
from mlcore.crowd.scale import Scale
from mlcore.crowd.votes import Floats, Params, Problem

LINE_STRENGTH = 5.0


def fit_numbers(
    problem: Problem, model: Floats | None, credit: Floats, *, method: str, tolerance: float | None
) -> Fit:
    """Weigh workers by their agreement, then put the crowd's scale right on the known answers."""
    if method not in ("bayes", "majority"):
        raise ValueError(f'numbers are merged by "bayes" or "majority" (the mean), not "{method}"')
    n_items, n_workers = problem.n_items, problem.n_workers
    if method == "majority":
        workers = Gauge(problem.votes, n_items=n_items, n_workers=n_workers, is_plain=True)
    else:  # Nothing is known of where a file's numbers come from, so weighing must prove itself.
        workers = Gauge.best(problem.votes, n_items=n_items, n_workers=n_workers, leaning=-2)
    evidence = workers.noise.evidence(workers.readings, n_items)
    start = Scale(tolerance or workers.spread**0.5 / 2, workers.mean, workers.spread)
    truth = problem.known[:, 0]
    usable = np.flatnonzero(~np.isnan(truth) & (problem.answers > 0))

    scale = _learn_scale(start, evidence, model, truth)
    proba, crowd = scale(evidence, model), scale(evidence, None)
    for fold in folds(usable):
        rest = truth.copy()
        rest[fold] = np.nan
        blind = _learn_scale(start, evidence, model, rest)
        proba[fold] = blind(evidence[fold], None if model is None else model[fold])
        crowd[fold] = blind(evidence[fold], None)
    alone = np.full_like(proba, np.nan)
    if model is not None:
        alone = np.where(np.isnan(model), np.nan, scale(np.zeros_like(evidence), model))

    def worker(index: int) -> Params:
        return {"form": "gauge", **workers.worker(index)}

    shared = {
        "kind": "number",
        "n_labels": 1,
        "verified": bool(credit[usable].sum() >= VERIFIED_AT),
        "step": float(1 / (scale.slope**2 * workers.variance[-1])),
        "newcomer": worker(-1),
        "scale": asdict(scale),
        "noise": asdict(workers.noise),
    }
    return Fit(proba, crowd, alone, shared, worker, workers.skill)


def _learn_scale(start: Scale, evidence: Floats, model: Floats | None, truth: Floats) -> Scale:
    said, error = start(evidence, None).T
    answered = evidence[:, 0] > 0
    rows = answered & ~np.isnan(truth)
    intercept, slope, variance = _line(said[rows], truth[rows], start.spread)
    slope = max(slope, 0.01)
    unexplained = variance - slope**2 * np.mean(error[rows] ** 2) if rows.any() else 0.0
    scale = replace(
        start, intercept=intercept, slope=slope, shared_variance=max(float(unexplained), 0.0)
    )
    if model is None:
        return scale
    target = np.where(np.isnan(truth), scale(evidence, None)[:, 0], truth)
    rows = (answered | ~np.isnan(truth)) & ~np.isnan(model[:, 0])
    intercept, slope, variance = _line(model[rows, 0], target[rows], start.spread)
    variance = (rows.sum() * variance + LINE_STRENGTH * start.spread) / (rows.sum() + LINE_STRENGTH)
    return replace(
        scale, model_intercept=intercept, model_slope=slope, model_variance=float(variance)
    )


def _line(x: Floats, y: Floats, spread: float) -> tuple[float, float, float]:
    """Intercept, slope and residual variance of y on x.

    The line departs from y = x only as far as the departure stands out from its own error.
    """
    if not len(x):
        return 0.0, 1.0, 0.0
    centred, gap = x - x.mean(), y - x
    leverage = centred @ centred + 0.1 * spread
    tilt = centred @ gap / leverage
    residual = gap - gap.mean() - tilt * centred
    noise = (residual @ residual + 0.1 * spread) / max(len(x) - 2, 1)
    tilt = _shrunk(tilt, noise / leverage)
    intercept = _shrunk(gap.mean(), noise / len(x)) - tilt * x.mean()
    return float(intercept), float(1 + tilt), float(np.mean((gap - intercept - tilt * x) ** 2))


def _shrunk(estimate: float, variance: float) -> float:
    """Positive-part James-Stein: nothing is left of an estimate within two standard errors of 0."""
    return estimate - 4 * variance / estimate if estimate**2 > 4 * variance else 0.0
