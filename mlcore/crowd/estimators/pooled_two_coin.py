"""The default for many labels: each worker's rates are pulled towards the crowd's."""

import numpy as np

from mlcore.crowd.estimators.base import (
    EVEN_STRENGTH,
    KNOWS,
    SKILL_STRENGTH,
    odds_shift,
    rake,
    voice,
)
from mlcore.crowd.estimators.two_coin import TwoCoin
from mlcore.crowd.odds import logit, sigmoid
from mlcore.crowd.votes import Floats

CELL_STRENGTH = 20.0


class PooledTwoCoin(TwoCoin):
    """The two-coin model under a hierarchical Beta prior, after Kim and Ghahramani (2012).

    Each of the two rates is estimated at four levels, every one the prior of the next: the crowd
    on all categories; the crowd on one category; that, shifted in log-odds by one worker's record
    on all categories; that worker on that category. A level is (ticks + s x prior) / (seen + s).
    The crowd's rates come from vote shares and known answers and are then held, with hits above
    false alarms, so "present" and "absent" cannot swap. The prior over label sets is learned too.
    """

    def learn_crowd(self, belief: Floats, checked: Floats) -> None:
        counts = self._counts(belief, checked)
        self._voice = voice(counts.sum(axis=(0, 1)).mean(axis=1))
        counts = self._voice @ counts
        pooled = counts.sum(axis=2) + EVEN_STRENGTH * self._guess(KNOWS).mean(axis=2)
        knows = np.clip(np.trace(pooled / pooled.sum(axis=1, keepdims=True)) - 1, 0.1, 0.99)
        self._crowd = counts + EVEN_STRENGTH * self._guess(knows)

    def _smoothed(self, counts: Floats, lone: Floats | None) -> Floats:
        table = rake(self._crowd, None if lone is None else self._voice @ lone)
        false_alarm, hit = table[:, 1] / table.sum(axis=1)
        crowd = np.array([np.minimum(false_alarm, 0.9 * hit), hit])[:, None]
        ticks, seen = counts[:, 1].sum(axis=2), counts.sum(axis=1)
        shift = odds_shift(ticks, (seen * crowd).sum(axis=2), seen.sum(axis=2), SKILL_STRENGTH)
        expected = np.clip(sigmoid(logit(crowd) + shift[:, :, None]), 1e-6, 1 - 1e-6)
        return counts + CELL_STRENGTH * np.stack([1 - expected, expected], axis=1)

    def learn_prior(self, belief: Floats, weight: Floats) -> None:
        super().learn_prior(belief, weight)
        self.prior = self.prior.with_sets(belief, weight * self._shown.all(axis=1))
