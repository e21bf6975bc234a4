"""Which side questions help the model, and which items it confuses (Cheng and Bernstein, 2015)."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlcore.crowd.scoring import Z
from mlcore.hybrids.subset import subset
from mlcore.hybrids.switching import decisions, rightness
from mlcore.model.choice import DEFAULT_MODEL, predict_with
from mlcore.model.examples import Examples, Floats

FEWEST_ITEMS = 20


class Gain(NamedTuple):
    items: int
    before: float  # accuracy without the features
    after: float
    helps: bool  # whether the 95 % interval of the fall in squared error lies above zero


def gain_from(
    examples: Examples, rows: NDArray[np.intp], columns: Sequence[int], given: Sequence[int] = ()
) -> Gain | None:
    """What these columns of the features add to the `given` ones, on labelled `rows`.

    Both models are cross-validated on the same folds, of the items that have such a feature.
    """
    if examples.features is None:
        return None
    features = examples.features
    rows = rows[np.isfinite(features[rows][:, columns]).any(axis=1)]
    if len(rows) < FEWEST_ITEMS:
        return None
    some, multi = subset(examples, rows), examples.multi

    def measure(used: list[int]) -> tuple[float, Floats]:
        chosen = features[rows][:, used] if used else None
        proba = predict_with(DEFAULT_MODEL, replace(some, features=chosen)).proba
        proba = np.where(np.isnan(proba), some.labels.mean(axis=0), proba)
        right = rightness(proba, decisions(some.labels, multi=multi), multi=multi)
        return float(right.mean()), np.square(proba - some.labels).sum(axis=1)

    (before, worse), (after, better) = measure([*given]), measure([*given, *columns])
    saved = worse - better
    return Gain(len(rows), before, after, bool(saved.mean() > Z * saved.std() / len(rows) ** 0.5))


def confused_pairs(proba: Floats, labels: NDArray[np.bool_], count: int) -> list[tuple[int, ...]]:
    """(category, an item that has it, one that has not), the worst confused first.

    The model is more inclined to give the category to the second, or nearly so. No item repeats.
    """
    found = []
    for category in range(proba.shape[1]):
        order = np.argsort(chance := proba[:, category], kind="stable")
        has, lacks = order[labels[order, category]], order[~labels[order, category]][::-1]
        for first, second in list(zip(has, lacks, strict=False))[:count]:
            found.append((chance[first] - chance[second], category, int(first), int(second)))
    pairs: list[tuple[int, ...]] = []
    used: set[int] = set()
    for margin, category, first, second in sorted(found):
        if margin < 0.5 and not used & {first, second}:
            pairs.append((category, first, second))
            used |= {first, second}
    return pairs[:count]
