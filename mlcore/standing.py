"""How good one volunteer is, from known answers and from other people. NumPy only.

An answer is a row of *traits* from 0 to 1, with NaN for what was not asked. A volunteer's
*informedness* (Youden's J) is the slope of what they say on what is true: 1 for someone who is
always right, and 0 for anyone who does not look, whether they guess or always say the same. Where
the truth hardly varies there is no slope to measure, and so no evidence against anyone.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Level = Literal["unknown", "doubt", "good", "proven", "failing"]

# The latest so many answers are each tested, so that a good past hides no bad present.
WINDOWS = (8, 12, 18, 27, 40, 60, 90, 135, 200)
# Standard errors under the bar that are no longer bad luck, and over it that prove someone.
FAILING_Z, PROVEN_Z = 2.5, 4.0
# Evidence is the sum of squares of the truth; a known answer on five categories adds about 1.
SOME_EVIDENCE, ENOUGH_EVIDENCE = 3.0, 6.0
NEWCOMER = 0.6
# The variance of one yes or no that is right seven times in ten.
NOISE = 0.21
MIN_PAIRS = 20


def balanced_accuracy(said: Floats, known: Floats, *, exclusive: bool) -> float:
    """The mean, over traits, of the mean of the shares right where it is present and absent.

    Traits that are never present or never absent count together as one, which can only lower the
    score: ticking nothing gets the absent ones right. Where exactly one trait applies, it is the
    mean of the shares right over the traits that occur.
    """
    right = (np.nan_to_num(said) > 0.5) == (known > 0.5)
    sides = np.array([known > 0.5, known <= 0.5])
    seen, hits = sides.sum(axis=1), (sides & right).sum(axis=1)
    both = seen[0] > 0 if exclusive else (seen > 0).all(axis=0)
    shares = hits[:, both] / np.maximum(seen[:, both], 1)
    scores = list(shares[0] if exclusive else shares.mean(axis=0))
    if not exclusive and seen[:, ~both].any():
        rest = hits[:, ~both].sum() / seen[:, ~both].sum()
        scores.append(min(rest, np.mean(scores or [1.0])))
    return float(np.mean(scores)) if scores else 0.0


def balanced_draw(known: Floats, count: int) -> list[int]:
    """Rows in which each trait is, as far as possible, as often present as absent.

    Every pick is the row that most lowers the variance of `balanced_accuracy`; of equals, the
    first. Any beginning of the list is therefore balanced too.
    """
    sides = np.hstack([known > 0.5, known <= 0.5]).astype(float)
    seen, picked = np.full(sides.shape[1], 0.25), list[int]()
    for _pick in range(min(count, len(known))):
        gain = sides @ (1 / seen - 1 / (seen + 1))
        gain[picked] = -1
        picked.append(int(gain.round(9).argmax()))
        seen += sides[picked[-1]]
    return picked


def information_gain(informedness: float) -> float:
    """Bits that one yes or no adds: H(1/2) - H(q), as in Quizz (Ipeirotis and Gabrilovich)."""
    right = (1 + min(max(informedness, 0.0), 0.999)) / 2
    return 1 + right * math.log2(right) + (1 - right) * math.log2(1 - right)


def mean_of(table: Floats, axis: int) -> Floats:
    """Like `nanmean`, but 0 where there is nothing to average."""
    asked = ~np.isnan(table)
    mean: Floats = np.where(asked, table, 0).sum(axis=axis) / np.maximum(asked.sum(axis=axis), 1)
    return mean


@dataclass(frozen=True)
class Crowd:
    """How far two people who see the same item go together."""

    correlation: Floats  # by trait
    disagreement: float

    @classmethod
    def of(cls, first: Floats, second: Floats) -> "Crowd":
        """From two people's answers to each of some questions."""
        if len(first) < MIN_PAIRS:
            return cls(np.zeros(first.shape[1]), 0.0)
        a, b = first - mean_of(first, 0), second - mean_of(second, 0)
        variance = np.maximum(mean_of((a * a + b * b) / 2, 0), 1e-9)
        # Less one standard error: chance alone must not look like something to agree on.
        correlation = mean_of(a * b, 0) / variance - len(first) ** -0.5
        return cls(correlation.clip(0, 1), float(mean_of(np.abs(first - second), 0).mean()))

    def truth(self, others: Floats, people: Floats) -> Floats:
        """The truth to expect, up to a constant, given the mean answer of so many people.

        Spearman and Brown's formula says how much of that mean one more person would repeat; and
        people who err at the rate e differ at the rate 2e(1 - e), and repeat 1 - 2e of the truth.
        """
        many = people[:, None] * self.correlation
        repeated = many / np.maximum(many + 1 - self.correlation, 1e-9)
        informedness = math.sqrt(max(1 - 2 * self.disagreement, 0.25))
        return repeated * (others - mean_of(others, 0)) / informedness


