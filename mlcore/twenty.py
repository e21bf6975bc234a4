"""Which yes/no question to ask next, after Branson and others (2010), "Visual recognition with
humans in the loop". Runs in the request: NumPy only.

A reply multiplies each category's probability by its likelihood, which allows for a mistake. The
next question is the one whose reply shares most information with the category:

    I = H(sum_c p[c] yes[q, c]) - sum_c p[c] H(yes[q, c])
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from mlcore.crowd.votes import Bools, Floats

MISTAKES = 0.08
SURE = 0.95
MOST_QUESTIONS = 20
UNSURE_IN_A_ROW = 3
# The part of the start that owes nothing to the model, so that its blunders can be outvoted.
DOUBT = 0.2
_LEAST_GAIN = 1e-6


class Turn(NamedTuple):
    question: int | None  # None at the end
    candidates: Bools  # the likeliest category, and those that fit the replies just as well


def entropy(yes: Floats) -> Floats:
    return -(yes * np.log2(yes) + (1 - yes) * np.log2(1 - yes))


class Asker:
    """`truth[q, c]` is 1 or 0 as question q holds of category c, and a half where it varies."""

    def __init__(self, truth: Floats, usual: Floats) -> None:
        self.yes = MISTAKES + (1 - 2 * MISTAKES) * truth
        self.noise = entropy(self.yes)
        self.usual = usual / usual.sum()

    def turn(
        self, replies: Mapping[int, bool | None], model: Floats | None, *, sure: float = SURE
    ) -> Turn:
        """`replies` are by question, in their order. None is "unsure", and tells nothing."""
        fit = np.ones(len(self.usual))
        for question, said in replies.items():
            if said is not None:
                fit *= self.yes[question] if said else 1 - self.yes[question]
        start = self.usual
        if model is not None and model.sum() > 0:
            start = DOUBT * start + (1 - DOUBT) * model / model.sum()
        proba = start * fit / (start @ fit)
        # The model chooses what is asked, but never between categories that the replies leave
        # level: however sure it is, a person has to have told the result from every other.
        best = proba.argmax()
        candidates = fit >= fit[best] * (1 - 1e-9)
        is_lost = list(replies.values())[-UNSURE_IN_A_ROW:] == [None] * UNSURE_IN_A_ROW
        is_found = proba[best] >= sure and candidates.sum() == 1
        if is_found or is_lost or len(replies) >= MOST_QUESTIONS:
            return Turn(None, candidates)
        gain = entropy(self.yes @ proba) - self.noise @ proba
        gain[list(replies)] = 0
        return Turn(int(gain.argmax()) if gain.max() > _LEAST_GAIN else None, candidates)
