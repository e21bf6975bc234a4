"""One accuracy per worker: the default where labels are too many for a confusion matrix each."""

import numpy as np

from mlcore.crowd.estimators.base import Estimator, odds_shift, voice
from mlcore.crowd.odds import logit, sigmoid
from mlcore.crowd.votes import Floats, Params, Votes, sum_by

FIRST_GUESS = 0.7
"""Before any evidence, how often a worker knows the answer rather than guesses."""


class OneCoin(Estimator):
    """The one-coin model (Zhang, Chen, Zhou and Jordan, 2014), with a prior from the crowd.

    Worker w is right with probability a[w] and otherwise picks any of the K - 1 other labels, so
    an answer adds log(a[w] (K - 1) / (1 - a[w])) to the label given and nothing to the rest.
    """

    def learn(self, belief: Floats, checked: Floats) -> None:
        self._accuracy = self._measure(belief, checked)
        self.skill = self._accuracy[:-1]
        self._coin = self._log_odds(self._accuracy)

    def _measure(self, belief: Floats, checked: Floats) -> Floats:
        """Each worker's expected share of right decisions, and last a newcomer's."""
        problem, votes = self.problem, self.problem.votes
        if problem.kind == "single":
            right = belief[votes.item, votes.value]
        else:
            shown = votes.value >= 0
            missed = np.abs(belief[votes.item] - votes.value) * shown
            right = 1 - missed.sum(axis=1) / np.maximum(shown.sum(axis=1), 1)
        weight = votes.weight * checked[votes.item]
        hits = sum_by(votes.worker, weight * right, problem.n_workers + 1)
        trials = sum_by(votes.worker, weight, problem.n_workers + 1)
        share = voice(trials, 100.0)
        guess = FIRST_GUESS + (1 - FIRST_GUESS) / self._options
        crowd = np.maximum((hits @ share + 5 * guess) / (trials @ share + 5), 1.1 / self._options)
        return sigmoid(logit(crowd) + odds_shift(hits, crowd * trials, trials, 8.0))

    @property
    def _options(self) -> int:
        return max(self.problem.n_labels, 2) if self.problem.kind == "single" else 2

    def _log_odds(self, accuracy: Floats) -> Floats:
        return np.maximum(logit(accuracy) + np.log(self._options - 1), 0.0)

    def evidence(self, votes: Votes, n_items: int) -> Floats:
        n_labels = self.problem.n_labels
        strength = votes.weight * self._coin[votes.worker]
        if self.problem.kind == "single":
            cell = votes.item * n_labels + votes.value
            return sum_by(cell, strength, n_items * n_labels).reshape(n_items, n_labels)
        sign = (votes.value == 1).astype(np.int8) - (votes.value == 0)
        return sum_by(votes.item, sign * strength[:, None], n_items)

    def worker(self, index: int) -> Params:
        return {"coin": float(self._coin[index])}
