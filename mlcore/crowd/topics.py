"""Expertise per topic."""

from dataclasses import dataclass

import numpy as np

from mlcore.crowd.estimators.base import Estimator, odds_shift, share_right
from mlcore.crowd.odds import logit, sigmoid
from mlcore.crowd.votes import Floats, Ints, Votes, sum_by

STRENGTH = 20.0


@dataclass(frozen=True)
class Expertise:
    """How much better or worse each worker does on each topic than overall.

    After FaitCrowd (Ma and others, 2015), with the topics given. A worker's share of right
    decisions on a topic is pulled towards their share on all topics; the ratio of the two, in
    log-odds above chance, scales the evidence of their answers on that topic.
    """

    shift: Floats
    scale: Floats

    @classmethod
    def learn(cls, estimator: Estimator, topics: Ints) -> "Expertise":
        problem = estimator.problem
        belief = estimator.label_prior.posterior(estimator.evidence(problem.votes, problem.n_items))
        is_known = ~np.isnan(problem.known)
        belief = np.where(is_known, problem.known, belief)
        checked = np.maximum(np.clip(problem.answers - 1, 0, 1), is_known.mean(axis=1))
        votes = problem.votes[topics[problem.votes.item] >= 0]
        shape = (problem.n_workers, int(topics.max()) + 1)
        cell = votes.worker * shape[1] + topics[votes.item]
        weight = votes.weight * checked[votes.item]
        hits = sum_by(cell, weight * share_right(votes, belief), shape[0] * shape[1]).reshape(shape)
        trials = sum_by(cell, weight, shape[0] * shape[1]).reshape(shape)
        overall = ((hits.sum(axis=1) + 0.8) / (trials.sum(axis=1) + 1))[:, None]
        shift = odds_shift(hits, overall * trials, trials, STRENGTH)
        above_chance = np.maximum(logit(overall) + np.log(problem.options - 1), 0.5)
        return cls(shift, np.clip(1 + shift / above_chance, 0, 2).round(3))

    def skill(self, overall: Floats) -> Floats:
        return sigmoid(logit(overall)[:, None] + self.shift)

    def weigh(self, votes: Votes, topic_of_vote: Ints) -> Votes:
        scale = np.where(topic_of_vote >= 0, self.scale[votes.worker, topic_of_vote], 1.0)
        return votes.scaled(scale)

    def of(self, worker: int) -> dict[str, float]:
        scales = enumerate(self.scale[worker].tolist())
        return {str(topic): scale for topic, scale in scales if scale != 1}
