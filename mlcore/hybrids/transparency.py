"""What showing the model's guess does to answers: the difference between two random halves."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlcore.crowd.scoring import Estimate, Z, wilson

FEWEST_ANSWERS = 10


class Effect(NamedTuple):
    hidden: float | None
    shown: float | None
    answers_hidden: int
    answers_shown: int
    difference: Estimate | None  # shown less hidden, once each half has enough answers


def effect(outcome: NDArray[np.bool_], is_shown: NDArray[np.bool_], person: NDArray[Any]) -> Effect:
    """The interval is Newcombe's (1998), widened if people differ in how far they are swayed."""
    halves = outcome[~is_shown], outcome[is_shown]
    hidden, shown = (wilson(float(half.sum()), len(half)) for half in halves)
    shares = [share.value if share else None for share in (hidden, shown)]
    found = Effect(shares[0], shares[1], len(halves[0]), len(halves[1]), None)
    if hidden is None or shown is None or min(map(len, halves)) < FEWEST_ANSWERS:
        return found
    value = shown.value - hidden.value
    below = np.hypot(shown.value - shown.low, hidden.high - hidden.value)
    above = np.hypot(shown.high - shown.value, hidden.value - hidden.low)
    pull = np.where(
        is_shown,
        (outcome - shown.value) / found.answers_shown,
        (hidden.value - outcome) / found.answers_hidden,
    )
    by_person = Z * np.linalg.norm(np.bincount(np.unique(person, return_inverse=True)[1], pull))
    low, high = value - max(below, by_person), value + max(above, by_person)
    return found._replace(difference=Estimate(value, float(max(low, -1)), float(min(high, 1))))
