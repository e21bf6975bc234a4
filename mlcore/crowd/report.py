"""The agreement report, after Salminen and others (2021), The problem of majority voting."""

from dataclasses import dataclass

import numpy as np

from mlcore.crowd.coefficients import Coefficients, interval, nominal
from mlcore.crowd.votes import Kind, Votes, position_in_group, sum_by

MOST_RATERS = 10
MOST_CONFUSIONS = 10


@dataclass(frozen=True)
class ByRaters:
    """Agreement had only `raters` people, drawn at random, seen each item that has so many."""

    raters: int
    coefficients: Coefficients
    ties: float
    """The share of those items on which the vote ties."""


@dataclass(frozen=True)
class Confusion:
    """Two categories, and how many pairs of answers chose one in place of the other."""

    first: int
    second: int
    pairs: int
    share: float
    """Of all such pairs, over all categories."""


@dataclass(frozen=True)
class Agreement:
    """With many labels, `overall` pools every yes-or-no decision. Weights play no part."""

    n_answers: int
    n_workers: int
    overall: Coefficients
    categories: list[Coefficients]
    """Each category against the rest."""
    by_raters: list[ByRaters]
    ties: int
    """Items whose vote ties; with many labels, on any category."""
    confusions: list[Confusion]


def agreement(votes: Votes, kind: Kind, n_labels: int) -> Agreement:
    """How far people agree: overall, per category and by number of raters."""
    votes = Votes(votes.item, votes.worker, votes.value).typed(kind, n_labels)
    votes = votes[np.random.default_rng(0).permutation(len(votes))]
    turn, raters = position_in_group(votes.item), np.bincount(votes.item)[votes.item]
    by_raters = []
    for size in range(2, min(int(raters.max(initial=0)), MOST_RATERS) + 1):
        panel = votes[(turn < size) & (raters >= size)]
        found = _overall(panel, kind, n_labels)
        by_raters.append(ByRaters(size, found, _ties(panel, kind, n_labels) / found.n_items))
    return Agreement(
        n_answers=len(votes),
        n_workers=len(np.unique(votes.worker)),
        overall=_overall(votes, kind, n_labels),
        categories=[_category(votes, kind, label) for label in range(n_labels) if kind != "number"],
        by_raters=by_raters,
        ties=_ties(votes, kind, n_labels),
        confusions=[] if kind == "number" else _confusions(votes, kind, n_labels),
    )


def _overall(votes: Votes, kind: Kind, n_labels: int) -> Coefficients:
    if kind == "number":
        return interval(votes.item, votes.value)
    if kind == "single":
        return nominal(votes.item, votes.worker, votes.value[:, None], n_labels)
    return nominal(votes.item, votes.worker, votes.value, 2)


def _category(votes: Votes, kind: Kind, label: int) -> Coefficients:
    tick = (votes.value == label if kind == "single" else votes.value[:, label]).astype(np.int8)
    return nominal(votes.item, votes.worker, tick[:, None], 2)


def _ties(votes: Votes, kind: Kind, n_labels: int) -> int:
    if kind == "number":
        return 0
    chosen, seen = votes.tally(int(votes.item.max(initial=-1)) + 1, n_labels)
    if kind == "multi":
        return int(((2 * chosen == seen) & (seen > 0)).any(axis=1).sum())
    top = (chosen == chosen.max(axis=1, keepdims=True)) & (chosen > 0)
    return int((top.sum(axis=1) > 1).sum())


def _confusions(votes: Votes, kind: Kind, n_labels: int) -> list[Confusion]:
    n_items = int(votes.item.max(initial=-1)) + 1
    if kind == "single":
        chosen, _ = votes.tally(n_items, n_labels)
        pairs = chosen.T @ chosen
    else:
        pairs = np.zeros((n_labels, n_labels))
        for first in range(n_labels):
            ticked, blank = votes[votes.value[:, first] == 1], votes[votes.value[:, first] == 0]
            only_first = sum_by(ticked.item, ticked.value == 0, n_items)
            pairs[first] = (only_first * sum_by(blank.item, blank.value == 1, n_items)).sum(axis=0)
    pairs = np.triu(pairs, 1)
    top = np.argsort(-pairs, axis=None, kind="stable")[:MOST_CONFUSIONS].tolist()
    cells = (divmod(cell, n_labels) for cell in top)
    total = float(pairs.sum())
    return [
        Confusion(a, b, int(pairs[a, b]), int(pairs[a, b]) / total) for a, b in cells if pairs[a, b]
    ]
