"""The default for one label: each worker's confusion matrix is pulled towards the crowd's."""

import numpy as np

from mlcore.crowd.estimators.base import (
    CROWD_STRENGTH,
    EVEN_STRENGTH,
    KNOWS,
    SKILL_STRENGTH,
    odds_shift,
    rake,
    voice,
)
from mlcore.crowd.estimators.dawid_skene import DawidSkene
from mlcore.crowd.prior import Prior
from mlcore.crowd.unclear import label_evidence, label_proba
from mlcore.crowd.votes import Floats, Params, Votes

HABIT_STRENGTH = 5.0
ROW_STRENGTH = 20.0
FIRST_UNCLEAR = 0.15
UNCLEAR_IF_SPLIT = 0.75
FLATTENING = 0.85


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
        """An item starts as unclear in proportion to the chance that two of its answers differ."""
        split = UNCLEAR_IF_SPLIT * (1 - (shares**2).sum(axis=1))
        usual = (checked @ split + CROWD_STRENGTH * FIRST_UNCLEAR) / (
            checked.sum() + CROWD_STRENGTH
        )
        unclear = (checked * split + (1 - checked) * usual)[:, None]
        return np.asfortranarray(np.concatenate([shares * (1 - unclear), unclear], axis=1))

    def learn_crowd(self, belief: Floats, checked: Floats) -> None:
        counts = self._counts(belief, checked)
        self._voice = voice(counts.sum(axis=(0, 1)))
        first = self._guess(KNOWS)
        unclear = first.mean(axis=0)
        crowd = counts @ self._voice + CROWD_STRENGTH * np.vstack([first, unclear])
        # One figure for all classes is learned sooner than a matrix, and steadies it.
        seen = crowd[:-1].sum(axis=1)
        lucky = seen @ self._frequency
        knows = np.clip((np.trace(crowd) - lucky) / (seen.sum() - lucky + 1e-9), 0.1, 0.999)
        self._crowd = crowd + EVEN_STRENGTH * np.vstack([self._guess(knows), unclear])

    def _smoothed(self, counts: Floats, lone: Floats | None) -> Floats:
        crowd = rake(self._crowd, None if lone is None else lone @ self._voice)
        crowd = crowd / crowd.sum(axis=1, keepdims=True)
        crowd[:-1] = np.minimum(crowd[:-1], np.diag(crowd))
        crowd /= crowd.sum(axis=1, keepdims=True)
        seen = counts.sum(axis=1)
        usual_hits, trials = np.diag(crowd) @ seen[:-1], seen[:-1].sum(axis=0)
        skill = np.exp(odds_shift(np.trace(counts), usual_hits, trials, SKILL_STRENGTH))
        expected = np.repeat(crowd[:, :, None], len(trials), axis=2)
        np.einsum("kkw->kw", expected[:-1])[:] *= skill
        expected /= expected.sum(axis=1, keepdims=True)
        said, usually_said = counts.sum(axis=0), np.einsum("klw,kw->lw", expected, seen)
        expected *= (said + HABIT_STRENGTH) / (usually_said + HABIT_STRENGTH)
        expected *= ROW_STRENGTH / expected.sum(axis=1, keepdims=True)
        return counts + expected

    def learn_prior(self, belief: Floats, weight: Floats) -> None:
        """Flatten the frequencies a little: people's guesses already favour the common labels."""
        frequency = Prior.learn("single", belief, weight).frequency ** FLATTENING
        self.prior = Prior.of("single", frequency / frequency.sum())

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
