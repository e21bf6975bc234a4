"""One accuracy per worker: the default where labels are too many for a confusion matrix each."""

import numpy as np

from mlcore.crowd.estimators.base import (
    CROWD_STRENGTH,
    KNOWS,
    SKILL_STRENGTH,
    Estimator,
    odds_shift,
    share_right,
    voice,
)
from mlcore.crowd.odds import logit, sigmoid
from mlcore.crowd.votes import Floats, Params, Votes, sum_by


class OneCoin(Estimator):
    """The one-coin model (Zhang, Chen, Zhou and Jordan, 2014), with a prior from the crowd.

    Worker w is right with probability a[w] and otherwise picks any of the K - 1 other labels, so
    an answer adds log(a[w] (K - 1) / (1 - a[w])) to the label given and nothing to the rest. That
    is never negative, so labels cannot swap.
    """

    def learn(self, belief: Floats, checked: Floats) -> None:
        votes, size = self.problem.votes, self.problem.n_workers + 1
        weight = votes.weight * checked[votes.item]
        hits = sum_by(votes.worker, weight * share_right(votes, belief), size)
        trials = sum_by(votes.worker, weight, size)
        guess, share = KNOWS + (1 - KNOWS) / self.problem.options, voice(trials)
        crowd = (hits @ share + CROWD_STRENGTH * guess) / (trials @ share + CROWD_STRENGTH)
        crowd = np.maximum(crowd, 1.1 / self.problem.options)
        accuracy = sigmoid(logit(crowd) + odds_shift(hits, crowd * trials, trials, SKILL_STRENGTH))
        self.skill = accuracy[:-1]
        self._coin = self._log_odds(accuracy)

    def _log_odds(self, accuracy: Floats) -> Floats:
        return np.maximum(logit(accuracy) + np.log(self.problem.options - 1), 0.0)

    def learn_prior(self, belief: Floats, weight: Floats) -> None:
        """Stay flat: with errors spread evenly, a prior would overrule rare labels."""

    def log_likelihood(self, votes: Votes, n_items: int) -> Floats:
        weighed = votes.scaled(self._coin[votes.worker])
        chosen, seen = weighed.tally(n_items, self.problem.n_labels)
        return chosen if self.problem.kind == "single" else 2 * chosen - seen

    def worker(self, index: int) -> Params:
        return {"coin": float(self._coin[index])}
