"""Dawid-Skene for many labels: a hit rate and a false-alarm rate per worker and category."""

import numpy as np
from scipy.sparse import coo_array, csr_array

from mlcore.crowd.estimators.base import Estimator
from mlcore.crowd.votes import Floats, Params, Problem, Votes

FIRST_HIT_RATE = 0.8
FIRST_FALSE_ALARMS = 0.1


class _Ticks:
    """Answers as "all categories left blank" plus the exceptions, which are few."""

    def __init__(self, votes: Votes, n_items: int, n_workers: int) -> None:
        self.answered: csr_array = coo_array(
            (votes.weight, (votes.item, votes.worker)), (n_items, n_workers)
        ).tocsr()
        self.ticked = self._cells(votes, 1, n_items, n_workers)
        self.not_shown = self._cells(votes, -1, n_items, n_workers)

    @staticmethod
    def _cells(votes: Votes, value: int, n_items: int, n_workers: int) -> csr_array:
        """(item, category) by (worker, category), where the answer holds `value`."""
        size = votes.value.shape[1]
        row, label = np.nonzero(votes.value == value)
        cells = (votes.item[row] * size + label, votes.worker[row] * size + label)
        return coo_array((votes.weight[row], cells), (n_items * size, n_workers * size)).tocsr()

    def tally(self, mass: Floats) -> tuple[Floats, Floats]:
        """Of `mass` per item and category, how much each worker ticked and how much they saw."""
        shape = (-1, mass.shape[1])
        seen = self.answered.T @ mass - (self.not_shown.T @ mass.ravel()).reshape(shape)
        return (self.ticked.T @ mass.ravel()).reshape(shape), np.maximum(seen, 0)


class TwoCoin(Estimator):
    """The two-coin model (Raykar and others, 2010, Learning from crowds), once per category.

    With h = P(ticked | present) and f = P(ticked | absent), a tick adds log(h / f) to the
    category's log-odds and a blank adds log((1 - h) / (1 - f)).
    """

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._ticks = _Ticks(problem.votes, problem.n_items, problem.n_workers + 1)

    def learn(self, belief: Floats, checked: Floats) -> None:
        present = self._ticks.tally(belief * checked[:, None])
        absent = self._ticks.tally((1 - belief) * checked[:, None])
        hit, false_alarm = np.clip(self._rates(present, absent), 1e-5, 1 - 1e-5)
        self.skill = (hit + 1 - false_alarm).mean(axis=1)[:-1] / 2
        self._yes = np.log(hit / false_alarm)
        self._no = np.log((1 - hit) / (1 - false_alarm))

    def _rates(
        self, present: tuple[Floats, Floats], absent: tuple[Floats, Floats]
    ) -> tuple[Floats, Floats]:
        return (
            (present[0] + 0.1 * FIRST_HIT_RATE) / (present[1] + 0.1),
            (absent[0] + 0.1 * FIRST_FALSE_ALARMS) / (absent[1] + 0.1),
        )

    def evidence(self, votes: Votes, n_items: int) -> Floats:
        own = votes is self.problem.votes
        ticks = self._ticks if own else _Ticks(votes, n_items, len(self._no))
        change = ticks.ticked @ (self._yes - self._no).ravel() - ticks.not_shown @ self._no.ravel()
        evidence: Floats = ticks.answered @ self._no + change.reshape(-1, self.problem.n_labels)
        return evidence

    def worker(self, index: int) -> Params:
        return {"yes": self._yes[index].round(4).tolist(), "no": self._no[index].round(4).tolist()}
