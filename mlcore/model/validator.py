"""How likely it is that a label is wrong, given a prediction that did not see it.

A label is right, or with probability RATE it is a slip: another label in place of the right one.
Bayes's rule weighs the label as given against all those that it could be a slip of,

    odds(wrong) = RATE / (1 - RATE) * mean P(neighbour) / P(label)

With one category an item, every other category is a neighbour. With many, a slip is a tick too
many, a tick too few, or a tick in the wrong place. The model judges each category apart, so P is
corrected for how many categories these items usually have.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Table = NDArray[np.float64]

RATE = 0.1
# No prediction is trusted beyond this.
SUREST = 1e-3


def chance_wrong(proba: ArrayLike, labels: ArrayLike, *, multi: bool) -> Table:
    """One probability per item. `labels` are 0 or 1; a NaN on either side is left out."""
    proba, labels = np.asarray(proba, np.float64), np.asarray(labels, np.float64)
    judged = ~np.isnan(proba + labels)
    ticked, blank = judged & (labels == 1), judged & (labels == 0)
    proba = np.where(judged, SUREST + (1 - 2 * SUREST) * proba, 0)
    if multi:
        ratio = ratio_of_many(proba, ticked, blank)
    else:
        given = np.where(ticked.any(axis=1), (proba * ticked).sum(axis=1), np.inf)
        ratio = (proba * blank).sum(axis=1) / np.maximum(blank.sum(axis=1), 1) / given
    return np.asarray(RATE * ratio / (RATE * ratio + 1 - RATE))


def ratio_of_many(proba: Table, ticked: NDArray[np.bool_], blank: NDArray[np.bool_]) -> Table:
    odds, counts, blanks = proba / (1 - proba), ticked.sum(axis=1), blank.sum(axis=1)
    added = (odds * blank).sum(axis=1)
    removed = (ticked / np.where(ticked, odds, 1)).sum(axis=1)
    usual = count_factors(proba, counts)
    toggled = (added * usual[counts + 1] + removed * usual[counts - 1]) / usual[counts]
    moved = added * removed / np.maximum(counts * blanks, 1)
    return np.asarray((toggled / np.maximum(counts + blanks, 1) + moved) / 2)


def count_factors(proba: Table, counts: NDArray[np.int64]) -> Table:
    """For each number of categories, how many items have it over how many the model expects to."""
    expected = np.zeros((len(proba), counts.max(initial=0) + 2))
    expected[:, 0] = 1
    for chance in proba.T[:, :, None]:
        expected = expected * (1 - chance) + np.pad(expected, ((0, 0), (1, 0)))[:, :-1] * chance
    found = np.bincount(counts, minlength=expected.shape[1])
    return np.asarray((found + 1) / (expected.sum(axis=0) + 1))
