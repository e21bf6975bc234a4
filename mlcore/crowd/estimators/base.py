"""What expectation-maximisation asks of an estimator, and the shrinkage that they share."""

from abc import ABC, abstractmethod

import numpy as np

from mlcore.crowd.odds import logit
from mlcore.crowd.votes import Floats, Params, Problem, Votes


class Estimator(ABC):
    """Learns workers' reliability from beliefs, and turns answers into log-likelihoods."""

    rounds = 30
    """The most rounds of EM worth running."""
    learns_prior = True
    """Whether the labels' frequencies take part in the result."""
    skill: Floats

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    @abstractmethod
    def learn(self, belief: Floats, checked: Floats) -> None:
        """The M step. `checked` is how much each item may teach, from 0 to 1."""

    @abstractmethod
    def evidence(self, votes: Votes, n_items: int) -> Floats:
        """Each item's summed log-likelihood per label (single) or log-likelihood ratio (multi)."""

    @abstractmethod
    def worker(self, index: int) -> Params:
        """What `Merger` needs to weigh this worker's answers. Index -1 is a newcomer."""


def odds_shift(hits: Floats, expected: Floats, trials: Floats, strength: float) -> Floats:
    """How far each worker's log-odds of a hit lie from the crowd's on the same trials.

    The worker is credited with `strength` further trials at the crowd's rate, so that a short
    record moves them little.
    """
    rate = np.clip((expected + 1e-6) / (trials + 2e-6), 1e-4, 1 - 1e-4)
    return logit((hits + strength * rate) / (trials + strength)) - logit(rate)


def voice(trials: Floats, saturation: float) -> Floats:
    """Per-answer weights under which no worker counts for more than `saturation` answers."""
    return saturation / (saturation + trials)
