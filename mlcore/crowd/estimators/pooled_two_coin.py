"""The default for many labels: each worker's rates are pulled towards the crowd's."""

import numpy as np

from mlcore.crowd.estimators.base import odds_shift, voice
from mlcore.crowd.estimators.two_coin import FIRST_FALSE_ALARMS, FIRST_HIT_RATE, TwoCoin
from mlcore.crowd.odds import logit, sigmoid
from mlcore.crowd.votes import Floats

CROWD_STRENGTH = 5.0
SKILL_STRENGTH = 8.0
CELL_STRENGTH = 20.0
SATURATION = 100.0


class PooledTwoCoin(TwoCoin):
    """The two-coin model under a hierarchical Beta prior, after Kim and Ghahramani (2012).

    Each of the two rates is estimated at four levels, every one the prior of the next: the whole
    crowd on all categories; the crowd on one category; that rate with one worker's overall shift
    in log-odds; that worker on that category. A level is (ticks + s x prior) / (seen + s).
    """

    def _rates(
        self, present: tuple[Floats, Floats], absent: tuple[Floats, Floats]
    ) -> tuple[Floats, Floats]:
        share = voice((present[1] + absent[1]).mean(axis=1), SATURATION)
        hit = _crowd_rate(*present, share, FIRST_HIT_RATE)
        false_alarm = _crowd_rate(*absent, share, FIRST_FALSE_ALARMS)
        # The crowd as a whole does better than chance, so "present" and "absent" cannot swap.
        false_alarm = np.minimum(false_alarm, 0.9 * hit)
        return _own_rate(*present, hit), _own_rate(*absent, false_alarm)


def _crowd_rate(ticks: Floats, seen: Floats, share: Floats, guess: float) -> Floats:
    ticks, seen = share @ ticks, share @ seen
    overall = (ticks.sum() + CROWD_STRENGTH * guess) / (seen.sum() + CROWD_STRENGTH)
    rate: Floats = (ticks + CROWD_STRENGTH * overall) / (seen + CROWD_STRENGTH)
    return rate


def _own_rate(ticks: Floats, seen: Floats, crowd: Floats) -> Floats:
    shift = odds_shift(ticks.sum(axis=1), seen @ crowd, seen.sum(axis=1), SKILL_STRENGTH)
    expected = sigmoid(logit(crowd) + shift[:, None])
    return (ticks + CELL_STRENGTH * expected) / (seen + CELL_STRENGTH)
