"""When a question has been asked often enough. Runs in the request: NumPy only."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlcore.crowd.merger import Merger
from mlcore.crowd.odds import logit
from mlcore.crowd.votes import Floats, Ints

State = Literal["open", "settled", "disputed"]
_STATES = np.array(["open", "settled", "disputed"])
_SLACK = 1e-6
_TIE = 1e-3


@dataclass(frozen=True)
class StoppingRule:
    """Ask until every decision about an item is right with probability `accuracy`.

    This is Wald's sequential test, cut off at `max_answers`, where the question is disputed. One
    person sees every item unless `model_may_settle`. While confidence is unverified, it takes
    two. With `fixed`, exactly that many are asked, and only a tie is disputed.
    """

    accuracy: float = 0.9
    max_answers: int = 7
    fixed: int | None = None
    model_may_settle: bool = False

    def __post_init__(self) -> None:
        if not 0.5 <= self.accuracy < 1:
            raise ValueError(f"accuracy must be at least 0.5 and under 1, not {self.accuracy}")
        if self.max_answers < 1 or (self.fixed is not None and self.fixed < 1):
            raise ValueError("the number of answers must be at least 1")

    def verdict(self, merger: Merger, proba: ArrayLike, n_answers: float) -> tuple[State, int]:
        """The question's state, and how many answers may be asked for at once without waste."""
        states, wanted = self.verdicts(merger, np.asarray(proba)[None], [n_answers])
        return states.item(), wanted.item()

    def verdicts(
        self, merger: Merger, proba: ArrayLike, n_answers: ArrayLike
    ) -> tuple[NDArray[np.str_], Ints]:
        """`verdict` for many questions."""
        proba = np.asarray(proba, dtype=np.float64)
        given = np.asarray(n_answers, dtype=np.float64) + _SLACK
        room = (self.fixed or self.max_answers) - given
        if self.fixed:
            missing = room
        else:
            missing = np.maximum(
                self._shortfall(merger, proba), self._fewest(merger, given) - given
            )
        settled = (missing <= 0) & ~_tied(merger, proba)
        state = np.where(settled, 1, 2 * (room <= 0))
        wanted = np.maximum(np.ceil(np.minimum(missing, room)), 1) * (state == 0)
        return _STATES[state], wanted.astype(np.intp)

    def forecast(self, merger: Merger, proba: ArrayLike, n_answers: ArrayLike) -> Any:
        """The expected number of further answers: a float, or one per row.

        An answer moves a decision's log-odds by one step, the right way or the wrong way, so the
        answers still needed are the duration of a random walk between two barriers (Wald, 1947).
        """
        rows, given = np.atleast_2d(np.asarray(proba, np.float64)), np.atleast_1d(n_answers)
        expected = self.verdicts(merger, rows, given)[1].astype(np.float64)
        if not self.fixed and merger.kind != "number":
            walk = self._walk(merger, rows, given.astype(np.float64))
            expected = np.maximum(expected, walk * (expected > 0))
        return float(expected[0]) if np.ndim(proba) == 1 else expected

    def _fewest(self, merger: Merger, given: Floats) -> Floats | float:
        people = 1.0 if merger.verified else 2.0
        return people * (not self.model_may_settle)

    def _shortfall(self, merger: Merger, proba: Floats) -> Floats:
        """How many answers are missing if all of them agree."""
        sure = merger.confidence(proba)
        if merger.kind == "number":
            from statistics import NormalDist

            needed = (NormalDist().inv_cdf(0.5 + self.accuracy / 2) / merger.scale.tolerance) ** 2
            return (needed - proba[:, 1] ** -2) / merger.step
        return (logit(np.asarray(self.accuracy)) - logit(sure)) / merger.step

    def _walk(self, merger: Merger, proba: Floats, given: Floats) -> Floats:
        return self._shortfall(merger, proba)


def _tied(merger: Merger, proba: Floats) -> NDArray[np.bool_]:
    if merger.kind == "number":
        return np.zeros(len(proba), dtype=bool)
    if merger.kind == "multi":
        return np.abs(proba - 0.5).min(axis=1) < _TIE / 2
    return (proba > proba.max(axis=1, keepdims=True) - _TIE).sum(axis=1) > 1
