"""Dawid-Skene for many labels: a hit rate and a false-alarm rate per worker and category."""

import numpy as np
from scipy.sparse import coo_array, csr_array

from mlcore.crowd.estimators.base import KNOWS, Estimator, own_margins, rake
from mlcore.crowd.prior import Prior
from mlcore.crowd.votes import Floats, Params, Problem, Votes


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
        """Of `mass` per item and category, how much each worker left blank, and ticked."""
        shape = (-1, mass.shape[1])
        seen = self.answered.T @ mass - (self.not_shown.T @ mass.ravel()).reshape(shape)
        ticked = (self.ticked.T @ mass.ravel()).reshape(shape)
        return np.maximum(seen - ticked, 0), ticked


class TwoCoin(Estimator):
    """The two-coin model (Raykar and others, 2010, Learning from crowds), once per category.

    With h = P(ticked | present) and f = P(ticked | absent), a tick adds log(h / f) to the
    category's log-odds and a blank adds log((1 - h) / (1 - f)).
    """

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._ticks = _Ticks(problem.votes, problem.n_items, problem.n_workers + 1)
        said = np.sum(self._ticks.tally(np.ones((problem.n_items, problem.n_labels))), axis=1) + 2
        self._frequency: Floats = said / said.sum(axis=0)
        self._shown = problem.votes.tally(problem.n_items, problem.n_labels)[1] > 1e-9

    def _counts(self, belief: Floats, checked: Floats) -> Floats:
        """Expected counts as [absent or present, blank or ticked, worker, category]."""
        weight = checked[:, None]
        return np.array([self._ticks.tally(mass * weight) for mass in (1 - belief, belief)])

    def learn(self, belief: Floats, checked: Floats) -> None:
        counts = self._counts(belief, checked)
        unchecked = (1 - checked) * (self.problem.answers > 0)
        lone = self._counts(belief, unchecked) if unchecked.any() else None
        table = rake(self._smoothed(counts, lone), own_margins(counts, lone))
        table /= table.sum(axis=1, keepdims=True)
        self.skill = np.trace(table).mean(axis=1)[:-1] / 2
        self._no, self._yes = np.log(table[1] / table[0])

    def learn_prior(self, belief: Floats, weight: Floats) -> None:
        """Items answered before a category was on the form say nothing of its frequency."""
        self.prior = Prior.learn("multi", belief, weight[:, None] * self._shown)

    def _smoothed(self, counts: Floats, lone: Floats | None) -> Floats:
        return counts + 2 * self._guess(KNOWS)[:, :, None]

    def _guess(self, knows: float) -> Floats:
        """The rates of someone who otherwise guesses, following each category's frequency."""
        return knows * np.eye(2)[:, :, None] + (1 - knows) * self._frequency

    def log_likelihood(self, votes: Votes, n_items: int) -> Floats:
        own = votes is self.problem.votes
        ticks = self._ticks if own else _Ticks(votes, n_items, len(self._no))
        change = ticks.ticked @ (self._yes - self._no).ravel() - ticks.not_shown @ self._no.ravel()
        evidence: Floats = ticks.answered @ self._no + change.reshape(-1, self.problem.n_labels)
        return evidence

    def worker(self, index: int) -> Params:
        return {"yes": self._yes[index].round(4).tolist(), "no": self._no[index].round(4).tolist()}
