"""Confidence switching (Shabani, 2023, section 6.2.4.3): which items a committee decides alone.

`votes` are probabilities, members by items by categories, with NaN where a member has no opinion.
The best member comes first.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlcore.crowd.scoring import wilson

Array = NDArray[Any]
MEMBERS = 3
THRESHOLDS = (*np.arange(0.3, 0.995, 0.01).round(2).tolist(), 0.995, 0.999, 1.0)
STEPS = 10


class Switch(NamedTuple):
    """At least `v` members must be surer than `t`, and at least `a` must give the same answer."""

    t: float = 0.72
    v: int = 2
    a: int = 2


class Point(NamedTuple):
    t: float
    sent: float  # the share of items that goes to people
    accuracy: float  # of all items, whoever decided them
    low: float
    high: float
    committee_accuracy: float | None  # of those that it kept


def decisions(proba: Array, *, multi: bool) -> Array:
    return proba > 0.5 if multi else np.arange(proba.shape[-1]) == proba.argmax(axis=-1)[..., None]


def rightness(proba: Array, truth: Array, *, multi: bool) -> Array:
    """For each item, 1 if every category is right, and else 0, as where there is no opinion.

    Not the share of right decisions: among ten categories, no to everything would score 0.85.
    """
    right = decisions(proba, multi=multi) == (truth > 0.5)
    return 1.0 * (right.all(axis=-1) & ~np.isnan(proba[..., 0]))


def rule(votes: Array, switch: Switch, *, multi: bool) -> Array:
    """The committee's belief about each item, or a row of NaN where people have to decide.

    Its answer is the one that most of the sure members give; with a tie it has none. With many
    categories, a member is as sure as its least sure decision.

    Beyond the thesis, the best member is never overruled: two weaker models that read the same
    words make the same mistakes, and would outvote it just where it is right.
    """
    sureness = 0.5 + np.abs(votes - 0.5).min(axis=-1) if multi else votes.max(axis=-1)
    sure, said = sureness > switch.t, decisions(votes, multi=multi)
    same = (said[:, None] == said[None]).all(axis=-1) & ~np.isnan(sureness)
    backers = (same & sure).sum(axis=1) * sure
    side = same[backers.argmax(axis=0), :, np.arange(votes.shape[1])].T
    kept = (sure.sum(axis=0) >= switch.v) & (side.sum(axis=0) >= switch.a)
    kept &= (backers * ~side).max(axis=0) < backers.max(axis=0)
    kept &= side[0] | np.isnan(sureness[0])
    total = np.where(side[..., None], votes, 0).sum(axis=0)
    return np.where(kept[:, None], total / np.maximum(side.sum(axis=0), 1)[:, None], np.nan)


class Trial(NamedTuple):
    """What a switch is measured on."""

    known: Array  # votes on items with a known answer, by members that did not train on them
    truth: Array
    crowd: Array  # how right each of those items comes out if it goes to people
    waiting: Array  # votes on the other items, or on a sample of them
    multi: bool

    def share_sent(self, switch: Switch) -> float:
        votes = self.waiting if self.waiting.shape[1] else self.known
        return float(np.isnan(rule(votes, switch, multi=self.multi)[:, 0]).mean())

    def point(self, switch: Switch) -> Point:
        ruling = rule(self.known, switch, multi=self.multi)
        kept, right = ~np.isnan(ruling[:, 0]), rightness(ruling, self.truth, multi=self.multi)
        found = wilson(float(np.where(kept, right, self.crowd).sum()), len(right))
        if found is None:
            raise ValueError("there is no known answer to measure on")
        alone = float(right[kept].mean()) if kept.any() else None
        return Point(switch.t, self.share_sent(switch), found.value, found.low, found.high, alone)

    def curve(self, v: int, a: int, thresholds: Iterable[float] = THRESHOLDS) -> list[Point]:
        """About one point for each tenth of the items sent, the fewest first."""
        sent = {t: self.share_sent(Switch(t, v, a)) for t in thresholds}
        nearest = {
            min(sent, key=lambda t: (abs(sent[t] - step / STEPS), -t)) for step in range(STEPS + 1)
        }
        return [self.point(Switch(t, v, a)) for t in sorted(nearest)]
