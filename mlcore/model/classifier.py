"""One classifier over an item's picture, title and description, useful from no label upwards."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from threadpoolctl import threadpool_limits

from mlcore.model.examples import Examples, Predictions
from mlcore.model.regression import Floats, Input, fit, probabilities
from mlcore.model.words import read_words
from mlcore.model.zero_shot import base_log_odds, embed_categories, keyword_scores, picture_scores

__all__ = ["FOLDS", "Predictions", "classify", "embed_categories", "fold_of", "predict"]

FOLDS = 5
PICTURE_SPREAD = 3.5
WORD_SPREAD = 2.5


def classify(examples: Examples) -> Predictions:
    return predict(
        examples.pictures,
        examples.texts.joined("TDEC"),
        examples.categories,
        examples.category_vectors,
        examples.labels,
        examples.weights,
        examples.multi,
        examples.ids,
        features=examples.features,
    )


# The solver takes many small steps, and on a busy machine BLAS threads spend them waiting for
# each other.
@threadpool_limits.wrap(limits=1, user_api="blas")
def predict(
    pictures: NDArray[np.floating[Any]] | None,
    texts: Sequence[str],
    categories: Sequence[str],
    category_vectors: NDArray[np.floating[Any]] | None,
    labels: ArrayLike,
    weights: ArrayLike,
    multi: bool,
    ids: ArrayLike,
    *,
    features: NDArray[np.floating[Any]] | None = None,
) -> Predictions:
    """Learn from the labelled items, and predict every item.

    `pictures` has a unit vector per item, NaN where there is none. `categories` are written
    "name: description", and `category_vectors` come from `embed_categories`. `labels` are soft,
    0 to 1, with NaN in each cell that nobody has judged. A weight of 1 is one certain label.

    One model is fitted per fold. A labelled item is predicted by the one model that did not
    train on it, so its own label has no effect on its prediction; the others get the mean.
    """
    labels = np.asarray(labels, dtype=np.float32)
    weights = np.asarray(weights, dtype=np.float32)
    folds = fold_of(ids)
    check_arguments(pictures, texts, categories, category_vectors, labels, weights, folds)
    if labels.size == 0:
        return Predictions(labels, np.full(len(texts), -1), np.zeros(len(texts), np.float32))

    words = read_words(texts)
    keywords = keyword_scores(words, categories)
    inputs = [Input(keywords, words.usage, WORD_SPREAD, words.spelling)]
    has_input, has_guess = words.present, keywords.any(axis=1)
    if pictures is not None:
        has_picture = np.isfinite(pictures).all(axis=1)
        inputs.append(picture_input(pictures, has_picture, category_vectors, len(categories)))
        has_input = has_input | has_picture
        if category_vectors is not None:
            has_guess = has_guess | has_picture
    if features is not None:
        inputs.append(feature_input(features, len(categories)))
        has_input = has_input | np.isfinite(features).any(axis=1)

    judged = ~np.isnan(labels) if multi else labels > 0
    trained = judged.any(axis=1) & (weights > 0) & has_input
    folds = np.where(trained, folds, -1)
    base = base_log_odds(len(categories), multi=multi)

    proba = np.empty((FOLDS, *labels.shape), dtype=np.float32)
    conflict = np.empty((FOLDS, len(labels)), dtype=np.float32)
    informed = has_guess.copy()
    for fold in range(FOLDS):
        rows = trained & (folds != fold)
        training = [source.rows(rows) for source in inputs]
        model = fit(training, labels[rows], weights[rows], base=base, multi=multi)
        start, evidence = base + model.intercept, model.evidence(inputs)
        proba[fold] = probabilities(start + sum(evidence), multi=multi)
        conflict[fold] = conflict_between(evidence, start, multi=multi)
        informed |= has_input & rows.any() & ~rows

    own = (folds, np.arange(len(labels)))
    result = np.where(trained[:, None], proba[own], proba.mean(axis=0))
    # A labelled item has only one honest model, so there are no folds to compare.
    among_folds = np.maximum(conflict.mean(axis=0), np.ptp(proba, axis=0).max(axis=1))
    disagreement = np.where(trained, conflict[own], among_folds)
    result[~informed] = np.nan
    disagreement[~informed] = 0
    return Predictions(result, folds, disagreement)


def fold_of(ids: ArrayLike) -> NDArray[np.int64]:
    """An item's fold, for good. Hashed, so that every fifth identifier is not one fold."""
    golden_ratio = np.uint64(0x9E3779B97F4A7C15)
    position = (np.asarray(ids).astype(np.uint64) * golden_ratio) >> np.uint64(32)
    return ((position * np.uint64(FOLDS)) >> np.uint64(32)).astype(np.int64)


def picture_input(
    pictures: NDArray[np.floating[Any]],
    present: NDArray[np.bool_],
    vectors: NDArray[np.floating[Any]] | None,
    category_count: int,
) -> Input:
    features = np.array(pictures, dtype=np.float32)
    features[~present] = 0
    if vectors is None:
        guess = np.zeros((len(features), category_count), dtype=np.float32)
    else:
        guess = picture_scores(features, present, vectors.astype(np.float32))
    # Centred, so that a missing picture is an average one, and scaled to unit length on average,
    # so that one prior fits a collection of near twins as well as a mixed one.
    count = max(int(present.sum()), 1)
    features -= (features.sum(axis=0, dtype=np.float64) / count).astype(np.float32)
    features[~present] = 0
    energy = np.einsum("ij,ij->i", features, features).sum(dtype=np.float64) / count
    return Input(guess, features, PICTURE_SPREAD / max(float(energy), 0.01) ** 0.5)


def feature_input(features: NDArray[np.floating[Any]], category_count: int) -> Input:
    known = np.ma.masked_invalid(features)
    scores = ((known - known.mean(axis=0)) / known.std(axis=0)).filled(0).astype(np.float32)
    return Input(np.zeros((len(scores), category_count), np.float32), scores.clip(-4, 4), 0.5)


def conflict_between(evidence: Sequence[Floats], start: Floats, *, multi: bool) -> Floats:
    """How far the inputs pull one category opposite ways: twice the weaker of the two pulls."""
    neutral = probabilities(start, multi=multi)
    pulls = np.array([probabilities(start + part, multi=multi) - neutral for part in evidence])
    opposed = np.minimum(pulls.max(axis=0), -pulls.min(axis=0))
    return np.asarray(np.clip(2 * opposed.max(axis=1), 0, 1))


def check_arguments(
    pictures: NDArray[np.floating[Any]] | None,
    texts: Sequence[str],
    categories: Sequence[str],
    vectors: NDArray[np.floating[Any]] | None,
    labels: Floats,
    weights: Floats,
    folds: NDArray[np.int64],
) -> None:
    items, count = len(texts), len(categories)
    shapes: list[tuple[str, tuple[int, ...], tuple[int, ...]]] = [
        ("labels", labels.shape, (items, count)),
        ("weights", weights.shape, (items,)),
        ("ids", folds.shape, (items,)),
    ]
    if pictures is not None:
        shapes.append(("pictures", pictures.shape, (items, pictures.shape[-1])))
        if vectors is not None:
            shapes.append(("category_vectors", vectors.shape, (count, pictures.shape[-1])))
    for name, found, expected in shapes:
        if found != expected:
            raise ValueError(
                f"{name} has shape {found}; {items} texts and {count} categories need {expected}."
            )
    if ((labels < 0) | (labels > 1)).any():
        raise ValueError("labels must lie between 0 and 1, or be NaN where unknown.")
    if ((weights < 0) | np.isinf(weights)).any():
        raise ValueError("weights must be finite and not negative.")
