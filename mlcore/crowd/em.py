"""Expectation-maximisation over any estimator, anchored by known answers."""

import copy
from dataclasses import dataclass

import numpy as np

from mlcore.crowd.estimators.base import Estimator
from mlcore.crowd.prior import Prior
from mlcore.crowd.votes import Bools, Floats, Problem, sum_by

TOLERANCE = 1e-3
CORRELATION = 0.0


@dataclass
class EM:
    """Alternates between beliefs about items and the reliability of workers.

    Only an item that offers a comparison teaches anything: one with a known answer, a second
    answer or a model's opinion. A lone answer can only confirm itself, and learning from it is
    what makes EM drift and collapse near one answer per item.
    """

    estimator: Estimator
    belief: Floats
    prior: Prior
    known: Floats
    opinion: Floats | None = None
    """The calibrated model's logits, NaN where it has none."""

    @classmethod
    def from_majority(cls, estimator: Estimator) -> "EM":
        problem = estimator.problem
        prior = Prior.flat(problem.kind, problem.n_labels)
        return cls(estimator, vote_shares(problem), prior, problem.known)

    def run(self, rounds: int | None = None) -> "EM":
        problem = self.estimator.problem
        rows = np.flatnonzero(~np.isnan(self.known).all(axis=1))
        truth = self.known[rows]
        checked = np.clip(problem.answers - 1, 0, 1)
        if self.opinion is not None:
            checked[~np.isnan(self.opinion[:, 0])] = 1
        checked[rows] = np.maximum(checked[rows], (~np.isnan(truth)).mean(axis=1))
        informed = np.maximum(np.minimum(problem.answers, 1), checked * (problem.answers > 0))
        informed[rows] = np.maximum(informed[rows], checked[rows])
        for _ in range(rounds or self.estimator.rounds):
            before = self.belief
            before[rows] = np.where(np.isnan(truth), before[rows], truth)
            self._maximise(checked, informed)
            self.belief = self.posterior(
                self.estimator.evidence(problem.votes, problem.n_items)
                / (1 + CORRELATION * np.maximum(problem.answers - 1, 0))[:, None]
            )
            self.belief[rows] = np.where(np.isnan(truth), self.belief[rows], truth)
            if (informed @ np.abs(self.belief - before)).sum() <= TOLERANCE * informed.sum():
                break
        return self

    def _maximise(self, checked: Floats, informed: Floats) -> None:
        self.estimator.learn(self.belief, checked)
        if self.estimator.learns_prior:
            self.prior = Prior.learn(self.prior.kind, self.belief, informed)
            if self.prior.kind == "multi":
                self.prior = self.prior.with_sets(self.belief, informed)

    def posterior(self, evidence: Floats) -> Floats:
        if self.opinion is not None:
            evidence = evidence + np.nan_to_num(self.opinion - self.prior.logits)
        return self.prior.posterior(evidence)

    def fork(self) -> "EM":
        """A copy that can run on without disturbing this one."""
        return EM(
            copy.copy(self.estimator), self.belief.copy("K"), self.prior, self.known, self.opinion
        )

    def without(self, hidden: Bools) -> "EM":
        """The fit as it would be if the truth of the `hidden` items were unknown."""
        fork = self.fork()
        fork.known = np.where(hidden[:, None], np.nan, self.known)
        fork.belief[hidden] = vote_shares(self.estimator.problem)[hidden]
        return fork.run(min(3, self.estimator.rounds))


def vote_shares(problem: Problem) -> Floats:
    """The share of each item's answers that chose each label; even where there are none."""
    votes, size = problem.votes, problem.n_labels
    if problem.kind == "multi":
        ticks = sum_by(votes.item, (votes.value == 1) * votes.weight[:, None], problem.n_items)
        shown = sum_by(votes.item, (votes.value >= 0) * votes.weight[:, None], problem.n_items)
        return (ticks + 1e-9) / (shown + 2e-9)
    cell = votes.value * problem.n_items + votes.item
    counts = sum_by(cell, votes.weight, size * problem.n_items).reshape(size, -1).T
    return (counts + 1e-9) / (problem.answers[:, None] + size * 1e-9)
