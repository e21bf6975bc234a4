"""The simulated volunteers of `rapid.py`, and what counts as success. Fixed before the estimator.

From Krishna et al., "Embracing Error to Enable Rapid Crowdsourcing" (2016): a tap comes 378 ms
after its picture, with a deviation of 92 ms; a self-paced answer takes 1.7 s; and the majority of
three such answers has a precision of 97 %. All else is assumed, and made no kinder to streams.
"""

from dataclasses import dataclass

import numpy as np

SEEDS = range(5)
ITEMS, KNOWN, PEOPLE = 1500, 30, 20
PREVALENCE = 0.1

# Success, on the mean over the seeds. Viewing time includes known pictures and each stream's end.
SELF_PACED_VOTES, SELF_PACED_SECONDS = 3, 1.7
TIME_SHARE, RECALL = 1 / 3, 0.8

# The false rate is the one that gives three votes the paper's precision at this prevalence.
SELF_PACED_HIT, SELF_PACED_FALSE = 0.9, 0.034
# The paper cites 75 % for a single target at 125 ms. A slower stream is given no more.
STREAM_HIT, STREAM_FALSE = 0.75, 0.04
# How much people differ: in the log-odds of both rates, and in their usual delay.
RATE_SPREAD, DELAY_SPREAD_MS = 0.4, 60
DELAY_MS, DEVIATION_MS = 378, 92
LAPSES, LAPSE_MS = 0.05, 300  # Some taps come later still, by an exponential time of this mean.
STRAY_TAPS_PER_SECOND = 0.05
FINGER_MS = 150  # No tap follows another sooner.

# Reported beside the main case, and no part of the target.
VARIANTS = {
    "rare": {"prevalence": 0.03},
    "common": {"prevalence": 0.3},
    "slow_hands": {"delay_ms": 560},
    "a_fifth_tap_blindly": {"blind": 0.2},
    "look_alikes": {"look_alikes": 0.03},
}
LOOK_ALIKE_FALSE = 0.4  # Everyone is taken in by these this often, at any pace.


@dataclass(frozen=True)
class World:
    prevalence: float = PREVALENCE
    delay_ms: float = DELAY_MS
    blind: float = 0.0  # The share of people who tap once a second, or toss a coin.
    look_alikes: float = 0.0  # The share of the other pictures that resemble the target.

    def pictures(self, rng, count):
        """Which are targets, and which merely look like one."""
        is_target = rng.random(count) < self.prevalence
        return is_target, ~is_target & (rng.random(count) < self.look_alikes)

    def people(self, rng):
        return [
            Person(
                *rng.normal(0, RATE_SPREAD, 2),
                delay_ms=rng.normal(self.delay_ms, DELAY_SPREAD_MS),
                is_blind=number < self.blind * PEOPLE,
            )
            for number in range(PEOPLE)
        ]


def shifted(rate, by):
    return 1 / (1 + (1 - rate) / rate * np.exp(-by))


@dataclass(frozen=True)
class Person:
    keenness: float
    rashness: float
    delay_ms: float
    is_blind: bool = False

    def notices(self, rng, is_target, is_alike, hit, false):
        other = np.where(is_alike, LOOK_ALIKE_FALSE, shifted(false, self.rashness))
        return rng.random(len(is_target)) < np.where(is_target, shifted(hit, self.keenness), other)

    def votes(self, rng, is_target, is_alike):
        if self.is_blind:
            return rng.random(len(is_target)) < 0.5
        return self.notices(rng, is_target, is_alike, SELF_PACED_HIT, SELF_PACED_FALSE)

    def taps(self, rng, is_target, is_alike, onsets, until):
        """The times of their taps, in ms."""
        noticed = self.notices(rng, is_target, is_alike, STREAM_HIT, STREAM_FALSE)
        seen = onsets[noticed & (not self.is_blind)]
        late = rng.exponential(LAPSE_MS, len(seen)) * (rng.random(len(seen)) < LAPSES)
        meant = seen + rng.normal(self.delay_ms, DEVIATION_MS, len(seen)) + late
        strays = rng.poisson((1 if self.is_blind else STRAY_TAPS_PER_SECOND) * until / 1000)
        made = []
        for at in sorted([*meant, *rng.uniform(0, until, strays)]):
            if 0 <= at <= until and (not made or at - made[-1] >= FINGER_MS):
                made.append(at)
        return np.array(made)
