"""Spans of years, merged into a probability for each year. Runs in the request: NumPy only.

A distribution is stored as its *dots*: twenty years that each stand for a twentieth of it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlcore.crowd.estimators.gauge import Gauge
from mlcore.crowd.noise import Noise, Readings, batches
from mlcore.crowd.votes import Floats, Ints, Params, Votes

DOTS = (np.arange(20) + 0.5) / 20
# Until a campaign knows better: someone who gives this many years errs by about half as many.
USUAL_SPAN = 16
NEWCOMER = {"bias": 0.0, "variance": (USUAL_SPAN / 2) ** 2, "wild": 0.1}
# The error that everyone makes alike on one picture, as a share of one person's.
USUAL_SHARED, SHARED_STEPS = 0.5, 2.0 ** np.arange(-1.5, 3.1, 0.5)
# The share of a prior that is smeared over the decades around it.
SMEARS = (0.4, 0.15, 0.0)
MOST_CHECKED = 2000
# Where anyone may play, some guess wildly: so weighing starts this many standard errors ahead.
LEANING = 3


class Dating(NamedTuple):
    """What is believed of each item."""

    dots: Ints
    first: Ints
    last: Ints
    probability: Floats  # that the year lies from `first` to `last`


def stretch(first: ArrayLike, last: ArrayLike) -> Floats:
    """A wide span says less; but people know their own error only roughly, so not much less."""
    widths: Floats = np.subtract(last, first) + 3.0
    return widths / USUAL_SPAN


def dots_of(years: Ints, weights: Floats) -> Ints:
    """For each row of weights over these rising years."""
    return years[_reaching(weights.cumsum(axis=1) / weights.sum(axis=1, keepdims=True), DOTS)]


@dataclass(frozen=True)
class Timeline:
    """A campaign's years, and what has been learned about its crowd."""

    first: int
    last: int
    newcomer: Params = field(default_factory=NEWCOMER.copy)
    shared: float = USUAL_SHARED * USUAL_SPAN / 2
    smear: float = SMEARS[0]
    is_plain: bool = False

    @property
    def length(self) -> int:
        return self.last - self.first + 1

    def readings(self, answers: Sequence[tuple[int, int, Params | None, float]]) -> Readings:
        """One item's answers: each a first and last year, its author's reliability, a weight."""
        middles = [((first + last) / 2, who, weight) for first, last, who, weight in answers]
        found = Readings.of(middles, self.newcomer)
        if not self.is_plain:
            found.variance[:] *= stretch([a[0] for a in answers], [a[1] for a in answers])
        return found

    def date(self, readings: Readings, priors: Floats, bounds: Floats, level: float) -> Dating:
        """`priors` are dots, or NaN. No year outside an item's `bounds` gets any probability."""
        years = np.arange(self.first, self.last + 1)
        inside = (years >= bounds[:, :1]) & (years <= bounds[:, 1:])
        below = (self.chances(readings, priors) * inside + 1e-300).cumsum(axis=1)
        below /= below[:, -1:]
        found = _reaching(below, np.append(DOTS, [(1 - level) / 2, (1 + level) / 2]))
        first, last, rows = found[:, -2], found[:, -1], np.arange(len(found))
        held = below[rows, last] - below[rows, first - 1] * (first > 0)
        return Dating(years[found[:, :-2]], years[first], years[last], held)

    def date_all(self, readings: Readings, priors: Floats, bounds: Floats, level: float) -> Dating:
        parts = [
            self.date(readings.between(start, stop), priors[start:stop], bounds[start:stop], level)
            for start, stop in batches(readings.item, len(priors), self.length)
        ]
        return Dating(*map(np.concatenate, zip(*parts, strict=True)))

    def chances(self, readings: Readings, priors: Floats) -> Floats:
        """Of each year for each item, up to a factor."""
        years = np.arange(self.first, self.last + 1.0)
        noise = Noise(self.length, self.is_plain)
        heard = noise.likelihood(readings, np.tile(years, (len(priors), 1)))
        heard = heard @ _blur(self.length, self.shared) + 1e-12
        if len(rows := np.flatnonzero(~np.isnan(priors[:, 0]))):
            dots = (priors[rows] - self.first).clip(0, self.length - 1).astype(np.intp)
            heard[rows] *= _around(self.length, self.smear)[dots].sum(axis=1)
        return heard

    def learn(
        self, spans: Votes, *, n_workers: int, known: Floats, priors: Floats
    ) -> tuple["Timeline", Gauge]:
        """From answers whose values are (first, last), and known years with NaN elsewhere."""
        first, last = spans.value.T
        gauge = Gauge.best(
            Votes(spans.item, spans.worker, (first + last) / 2, spans.weight),
            leaning=LEANING,
            n_items=len(known),
            n_workers=n_workers,
            stretch=stretch(first, last),
            known=known,
            width=self.length,
            usual=NEWCOMER["variance"],
        )
        learned = replace(self, newcomer=gauge.worker(-1), is_plain=gauge.noise.is_plain)
        return learned._calibrated(gauge.readings, known, priors), gauge

    def _calibrated(self, readings: Readings, known: Floats, priors: Floats) -> "Timeline":
        """With the shared error, and the trust in priors, that make the known years likeliest."""
        is_usable = (known >= self.first) & (known <= self.last)
        items = np.intersect1d(readings.item, np.flatnonzero(is_usable))
        items = items[:: 1 + len(items) // MOST_CHECKED]
        rows = np.isin(readings.item, items)
        kept = Readings(
            np.searchsorted(items, readings.item[rows]), *(c[rows] for c in readings[1:])
        )
        right = np.arange(len(items)), np.rint(known[items]).astype(np.intp) - self.first

        usual = USUAL_SHARED * self.newcomer["variance"] ** 0.5

        def merit(timeline: Timeline) -> float:
            chances = timeline.chances(kept, priors[items])
            # A catalogue is sometimes wrong, and one such year must not widen every range.
            fit = np.log(chances[right] / chances.sum(axis=1) + 0.01 / self.length).sum()
            return float(fit - 2 * np.log(timeline.shared / usual) ** 2 + 5 * timeline.smear)

        best = max((replace(self, shared=float(usual * step)) for step in SHARED_STEPS), key=merit)
        return max((replace(best, smear=smear) for smear in SMEARS), key=merit)


def _reaching(below: Floats, levels: Floats) -> Ints:
    """The first column at which each row of cumulative shares reaches each level."""
    rows = np.arange(len(below))[:, None]
    found: Ints = np.searchsorted((below + rows).ravel(), levels + rows) - rows * below.shape[1]
    return found.clip(0, below.shape[1] - 1)


def _gaps(length: int) -> Ints:
    return np.abs(np.subtract.outer(np.arange(length), np.arange(length)))


@lru_cache(maxsize=4)
def _blur(length: int, deviation: float) -> Floats:
    kernel: Floats = np.exp(-0.5 * np.minimum((_gaps(length) / deviation) ** 2, 100))
    return kernel / kernel.sum(axis=0)


@lru_cache(maxsize=4)
def _around(length: int, smear: float) -> Floats:
    """What one dot of a prior stands for: its year, its decade, and now and then any year at all.

    Undated pictures need not be like the dated ones, so people can always outvote the model.
    """
    near, far = (np.exp(-_gaps(length) / r) * np.tanh(0.5 / r) for r in (0.5, 6))
    kernel: Floats = (0.9 - smear) * near + smear * far + 0.1 / length
    return kernel
