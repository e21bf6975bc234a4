"""A picture's year, guessed from the dated pictures that look most like it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcore.crowd.votes import Floats, Ints
from mlcore.crowd.years import DOTS, dots_of
from mlcore.model.classifier import fold_of

FEWEST, MOST = 10, 4000
# How fast a neighbour's vote falls with its distance. At 0, all dated pictures count alike.
SHARPNESS = (0, 5, 10, 20, 40, 80)
ANY_DATED = 0.1  # the share of the vote that goes to all of them, however unlike
BATCH = 1000


def guess_years(
    ids: Ints, pictures: NDArray[np.floating[Any]] | None, years: Floats, weights: Floats
) -> tuple[Floats, Ints]:
    """Each item's dots, with NaN where too few others are dated; and its fold, or -1.

    `years` is NaN where there is none. No item hears of a year from its own fold, and one without
    a picture gets the years of the collection as a whole.
    """
    fold, found = fold_of(ids), np.full((len(ids), len(DOTS)), np.nan)
    is_dated = ~np.isnan(years) & (weights > 0)
    if is_dated.sum() < FEWEST:
        return found, np.full(len(ids), -1)
    dated = np.random.default_rng(0).permutation(np.flatnonzero(is_dated))[:MOST]
    dated = dated[np.argsort(years[dated], kind="stable")]
    fold[~is_dated] = -1

    def vectors(rows: Ints) -> NDArray[np.float32]:
        table = np.zeros((len(rows), 1)) if pictures is None else pictures[rows]
        return np.nan_to_num(table.astype(np.float32))

    theirs = vectors(dated)
    rising, firsts = np.unique(np.rint(years[dated]).astype(np.intp), return_index=True)

    def guess(rows: Ints, sharpness: float) -> Ints:
        allowed = ((fold[rows, None] != fold[dated]) * weights[dated]).astype(np.float32)
        likeness = np.where(allowed > 0, vectors(rows) @ theirs.T, -1)
        votes = np.exp(sharpness * (likeness - likeness.max(axis=1, keepdims=True))) * allowed
        near, anyone = (np.add.reduceat(table, firsts, axis=1) for table in (votes, allowed))
        near, anyone = (table / (table.sum(axis=1)[:, None] + 1e-9) for table in (near, anyone))
        return dots_of(rising, (1 - ANY_DATED) * near.astype(float) + ANY_DATED * anyone + 1e-12)

    def loss(sharpness: float) -> float:
        """The quantile loss, which a guess lowers only by being both narrow and right."""
        rows = dated[:: 1 + len(dated) // BATCH]
        error = years[rows, None] - guess(rows, sharpness)
        return float(np.maximum(DOTS * error, (DOTS - 1) * error).mean())

    sharpness = min(SHARPNESS, key=loss)
    for rows in np.array_split(np.arange(len(ids)), 1 + len(ids) // BATCH):
        found[rows] = guess(rows, sharpness)
    return found, fold
