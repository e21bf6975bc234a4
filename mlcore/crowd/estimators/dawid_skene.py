"""One confusion matrix per worker, by maximum likelihood."""

import numpy as np
from scipy.sparse import coo_array, csr_array

from mlcore.crowd.estimators.base import KNOWS, Estimator, own_margins, rake
from mlcore.crowd.votes import Floats, Params, Problem, Votes, sum_by


class DawidSkene(Estimator):
    """Dawid and Skene (1979), Maximum likelihood estimation of observer error-rates.

    With N[w, k, l] the expected number of times that worker w said l of an item of class k,

        P(w says l | k) = N[w, k, l] / sum_l N[w, k, l].

    Two answers of smoothing keep a short record from looking perfect, and define a newcomer.
    """

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._said = self._incidence(problem.votes, problem.n_items)
        self._said_by = self._said.T
        chosen = sum_by(problem.votes.value, problem.votes.weight, problem.n_labels) + 1
        self._frequency = chosen / chosen.sum()

    def _guess(self, knows: float) -> Floats:
        """The matrix of someone who otherwise guesses.

        Guesses follow the labels' frequencies, so a lone answer is believed however rare it is.
        """
        return knows * np.eye(self.problem.n_labels) + (1 - knows) * self._frequency

    def _incidence(self, votes: Votes, n_items: int) -> csr_array:
        """Items by (worker, label said); both steps of EM are a product with this matrix."""
        n_labels = self.problem.n_labels
        shape = (n_items, (self.problem.n_workers + 1) * n_labels)
        cells = (votes.item, votes.worker * n_labels + votes.value)
        return coo_array((votes.weight, cells), shape).tocsr()

    def _counts(self, belief: Floats, checked: Floats) -> Floats:
        """N as [class, said, worker]: sums over labels then run along long rows."""
        counts = self._said_by @ (belief * checked[:, None])
        return np.ascontiguousarray(counts.reshape(-1, self.problem.n_labels, belief.shape[1]).T)

    def learn(self, belief: Floats, checked: Floats) -> None:
        counts = self._counts(belief, checked)
        unchecked = (1 - checked) * (self.problem.answers > 0)
        lone = self._counts(belief, unchecked) if unchecked.any() else None
        confusion = rake(self._smoothed(counts, lone), own_margins(counts, lone))
        confusion /= confusion.sum(axis=1, keepdims=True)
        self.skill = np.trace(confusion)[:-1] / self.problem.n_labels
        self._table = np.ascontiguousarray(np.log(confusion).T)

    def _smoothed(self, counts: Floats, lone: Floats | None) -> Floats:
        return counts + 2 * self._guess(KNOWS)[:, :, None]

    def log_likelihood(self, votes: Votes, n_items: int) -> Floats:
        said = self._said if votes is self.problem.votes else self._incidence(votes, n_items)
        return np.asfortranarray(said @ self._table.reshape(-1, self._table.shape[2]))

    def worker(self, index: int) -> Params:
        return {"table": self._table[index].round(4).tolist()}
