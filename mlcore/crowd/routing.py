"""Which question to ask next, and of whom. Runs in the request: NumPy only."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlcore.crowd.merger import Merger
from mlcore.crowd.votes import Ints


def worth(
    merger: Merger, proba: ArrayLike, n_answers: ArrayLike, disagreement: ArrayLike = 0.0
) -> Any:
    """How much one more answer is worth, from 0 to 1: a float, or one per row."""
    value = (1 - merger.confidence(proba)) / (1 + 0.25 * np.asarray(n_answers))
    return float(value) if np.ndim(proba) == 1 else value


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
