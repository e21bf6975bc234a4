"""When a question has been asked often enough. Runs in the request: NumPy only."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlcore.crowd.merger import Merger
from mlcore.crowd.odds import logit
from mlcore.crowd.votes import Floats, Ints

State = Literal["open", "settled", "disputed"]
_STATES: tuple[State, ...] = ("open", "settled", "disputed")
_SLACK = 1e-6
_ABOVE_FLOOR = 1.25
_UNVERIFIED_RISK = 0.25


@dataclass(frozen=True)
class StoppingRule:
    """Ask until every decision about an item is right with probability `accuracy`.

    This is Wald's sequential test, cut off at `max_answers`, where the question is disputed. One
    person sees every item, and two while confidence is unverified. `model_may_settle` waives that;
    while unverified, only where the risk is a quarter of that allowed. With `fixed`, exactly that
    many are asked, and only a tie is disputed. An accuracy of 1 asks for as long as answers help,
    which suits a campaign that a budget ends.
    """

    accuracy: float = 0.9
    max_answers: int = 7
    fixed: int | None = None
    model_may_settle: bool = False

    def __post_init__(self) -> None:
        if not 0.5 <= self.accuracy <= 1:
            raise ValueError(f"accuracy must lie between 0.5 and 1, not {self.accuracy}")
        if self.max_answers < 1 or (self.fixed is not None and self.fixed < 1):
            raise ValueError("the number of answers must be at least 1")

    def verdict(self, merger: Merger, proba: ArrayLike, n_answers: float) -> tuple[State, int]:
        """The question's state, and how many answers may be asked for at once without waste."""
        state, wanted = self._judge(merger, np.asarray(proba, dtype=np.float64), n_answers)
        return _STATES[state], int(wanted)

    def verdicts(
        self, merger: Merger, proba: ArrayLike, n_answers: ArrayLike
    ) -> tuple[NDArray[np.str_], Ints]:
        """`verdict` for many questions."""
        state, wanted = self._judge(merger, np.asarray(proba, np.float64), np.asarray(n_answers))
        return np.array(_STATES)[state], wanted.astype(np.intp)

    def forecast(self, merger: Merger, proba: ArrayLike, n_answers: ArrayLike) -> Any:
        """The expected number of further answers: a float, or one per row.

        An answer moves a decision's log-odds x by one step s, the right way or the wrong way. On
        average that raises x tanh(x / 2) by s tanh(s / 2), which gives the length of the walk to
        the target (Wald, 1947).
        """
        proba, given = np.asarray(proba, dtype=np.float64), np.asarray(n_answers)
        _, expected = self._judge(merger, proba, given)
        if not self.fixed and merger.kind != "number":
            step = merger.step_after(given + 1)
            goal = _progress(logit(np.asarray(self.target(merger))) + step / 2)
            walk = (goal - _progress(logit(merger.confidence(proba)))) / _progress(step)
            room = np.maximum(np.ceil(self.max_answers - given - _SLACK), 1)
            # A walk of that mean length is often cut short by the limit on answers.
            walk = -np.maximum(walk, 1) * np.expm1(-room / np.maximum(walk, 1))
            expected = np.maximum(expected, walk * (expected > 0))
        return float(expected) if proba.ndim == 1 else expected

    def target(self, merger: Merger) -> float:
        """`accuracy`, or less if calibration shows that no number of answers would reach it."""
        if self.accuracy == 1:
            return 1 - 1.01 * max(1 - merger.ceiling, 1e-6)
        return min(self.accuracy, 1 - _ABOVE_FLOOR * (1 - merger.ceiling))

    def _judge(self, merger: Merger, proba: Floats, n_answers: Any) -> tuple[Any, Any]:
        given = n_answers + _SLACK
        room = (self.fixed or self.max_answers) - given
        missing = room if self.fixed else self._missing(merger, proba, given)
        settled = (missing <= 0) & ~merger.tied(proba)
        state = settled + 2 * (~settled & (room <= 0))
        return state, np.maximum(np.ceil(np.minimum(missing, room)), 1) * (state == 0)

    def _missing(self, merger: Merger, proba: Floats, given: Any) -> Any:
        """How many more answers it would take, if all of them agreed."""
        target = self.target(merger)
        missing = merger.answers_to_reach(target, proba)
        people = (1 if merger.verified else 2) - given
        if self.model_may_settle and merger.verified:
            return missing
        if self.model_may_settle:
            wary = min(1 - _UNVERIFIED_RISK * (1 - target), 1 - _ABOVE_FLOOR * (1 - merger.ceiling))
            people = np.minimum(people, merger.answers_to_reach(wary, proba))
        return np.maximum(missing, people)


def _progress(log_odds: Any) -> Any:
    return log_odds * np.tanh(np.maximum(log_odds, 0) / 2)