class Record(NamedTuple):
    """One volunteer's answers, the latest first."""

    said: Floats
    truth: Floats  # known, or expected from other people
    is_known: Bools
    straying: Floats  # how much more they differ from the others than people usually do


class Assessment(NamedTuple):
    level: Level
    informedness: float  # the best guess for their next answer
    measured: float  # over the answers that decided the level
    known: int  # how many of those had a known answer
    compared: int  # and how many were compared with other people


class _Slope(NamedTuple):
    value: float
    z: float  # standard errors over the bar
    evidence: float


def _slope(record: Record, rows: Bools, bar: float) -> _Slope:
    products, squares = [np.zeros(0)], [np.zeros(0)]
    for group in (rows & record.is_known, rows & ~record.is_known):
        if group.sum() > 1:
            said, truth = record.said[group], record.truth[group]
            truth = truth + 0 * said  # Only what was both asked and known.
            said = said + 0 * truth
            x, y = truth - mean_of(truth, 0), said - mean_of(said, 0)
            products.append(np.nansum(x * y, axis=1))
            squares.append(np.nansum(x * x, axis=1))
    xy, xx = np.concatenate(products), np.concatenate(squares)
    evidence = float(xx.sum())
    if evidence < 1e-6:
        return _Slope(0.0, 0.0, 0.0)
    # Mistakes on one item go together, so the variance is summed by answer and not by trait.
    gaps = xy - bar * xx
    variance = max(float(gaps @ gaps), NOISE * evidence)
    return _Slope(float(xy.sum()) / evidence, float(gaps.sum()) / math.sqrt(variance), evidence)


def _plain(record: Record, rows: Bools, bar: float) -> _Slope:
    """The plain share of traits right, which still tells where every known answer is the same."""
    right = 1 - 2 * mean_of(np.abs(record.said[rows] - record.truth[rows]), 1)
    if not len(right):
        return _Slope(0.0, 0.0, 0.0)
    gaps = right - bar
    variance = max(float(gaps @ gaps), 4 * NOISE * len(right) / record.said.shape[1])
    return _Slope(float(right.mean()), float(gaps.sum()) / math.sqrt(variance), len(right))


def _tests(record: Record, bar: float) -> Iterator[tuple[_Slope, Bools]]:
    order, known_order = np.arange(len(record.said)), record.is_known.cumsum() - 1
    for shorter, length in zip((0, *WINDOWS), WINDOWS, strict=False):
        if record.is_known.sum() > shorter:
            rows = record.is_known & (known_order < length)
            yield _slope(record, rows, bar), rows
            if (plain := _plain(record, rows, bar)).z < -1:
                yield plain._replace(evidence=SOME_EVIDENCE), rows
        rows = order < length
        # Other people can be wrong together. They count against someone only if that person
        # differs from them more than is usual, and the known answers do not speak for them.
        if (
            len(order) > shorter
            and record.straying[rows].sum() > 0
            and _slope(record, rows & record.is_known, bar).z < 1
        ):
            yield _slope(record, rows, bar), rows


def assess(record: Record, *, bar: float) -> Assessment:
    """Where a volunteer stands against `bar`, an informedness."""
    rows = np.ones(len(record.said), dtype=bool)
    overall = shown = _slope(record, rows, bar)
    # With less evidence, a slope is noise, and among so many tests some would fail by chance.
    under = [
        (test, chosen)
        for test, chosen in _tests(record, bar)
        if test.z < 0 and test.evidence >= SOME_EVIDENCE
    ]
    level: Level = "unknown"
    if under:
        shown, rows = min(under, key=lambda found: found[0].z)
        level = "failing" if shown.z < -FAILING_Z else "doubt"
    elif overall.z > (1 if overall.evidence >= ENOUGH_EVIDENCE else PROVEN_Z):
        level = "proven" if overall.z > PROVEN_Z and len(rows) >= WINDOWS[-3] else "good"
    elif record.is_known.sum() >= WINDOWS[1] and _plain(record, record.is_known, bar).z > 2:
        level, shown = "good", _plain(record, record.is_known, bar)
    weight = shown.evidence
    guess = (shown.value * weight + NEWCOMER * SOME_EVIDENCE) / (weight + SOME_EVIDENCE)
    known = int((rows & record.is_known).sum())
    return Assessment(level, min(guess, 0.95), shown.value, known, int(rows.sum()) - known)


def kappa(first: Floats, second: Floats) -> float | None:
    """Cohen's κ between two rounds, pooled over traits (de Vries et al., 2008)."""
    a, b = mean_of(first, 0), mean_of(second, 0)
    by_chance = float((a * (1 - b) + b * (1 - a)).sum())
    differing = float(mean_of(np.abs(first - second), 0).sum())
    return 1 - differing / by_chance if len(first) > 1 and by_chance > 0 else None
