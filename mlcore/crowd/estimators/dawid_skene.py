"""One confusion matrix per worker, by maximum likelihood."""

import numpy as np
from scipy.sparse import coo_array

from mlcore.crowd.estimators.base import Estimator
from mlcore.crowd.votes import Floats, Params, Problem, Votes


class DawidSkene(Estimator):
    """Dawid and Skene (1979), Maximum likelihood estimation of observer error-rates.

    With N[w, k, l] the expected number of times that worker w said l of an item of class k,

        P(w says l | k) = N[w, k, l] / sum_l N[w, k, l].

    A tenth of an answer of smoothing keeps the logarithms finite, and defines a newcomer.
    """

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._said = self._incidence(problem.votes, problem.n_items).tocsr()
        self._said_by = self._said.T

    def _incidence(self, votes: Votes, n_items: int) -> coo_array:
        """Items by (worker, label said); both steps of EM are a product with this matrix."""
        n_labels = self.problem.n_labels
        shape = (n_items, (self.problem.n_workers + 1) * n_labels)
        return coo_array((votes.weight, (votes.item, votes.worker * n_labels + votes.value)), shape)

    def learn(self, belief: Floats, checked: Floats) -> None:
        n_labels = self.problem.n_labels
        counts = self._said_by @ (belief * checked[:, None])
        # Laid out [true, said, worker], so that sums over labels run over long rows.
        confusion = self._confusion(counts.reshape(-1, n_labels, n_labels).T.copy())
        self.skill = np.einsum("kkw->w", confusion)[:-1] / n_labels
        self._table = np.ascontiguousarray(np.log(confusion).T)

    def _confusion(self, counts: Floats) -> Floats:
        smoothed = counts + 0.1 * self._first_guess()[:, :, None]
        confusion: Floats = smoothed / smoothed.sum(axis=1, keepdims=True)
        return confusion

    def _first_guess(self) -> Floats:
        n_labels = self.problem.n_labels
        return 0.7 * np.eye(n_labels) + 0.3 / n_labels

    def evidence(self, votes: Votes, n_items: int) -> Floats:
        said = (
            self._said if votes is self.problem.votes else self._incidence(votes, n_items).tocsr()
        )
        return np.asfortranarray(said @ self._table.reshape(-1, self.problem.n_labels))

    def worker(self, index: int) -> Params:
        return {"table": self._table[index].round(4).tolist()}
