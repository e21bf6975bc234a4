"""The default in a hierarchy, where most categories have a handful of answers or none."""

import numpy as np

from mlcore.crowd.estimators.base import (
    CROWD_STRENGTH,
    KNOWS,
    SKILL_STRENGTH,
    Estimator,
    odds_shift,
)
from mlcore.crowd.odds import logit, sigmoid
from mlcore.crowd.prior import Prior
from mlcore.crowd.tree import Tree
from mlcore.crowd.votes import Floats, Ints, Params, Problem, Votes, sum_by

LABEL_STRENGTH = 10.0
"""How many ticks a category needs before its own record counts as much as its level's."""


class Nested(Estimator):
    """The two-coin model of each decision *given its parents*: see `Tree`.

    Hits, false alarms and frequencies are each learned for a whole level, then scaled by one
    category's own record, (ticks + s) / (expected + s), then shifted in log-odds by one worker's.
    False alarms and frequencies start from an even share among siblings.
    """

    def __init__(self, problem: Problem, tree: Tree) -> None:
        super().__init__(problem)
        self.tree = tree
        votes = problem.votes
        row, self._label = np.nonzero(votes.value >= 0)
        self._item, self._worker = votes.item[row], votes.worker[row]
        self._tick = votes.value[row, self._label].astype(np.float64)
        self._seen = votes.tally(problem.n_items, problem.n_labels)[1]
        # A decision teaches only beside a second answer to it, or a known one.
        teaches = np.maximum(np.clip(self._seen - 1, 0, 1), ~np.isnan(problem.known))
        self._weight = votes.weight[row] * teaches[self._item, self._label]

    def _pooled(self, ticks: Floats, trials: Floats, start: Floats) -> Floats:
        level, levels = self.tree.depth, int(self.tree.depth.max()) + 1
        found, expected = sum_by(level, ticks, levels), sum_by(level, trials * start, levels)
        rate = start * ((found + CROWD_STRENGTH) / (expected + CROWD_STRENGTH))[level]
        rate *= (ticks + LABEL_STRENGTH) / (trials * rate + LABEL_STRENGTH)
        return np.clip(rate, 1e-4, 0.98)

    def learn(self, belief: Floats, checked: Floats) -> None:
        size, people = self.problem.n_labels, self.problem.n_workers + 1
        is_so = belief[self._item, self._label]
        slips = (1 - KNOWS) * self.tree.even_share
        rates, shifts = [], []
        for share, start in ((1 - is_so, slips), (is_so, KNOWS + slips)):
            trials = self._weight * share
            ticks = trials * self._tick
            ticked, seen = (sum_by(self._label, n, size) for n in (ticks, trials))
            rate = self._pooled(ticked, seen, start)
            hits, expected, tried = (
                sum_by(self._worker, n, people) for n in (ticks, trials * rate[self._label], trials)
            )
            rates.append(rate)
            shifts.append(odds_shift(hits, expected, tried, SKILL_STRENGTH / start.mean()))
        # Hits stay above false alarms, so "present" and "absent" cannot swap.
        self._odds = logit(np.array([np.minimum(rates[0], 0.9 * rates[1]), rates[1]]))
        self._shift = np.array(shifts)
        usual = [np.average(odds, weights=self._seen.sum(axis=0) + 1e-9) for odds in self._odds]
        false_alarm, hit = sigmoid(self._shift[:, :-1] + np.array(usual)[:, None])
        self.skill = (hit + 1 - false_alarm) / 2

    def learn_prior(self, belief: Floats, weight: Floats) -> None:
        asked = np.minimum(self._seen, weight[:, None])
        found = self._pooled((asked * belief).sum(axis=0), asked.sum(axis=0), self.tree.even_share)
        self.prior = Prior.of("multi", found)

    def _evidence(self, worker: Ints, label: Ints) -> tuple[Floats, Floats]:
        """What a tick adds to the log-odds, and what its absence does."""
        false_alarm, hit = sigmoid(self._odds[:, label] + self._shift[:, worker])
        hit = np.maximum(hit, false_alarm)
        return np.log(hit / false_alarm), np.log((1 - hit) / (1 - false_alarm))

    def log_likelihood(self, votes: Votes, n_items: int) -> Floats:
        size = self.problem.n_labels
        row, label = np.nonzero(votes.value >= 0)
        heard = np.where(votes.value[row, label] == 1, *self._evidence(votes.worker[row], label))
        cells = sum_by(votes.item[row] * size + label, heard * votes.weight[row], n_items * size)
        return cells.reshape(n_items, size)

    def worker(self, index: int) -> Params:
        labels = np.arange(self.problem.n_labels)
        yes, no = self._evidence(np.full_like(labels, index), labels)
        return {"yes": yes.round(3).tolist(), "no": no.round(3).tolist()}
