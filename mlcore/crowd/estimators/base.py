"""What expectation-maximisation asks of an estimator, and the shrinkage that they share."""

from abc import ABC, abstractmethod

import numpy as np

from mlcore.crowd.odds import logit
from mlcore.crowd.prior import Prior
from mlcore.crowd.votes import Floats, Params, Problem, Votes

KNOWS = 0.7
"""Before any evidence, how often a worker knows the answer rather than guesses."""
CROWD_STRENGTH = 5.0
"""How many answers that first guess is worth."""
EVEN_STRENGTH = 30.0
"""How many answers a label needs before the crowd may be better or worse at it than overall."""
SKILL_STRENGTH = 6.0
"""How many answers a worker needs before their own record counts as much as the crowd's."""
RAKINGS = 8
OWN_MARGINS_STRENGTH = 20.0


class Estimator(ABC):
    """Learns workers' reliability from beliefs, and turns answers into log-likelihoods.

    Beliefs and `prior` range over the estimator's hidden classes, which are the labels unless it
    adds one of its own.
    """

    rounds = 10
    """The most rounds of EM worth running."""
    skill: Floats

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.prior = Prior.flat(problem.kind, problem.n_labels)

    def first_belief(self, shares: Floats, checked: Floats) -> Floats:
        """Where EM starts, given each item's vote shares."""
        return shares

    def learn_crowd(self, belief: Floats, checked: Floats) -> None:  # noqa: B027
        """Learn what stays fixed during the rounds of EM, from beliefs at face value."""

    @abstractmethod
    def learn(self, belief: Floats, checked: Floats) -> None:
        """The M step. `checked` is how much each item may teach, from 0 to 1."""

    def learn_prior(self, belief: Floats, weight: Floats) -> None:
        self.prior = Prior.learn(self.problem.kind, belief, weight)

    @abstractmethod
    def log_likelihood(self, votes: Votes, n_items: int) -> Floats:
        """Summed over each item's answers, per hidden class; for many labels, the ratio."""

    def evidence(self, votes: Votes, n_items: int) -> Floats:
        """The log-likelihood per label."""
        return self.log_likelihood(votes, n_items)

    @property
    def label_prior(self) -> Prior:
        return self.prior

    @property
    def shared(self) -> Params:
        """Anything more that `Merger` needs."""
        return {}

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


def rake(table: Floats, lone: Floats | None) -> Floats:
    """Scale a table of [class, said, ...] counts to the margins it would have with `lone` added.

    The router asks again where it is unsure, so the answers that were checked are no fair sample:
    left as they are, one doubtful label would seem to be everybody's mistake, be checked still
    more, and collapse. Choosing by class or by label leaves the table's odds ratios true, and
    raking (Deming and Stephan, 1940) keeps those while it restores the margins.
    """
    if lone is None:
        return table
    whole = table + lone
    by_class, by_label = whole.sum(axis=1, keepdims=True), whole.sum(axis=0)
    for _ in range(RAKINGS):
        table = table * (by_label / table.sum(axis=0))
        table *= by_class / table.sum(axis=1, keepdims=True)
    return table


def own_margins(counts: Floats, lone: Floats | None) -> Floats | None:
    """Each worker's lone answers, faded where few were checked: there is then no bias to undo."""
    seen = counts.sum(axis=(0, 1))
    return None if lone is None else lone * (seen / (seen + OWN_MARGINS_STRENGTH))


def voice(trials: Floats) -> Floats:
    """Per-answer weights under which nobody speaks for the crowd with over a thousand answers."""
    return 1000 / (1000 + trials)


def share_right(votes: Votes, belief: Floats) -> Floats:
    """The expected share of right decisions in each answer."""
    if votes.value.ndim == 1:
        return belief[votes.item, votes.value]
    shown = votes.value >= 0
    missed = (np.abs(belief[votes.item] - votes.value) * shown).sum(axis=1)
    right: Floats = 1 - missed / np.maximum(shown.sum(axis=1), 1)
    return right
