"""The way in to every estimator: checks the input, and hands it to the right one."""

import numpy as np
from numpy.typing import ArrayLike

from mlcore.crowd.result import HAND_PICKED, Fit
from mlcore.crowd.tree import Tree
from mlcore.crowd.votes import Floats, Kind, Problem, Votes, layout, require_range, sum_by

KINDS = ("single", "multi", "number")
METHODS = ("bayes", "majority", "weighted", "dawid-skene")
FUSIONS = ("auto", "bayes", "sum")


def fit(
    votes: Votes,
    *,
    kind: Kind,
    n_items: int,
    n_workers: int,
    n_labels: int,
    model: ArrayLike | None = None,
    known: ArrayLike | None = None,
    audit: ArrayLike | None = None,
    topics: ArrayLike | None = None,
    profile: ArrayLike | None = None,
    method: str = "bayes",
    fusion: str = "auto",
    tolerance: float | None = None,
    tree: Tree | None = None,
) -> Fit:
    """Learn who is reliable, and merge all answers with the model into calibrated beliefs.

    Args:
        n_labels: 1 for numbers.
        model: (n_items, n_labels) out-of-fold probabilities, NaN rows where there are none. They
            need not be calibrated.
        known: (n_items, n_labels) of 0 and 1, NaN where unknown. With one label, only a row that
            holds a 1 counts.
        audit: which known items are a random, blind sample. The others then count half towards
            calibration. Without it, all count in full.
        topics: each item's topic, or -1.
        profile: each worker's weight under the "weighted" method.
        method: one of `METHODS`. For numbers, "majority" is the plain mean.
        fusion: "bayes", "sum" (the thesis's), or "auto": Bayes, unless the sum does clearly better
            on the known answers.
        tolerance: for numbers, how far off an estimate may be and count as right. By default, half
            the standard deviation of all answers.
        tree: for many labels, if each is a decision given its parents.
    """
    for name, value, options in (
        ("kind", kind, KINDS),
        ("method", method, METHODS),
        ("fusion", fusion, FUSIONS),
    ):
        if value not in options:
            raise ValueError(f'unknown {name} "{value}"; choose one of {", ".join(options)}')
    require_range("items", votes.item, 0, n_items - 1)
    require_range("workers", votes.worker, 0, n_workers - 1)
    require_range("weights", votes.weight, 0, 1)
    votes = votes.typed(kind, n_labels)
    truth = _table("known", known, n_items, n_labels)
    if kind == "single" and known is not None:
        truth = np.where((truth == 1).any(axis=1, keepdims=True), truth == 1, np.nan)
    answers = sum_by(votes.item, votes.weight, n_items)
    problem = Problem(votes, kind, n_items, n_workers, n_labels, truth, answers)
    opinion = None if model is None else _table("model", model, n_items, n_labels)
    if opinion is not None:
        opinion = np.where(np.isnan(opinion).any(axis=1, keepdims=True), np.nan, opinion)
        opinion = None if np.isnan(opinion).all() else opinion
    credit = np.ones(n_items) if audit is None else np.where(audit, 1.0, HAND_PICKED)

    # Imported here because they need SciPy, which a web process never loads.
    if kind == "number":
        from mlcore.crowd.fit_numbers import fit_numbers

        return fit_numbers(problem, opinion, credit, method=method, tolerance=tolerance)
    from mlcore.crowd.fit_labels import choose_estimator, fit_labels

    if opinion is not None:
        require_range("model probabilities", opinion[~np.isnan(opinion)], 0, 1)
    weights = None if profile is None else np.asarray(profile, dtype=np.float64)
    topic = None if topics is None else np.asarray(topics, dtype=np.intp)
    if topic is not None and not (topic >= 0).any():
        topic = None
    estimator = choose_estimator(problem, method, weights, tree)
    return fit_labels(estimator, opinion, credit, topic, fusion)


def _table(name: str, values: ArrayLike | None, n_items: int, n_labels: int) -> Floats:
    if values is None:
        return np.full((n_items, n_labels), np.nan, order=layout(n_labels))
    table = np.asarray(values, dtype=np.float64)
    if table.size != n_items * n_labels or (n_items and len(table) != n_items):
        raise ValueError(f"{name} must have shape ({n_items}, {n_labels}), not {table.shape}")
    return table.reshape(n_items, n_labels)
