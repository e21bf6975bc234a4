"""The default for one label: each worker's confusion matrix is pulled towards the crowd's."""

import numpy as np

from mlcore.crowd.estimators.base import CROWD_STRENGTH, SKILL_STRENGTH, odds_shift, rake, voice
from mlcore.crowd.estimators.dawid_skene import DawidSkene
from mlcore.crowd.prior import Prior
from mlcore.crowd.unclear import label_evidence, label_proba
from mlcore.crowd.votes import Floats, Params, Votes

HABIT_STRENGTH = 10.0
ROW_STRENGTH = 12.0
FIRST_UNCLEAR = 0.15


class PooledConfusion(DawidSkene):
    """Dawid-Skene with a Dirichlet prior from the crowd, and one more class for unclear items.

    As in Bayesian classifier combination (Kim and Ghahramani, 2012), a worker's row is

        P(w says l | k) = (N[w, k, l] + s x E[w, k, l]) / (sum_l N[w, k, l] + s).

    E is the crowd's matrix, tilted by two things that few answers suffice to learn: the worker's
    overall skill, on its diagonal, and their habit of saying l, on its columns. A newcomer is the
    crowd. The crowd's matrix is taken from vote shares and known answers and then held, with no
    label likelier under another class than under its own; so classes cannot drift or swap.

    People err together on hard items. Plain Dawid-Skene explains those by enlarging a rare class;
    here the extra class takes them, a cheap form of the subtypes of Li, Rubinstein and Cohn (2019).
    """

    def first_belief(self, shares: Floats, checked: Floats) -> Floats:
        """An item starts as unclear with the probability that two of its answers differ."""
        split = 1 - (shares**2).sum(axis=1)
        usual = (checked @ split + CROWD_STRENGTH * FIRST_UNCLEAR) / (
            checked.sum() + CROWD_STRENGTH
        )
        unclear = (checked * split + (1 - checked) * usual)[:, None]
        return np.asfortranarray(np.concatenate([shares * (1 - unclear), unclear], axis=1))

    def learn_crowd(self, belief: Floats, checked: Floats) -> None:
        super().learn_crowd(belief, checked)
        counts = self._counts(belief, checked)
        share = voice(counts.sum(axis=(0, 1)))
        lone = None if self._lone is None else self._lone @ share
        guess = np.vstack([self._first_guess, self._first_guess.mean(axis=0)])
        crowd = rake(counts @ share + CROWD_STRENGTH * guess, lone)
        crowd /= crowd.sum(axis=1, keepdims=True)
        crowd[:-1] = np.minimum(crowd[:-1], np.diag(crowd))
        self._crowd = crowd / crowd.sum(axis=1, keepdims=True)

    def _smoothed(self, counts: Floats) -> Floats:
        seen = counts.sum(axis=1)
        usual_hits, trials = np.diag(self._crowd) @ seen[:-1], seen[:-1].sum(axis=0)
        skill = np.exp(odds_shift(np.trace(counts), usual_hits, trials, SKILL_STRENGTH))
        expected = np.repeat(self._crowd[:, :, None], len(trials), axis=2)
        np.einsum("kkw->kw", expected[:-1])[:] *= skill
        expected /= expected.sum(axis=1, keepdims=True)
        said, usually_said = counts.sum(axis=0), np.einsum("klw,kw->lw", expected, seen)
        expected *= (said + HABIT_STRENGTH) / (usually_said + HABIT_STRENGTH)
        expected *= ROW_STRENGTH / expected.sum(axis=1, keepdims=True)
        return counts + expected

    def evidence(self, votes: Votes, n_items: int) -> Floats:
        return label_evidence(
            self.log_likelihood(votes, n_items),
            votes.tally(n_items, self.problem.n_labels)[0],
            self.prior.frequency,
            self.label_prior.frequency,
        )

    @property
    def label_prior(self) -> Prior:
        nothing = np.zeros_like(self.prior.frequency)
        return Prior.of("single", label_proba(nothing, nothing[:-1], self.prior.frequency))

    @property
    def shared(self) -> Params:
        return {"classes": self.prior.frequency.tolist()}
