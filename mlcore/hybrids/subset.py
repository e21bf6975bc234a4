"""Some of the examples, for comparisons that need only the labelled ones."""

from dataclasses import fields, replace

import numpy as np
from numpy.typing import NDArray

from mlcore.model.examples import Examples, Texts

MOST_COMPARED = 2000


def best_labelled(examples: Examples) -> NDArray[np.intp]:
    """Rows whose every category has been judged, the surest first if there are too many."""
    rows = np.flatnonzero((examples.weights > 0) & ~np.isnan(examples.labels).any(axis=1))
    return np.sort(rows[np.argsort(-examples.weights[rows], kind="stable")][:MOST_COMPARED])


def subset(examples: Examples, rows: NDArray[np.intp]) -> Examples:
    parts = (getattr(examples.texts, part.name) for part in fields(Texts))
    return Examples(
        ids=examples.ids[rows],
        pictures=None if examples.pictures is None else examples.pictures[rows],
        texts=Texts(*([part[row] for row in rows] if len(part) else () for part in parts)),
        categories=examples.categories,
        category_vectors=examples.category_vectors,
        labels=examples.labels[rows],
        weights=examples.weights[rows],
        multi=examples.multi,
        features=None if examples.features is None else examples.features[rows],
    )


def without_text(examples: Examples) -> Examples:
    return replace(examples, texts=Texts([""] * len(examples.texts)))
