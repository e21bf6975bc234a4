"""Expectation-maximisation over any estimator, anchored by known answers."""

import copy

import numpy as np

from mlcore.crowd.estimators.base import Estimator
from mlcore.crowd.votes import Floats

TOLERANCE = 2e-3
"""EM stops when the beliefs about the average item move by less than this."""


def solve(
    estimator: Estimator,
    known: Floats,
    *,
    opinion: Floats | None = None,
    start: Floats | None = None,
    rounds: int = 100,
) -> tuple[Estimator, Floats]:
    """Alternate between workers' reliability and beliefs about items, on a copy of `estimator`.

    Only an item that offers a comparison teaches anything: one with a known answer, a second
    answer or a model's `opinion` (its log-likelihoods). A lone answer can only confirm itself, and
    learning from it is what makes EM drift and collapse near one answer per item; it tells how
    often its author gives each label, and nothing else.

    `start` resumes from earlier beliefs; its NaN rows, like a fresh run, start from vote shares.
    With an `opinion`, the estimator must have been trained without one, and resumes from there.
    Returns the trained copy, and its beliefs over its hidden classes.
    """
    estimator = copy.copy(estimator)
    problem = estimator.problem
    rows = np.flatnonzero(~np.isnan(known).all(axis=1))
    checked = np.clip(problem.answers - 1, 0, 1)
    face_value = estimator.first_belief(problem.shares, checked).copy("K")
    extra = [(0, 0), (0, face_value.shape[1] - problem.n_labels)]
    truth = np.pad(known[rows], extra)

    def anchored(belief: Floats) -> Floats:
        belief[rows] = np.where(np.isnan(truth), belief[rows], truth)
        return belief

    def expected() -> Floats:
        heard = estimator.log_likelihood(problem.votes, problem.n_items)
        return anchored(estimator.prior.posterior(heard if opinion is None else heard + opinion))

    def step_from(before: Floats) -> tuple[Floats, float]:
        """Apart, so that the beliefs before are not kept through the next round."""
        after = expected()
        change = after - before
        return after, (counted @ np.abs(change, out=change)).sum()

    checked[rows] = np.maximum(checked[rows], (~np.isnan(truth)).mean(axis=1))
    counted = np.maximum(np.minimum(problem.answers, 1), checked)
    face_value = anchored(face_value)
    belief = face_value if start is None else anchored(np.where(np.isnan(start), face_value, start))
    if opinion is None:
        estimator.learn_crowd(face_value, checked)
    else:
        opinion = np.pad(opinion, extra)
        belief = expected()
        by_people, checked = checked[:, None], np.where(opinion.any(axis=1), 1.0, checked)
        estimator.learn_crowd(by_people * face_value + (1 - by_people) * belief, checked)
    # With few answers an item, beliefs mostly echo the label frequencies. These therefore move
    # only part of the way from the vote shares, and no label that people use can vanish.
    usual = max(problem.answers.sum() / max(np.count_nonzero(problem.answers), 1), 1)
    pull = 1 - 1 / usual
    for _ in range(min(rounds, estimator.rounds)):
        estimator.learn(belief, checked)
        estimator.learn_prior(face_value + pull * (belief - face_value), counted)
        belief, moved = step_from(belief)
        if moved <= TOLERANCE * counted.sum():
            break
    return estimator, belief
