"""Which yes/no question to ask next, after Branson and others (2010), "Visual recognition with
humans in the loop". Runs in the request: NumPy only.

A reply multiplies each category's probability by its likelihood, which allows for a mistake. The
next question is the one whose reply shares most information with the category:

    I = H(sum_c p[c] yes[q, c]) - sum_c p[c] H(yes[q, c])

A hierarchy alone has one question for each category, which halves nothing and cannot mend a slip.
So a question may also name a few siblings at once: "a church, a castle or a mill?"
"""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from mlcore.crowd.votes import Bools, Floats

MISTAKES = 0.08
SURE = 0.95
MOST_QUESTIONS = 20
MOST_NAMED = 3
UNSURE_IN_A_ROW = 3
# The part of the start that owes nothing to the model, so that its blunders can be outvoted.
DOUBT = 0.2
LEAST_BITS = 0.01  # A question that promises less is not worth a volunteer's time.

_LIKELIEST = 6
_CHOICES = [c for n in range(2, MOST_NAMED + 1) for c in combinations(range(_LIKELIEST), n)]
_SUMS = np.array([[place in choice for choice in _CHOICES] for place in range(_LIKELIEST)], float)

Question = tuple[int, ...]
"""Rows of the table, in rising order. It asks whether any of them holds."""


class Turn(NamedTuple):
    question: Question | None  # None at the end
    candidates: Bools  # the likeliest category, and those that fit the replies just as well


def entropy(yes: Floats) -> Floats:
    return -(yes * np.log2(yes) + (1 - yes) * np.log2(1 - yes))


class Asker:
    """`truth[q, c]` is 1 or 0 as row q holds of category c, and a half where it varies.

    `siblings` lists the sets of rows that may be asked together.
    """

    def __init__(self, truth: Floats, usual: Floats, siblings: Sequence[Sequence[int]]) -> None:
        self.yes = MISTAKES + (1 - 2 * MISTAKES) * truth
        self.noise = entropy(self.yes)
        self.usual = usual / usual.sum()
        self.siblings = np.full((len(siblings), max([_LIKELIEST, *map(len, siblings)])), -1)
        for padded, rows in zip(self.siblings, siblings, strict=True):
            padded[: len(rows)] = rows

    def turn(
        self, replies: Mapping[Question, bool | None], model: Floats | None, *, sure: float = SURE
    ) -> Turn:
        """`replies` are in the order given. None is "unsure", and tells nothing."""
        fit = np.ones(len(self.usual))
        for question, said in replies.items():
            if said is not None:
                yes = self.yes[list(question)].max(axis=0)
                fit *= yes if said else 1 - yes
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
        question, bits = self.best_question(proba, replies)
        least = LEAST_BITS if candidates.sum() == 1 else 1e-9
        return Turn(question if bits > least else None, candidates)

    def best_question(
        self, proba: Floats, asked: Mapping[Question, object]
    ) -> tuple[Question, float]:
        chance = self.yes @ proba
        gain = entropy(chance) - self.noise @ proba
        gain[[question[0] for question in asked if len(question) == 1]] = -1
        best: Question = (int(gain.argmax()),)
        if several := self.nearest_to_even(chance, asked):
            yes = self.yes[list(several)].max(axis=0)
            bits = float(entropy(np.asarray(yes @ proba)) - entropy(yes) @ proba)
            if bits > gain.max() + LEAST_BITS:  # Of two that are as good, the shorter.
                return several, bits
        return best, float(gain.max())

    def nearest_to_even(self, chance: Floats, asked: Mapping[Question, object]) -> Question | None:
        """Of the questions about several siblings, that one tells most."""
        shares = np.append((chance - MISTAKES) / (1 - 2 * MISTAKES), -9)  # -9 for the padding
        order = np.argsort(-shares[self.siblings], axis=1, kind="stable")[:, :_LIKELIEST]
        likeliest = np.take_along_axis(self.siblings, order, axis=1)
        off = np.abs(shares[likeliest] @ _SUMS - 0.5).ravel()
        for place in np.argsort(off, kind="stable")[: len(asked) + 1].tolist():
            family, choice = divmod(place, len(_CHOICES))
            question = tuple(sorted(likeliest[family, list(_CHOICES[choice])].tolist()))
            if question[0] >= 0 and question not in asked:
                return question
        return None
