"""Numbers: a bias, a spread and a share of wild guesses per worker."""

from typing import Any

import numpy as np

from mlcore.crowd.noise import TAILS, Noise, Readings, medians
from mlcore.crowd.votes import Floats, Params, Votes, position_in_group, sum_by

ROUNDS = 20
# What the crowd's figures count for, in answers, beside a worker's own.
BIAS_STRENGTH, NOISE_STRENGTH, WILD_STRENGTH = 4.0, 4.0, 4.0
# And what the first guesses count for beside the crowd's.
USUAL_WILD, USUAL_STRENGTH = 0.1, 10.0
MOST_HELD_OUT = 200_000
# The number of answers at which a caller's leaning to one way of merging has lost half its force.
LEANING_FADES = 1000


class Gauge:
    """Worker w answers x + b[w] + an error of scale v[w], or guesses wildly at the rate r[w].

    It is the model of Raykar and others (2010, section 8), with the heavy tails of `Noise`. Each
    answer is measured against the known value, or else against the item's other answers, so that
    nobody confirms themselves; and each worker's figures are pulled towards the crowd's. Only
    known values can show the bias that the whole crowd shares.

    `stretch` multiplies each answer's variance: by how vague its author said that it was.
    `usual` is the variance to expect while there are few answers. With `is_plain`, every worker
    is the average one, and answers merge into their mean.
    """

    def __init__(
        self,
        votes: Votes,
        *,
        n_items: int,
        n_workers: int,
        is_plain: bool = False,
        stretch: Floats | None = None,
        known: Floats | None = None,
        width: float | None = None,
        usual: float | None = None,
    ) -> None:
        order = np.argsort(votes.item, kind="stable")
        self.votes, self.n_items, self.size = votes[order], n_items, n_workers + 1
        self.stretch = np.ones(len(votes)) if stretch is None or is_plain else stretch[order]
        self.truth = np.full(len(votes), np.nan) if known is None else known[self.votes.item]
        self.is_known = ~np.isnan(self.truth)
        value = self.votes.value if len(votes) else np.zeros(1)
        self.mean, self.spread = float(value.mean()), float(value.var()) or 1.0
        self.noise = Noise(width or (12 * self.spread) ** 0.5, is_plain)
        self._learn(usual)
        self.skill: Floats = (
            (1 - self.wild) * self.variance[-1] / (self.variance[-1] + self.variance)
        )[:-1]

    @classmethod
    def best(cls, votes: Votes, *, leaning: float, **options: Any) -> "Gauge":
        """Weighing or the plain mean, by `advantage`. Weighing starts `leaning` ahead."""
        weighing = cls(votes, **options)
        if weighing.advantage() + leaning / (1 + len(votes) / LEANING_FADES) > 0:
            return weighing
        return cls(votes, is_plain=True, **options)

    def _learn(self, usual: float | None) -> None:
        votes, who, is_plain = self.votes, self.votes.worker, self.noise.is_plain
        gap = votes.value - medians(votes.item, votes.value, self.n_items)[votes.item]
        # An answer that nothing can be compared with says nothing about its author.
        has_company = np.bincount(votes.item)[votes.item] > 1
        weight = votes.weight * (has_company | self.is_known)
        seen = np.abs(gap[has_company]).mean() ** 2 if has_company.any() else self.spread
        usual = crowd = usual or max(seen, 1e-4 * self.spread)
        self.bias, self.variance = np.zeros(self.size), np.full(self.size, crowd)
        self.wild, shared = np.full(self.size, 0.0 if is_plain else USUAL_WILD), 0.0
        trust = np.ones(len(votes)) if is_plain else 1 / (1 + gap**2 / (TAILS * crowd))
        for _ in range(ROUNDS):
            variance = self.variance[who] * self.stretch
            expected, doubt = self._others(votes.weight * trust / variance, shared)
            gap, total = votes.value - self.bias[who] - expected, variance + doubt
            telling, honest, pull = variance / total, 1.0, np.ones(len(votes))
            if not is_plain:
                honest = (1 - self.wild[who]) * self.noise.honest(gap, total)
                honest = honest / (honest + self.wild[who] / self.noise.width)
                pull = (TAILS + 1) / (TAILS + gap**2 / total)
                trust = (trust + honest * pull) / 2

            precision = weight * honest * pull / total
            shared += (precision @ (gap * self.is_known) - shared / crowd) / (
                precision @ self.is_known + 1 / crowd
            )
            trials, errors = weight * honest * telling**2, (pull * gap**2 - doubt) / self.stretch
            crowd = (trials @ errors + USUAL_STRENGTH * usual) / (trials.sum() + USUAL_STRENGTH)
            crowd = max(crowd, 0.01 * usual)
            guesses = weight * telling
            wild = (guesses * (1 - honest)).sum() + USUAL_STRENGTH * USUAL_WILD
            wild = 0.0 if is_plain else wild / (guesses.sum() + USUAL_STRENGTH)
            lean = gap + self.bias[who]
            own = float(not is_plain)
            self.bias, bias = self._pooled(lean, own * precision, shared, BIAS_STRENGTH / crowd)
            self.variance, variance = self._pooled(errors, own * trials, crowd, NOISE_STRENGTH)
            self.wild, wilds = self._pooled(1 - honest, own * guesses, wild, WILD_STRENGTH)
            self.variance = self.variance.clip(0.05 * crowd)
        variance = variance.clip(0.05 * crowd) * self.stretch
        self.readings = Readings(votes.item, votes.value - bias, variance, wilds, votes.weight)

    def _others(self, precision: Floats, shared: float) -> tuple[Floats, Floats]:
        """What each answer should have been, going by all but itself, and the variance of that."""
        item, value = self.votes.item, self.votes.value - self.bias[self.votes.worker]
        rest, weighted = (
            sum_by(item, part, self.n_items)[item] - part for part in (precision, precision * value)
        )
        doubt = 1 / (rest.clip(0) + 1 / self.spread)
        expected = (weighted + (self.mean - shared) / self.spread) * doubt
        return np.where(self.is_known, self.truth, expected), doubt * ~self.is_known

    def _pooled(
        self, seen: Floats | float, weight: Floats, crowd: float, strength: float
    ) -> tuple[Floats, Floats]:
        """A mean for each worker; and for each answer its author's, blind to its known value."""
        who, hidden = self.votes.worker, weight * self.is_known
        total = sum_by(who, weight * seen, self.size) + strength * crowd
        count = sum_by(who, weight, self.size) + strength
        return total / count, (total[who] - hidden * seen) / (count[who] - hidden)

    def advantage(self) -> float:
        """By how many standard errors it foretells a held-out answer better than the mean does.

        Where far-off answers are not noise but a minority that sees more, weighing people by how
        typical they are does harm, and this is what shows it.
        """
        readings, counts = self.readings, np.bincount(self.votes.item, minlength=self.n_items)
        held = np.random.default_rng(0).permutation(np.flatnonzero(counts[readings.item] > 2))
        held = held[counts[readings.item[held]].cumsum() <= MOST_HELD_OUT]
        if len(held) < USUAL_STRENGTH:
            return 0.0
        item = readings.item[held]
        panel = np.repeat(np.arange(len(held)), counts[item])
        rows = np.searchsorted(readings.item, item)[panel] + position_in_group(panel)
        panel, rows = panel[rows != held[panel]], rows[rows != held[panel]]
        rest = Readings(panel, *(column[rows] for column in readings[1:]))
        precision, weighted, *_ = self.noise.evidence(rest, len(held)).T
        mean = sum_by(panel, self.votes.value[rows], len(held)) / (counts[item] - 1)
        said = self.votes.value[held]
        careful = np.divide(weighted, precision, out=mean.copy(), where=precision > 0)
        careful += self.bias[-1]
        gain = sum_by(item, (said - mean) ** 2 - (said - careful) ** 2, self.n_items)
        return float(gain.sum() / (np.linalg.norm(gain) or 1.0))

    def worker(self, index: int) -> Params:
        figures = {"bias": self.bias, "variance": self.variance, "wild": self.wild}
        return {name: float(column[index]) for name, column in figures.items()}
