"""Which question to ask next, and of whom. Runs in the request: NumPy only."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlcore.crowd.merger import Merger
from mlcore.crowd.votes import Floats, Ints


@dataclass(frozen=True)
class Terms:
    """The weight of each reason to ask about an item, as listed by Basu Roy."""

    uncertainty: float = 1.0
    """How likely a decision is to be wrong."""
    error_reduction: float = 0.0
    """The share of its Brier risk that one more answer is expected to remove, times that risk."""
    disagreement: float = 0.0
    """How far a committee, such as several models, or model and crowd, is split."""
    label_count: float = 0.0
    """With many labels, how far the expected number of them is from the usual one."""
    patience: float = 4.0
    """The number of answers that halves an item's worth: some items never become clear."""


def worth(
    merger: Merger,
    proba: ArrayLike,
    n_answers: ArrayLike,
    disagreement: ArrayLike = 0.0,
    *,
    unseen_first: bool = False,
    terms: Terms = Terms(),
) -> Any:
    """How much one more answer is worth, from 0 to 1: a float, or one per row.

    `unseen_first` puts items with no answer before all others, so that a budget cannot run out
    before a person has seen each.
    """
    proba, given = np.asarray(proba, dtype=np.float64), np.asarray(n_answers)
    if merger.kind == "multi":
        doubts = np.minimum(proba, 1 - proba)
    else:
        doubts = 1 - np.asarray(merger.confidence(proba))[..., None]
    value = terms.uncertainty * (1 - (1 - doubts).prod(axis=-1))
    if terms.error_reduction and merger.kind != "number":
        value = value + terms.error_reduction * _error_reduction(doubts, merger.step_after(given))
    if terms.label_count and merger.kind == "multi":
        unusual = np.abs(proba.sum(axis=-1) - merger.prior.frequency.sum())
        value = value + terms.label_count * np.minimum(unusual, 1)
    value = value + terms.disagreement * np.asarray(disagreement)
    value = np.minimum(value, 1) / (1 + given / terms.patience)
    if unseen_first:
        value = (value + (given == 0)) / 2
    return float(value) if proba.ndim == 1 else value


def _error_reduction(doubts: Floats, step: Any) -> Any:
    """Twice the variance of each decision's probability after one more answer, summed."""
    knows = np.tanh(np.asarray(step)[..., None] / 2)
    spread = 2 * doubts * (1 - doubts) * knows
    return (2 * spread**2 / (1 - (knows * (1 - 2 * doubts)) ** 2 + 1e-12)).sum(axis=-1)


def rank(
    worth: ArrayLike,
    *,
    skill: ArrayLike,
    taste: ArrayLike,
    repeat: ArrayLike,
    language: ArrayLike | None = None,
    interest: ArrayLike | None = None,
    nearness: ArrayLike | None = None,
) -> Ints:
    """Order a short list of questions for one volunteer, best first.

    Equation 4 of Basu Roy's "Active learning with human factors", taken greedily:

        score = 0.25 x motivation + 0.75 x fitness x worth / (the list's highest worth)

    Motivation is the mean of `taste`, variety (1 - `repeat`) and, if given, `interest`. Fitness is
    `skill` on the question's topic, halved where the volunteer does not read its `language`, and
    up to a quarter higher with `nearness`. All run from 0 to 1. Ties keep the list's order.
    """
    value = np.asarray(worth, dtype=np.float64)
    fitness = np.asarray(skill, dtype=np.float64)
    if language is not None:
        fitness = fitness * (0.5 + 0.5 * np.asarray(language))
    if nearness is not None:
        fitness = fitness * (1 + 0.25 * np.asarray(nearness))
    liking = np.asarray(taste) + 1 - np.asarray(repeat, dtype=np.float64)
    motivation = liking / 2 if interest is None else (liking + np.asarray(interest)) / 3
    score = 0.25 * motivation + 0.75 * fitness * value / value.max(initial=1e-12)
    return np.argsort(-score, kind="stable")
