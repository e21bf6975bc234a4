"""One classifier over all that is known of an item, useful from no label upwards."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from threadpoolctl import threadpool_limits

from mlcore.model.examples import Arrays, Examples, Floats, Predictions, Texts
from mlcore.model.inputs import PICTORIAL, read_inputs
from mlcore.model.regression import Fit, Input, fit, probabilities, recalibrate
from mlcore.model.zero_shot import base_log_odds, embed_categories

__all__ = ["FOLDS", "Predictions", "classify", "embed_categories", "fold_of", "predict"]

FOLDS = 5
# Calibrating the folds takes ten more fits. With more labels than this the priors hardly matter,
# and the probabilities are honest as they are.
MOST_CALIBRATED = 2000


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
    """`classify`, for plain arrays and one text per item."""
    return classify(
        Examples(
            ids=np.asarray(ids),
            pictures=pictures,
            texts=Texts(texts),
            categories=categories,
            category_vectors=category_vectors,
            labels=np.asarray(labels, dtype=np.float32),
            weights=np.asarray(weights, dtype=np.float32),
            multi=multi,
            features=features,
        )
    )


# The solver takes many small steps, and on a busy machine BLAS threads spend them waiting for
# each other.
@threadpool_limits.wrap(limits=1, user_api="blas")
def classify(examples: Examples) -> Predictions:
    """Learn from the labelled items, and predict every item.

    A labelled item is predicted by a model that was neither trained nor calibrated on its fold,
    so its own label has no effect on its prediction. The others get the model of all labels.
    """
    check(examples)
    labels, multi = examples.labels, examples.multi
    inputs, present = read_inputs(examples) if labels.size else ({}, np.zeros(len(labels), bool))
    if not inputs:
        nothing = np.full(labels.shape, np.nan, np.float32)
        return Predictions(nothing, np.full(len(labels), -1), np.zeros(len(labels), np.float32))

    judged = ~np.isnan(labels) if multi else labels > 0
    trained = judged.any(axis=1) & (examples.weights > 0) & present
    folds = np.where(trained, fold_of(examples.ids), -1)
    inputs = {name: source.learnable_from(trained) for name, source in inputs.items()}
    sources = list(inputs.values())
    base = base_log_odds(len(examples.categories), multi=multi)
    models = fit_folds(sources, examples, folds, base)

    proba = np.empty((len(models), *labels.shape), dtype=np.float32)
    conflict = np.empty((len(models), len(labels)), dtype=np.float32)
    pictorial = np.isin(list(inputs), PICTORIAL)
    for fold, (model, factors) in enumerate(models):
        start = base + model.intercept
        evidence = factors[:, None, None] * np.array(model.evidence(sources))
        proba[fold] = probabilities(start + evidence.sum(axis=0), multi=multi)
        sides = [evidence[side].sum(axis=0) for side in (pictorial, ~pictorial)]
        conflict[fold] = conflict_between(sides, start, multi=multi)

    own = (folds, np.arange(len(labels)))  # Fold -1 is the last model, which left nothing out.
    result = proba[own]
    # A labelled item has only one honest model, so there are no folds to compare.
    among_folds = np.where(trained, 0, np.ptp(proba, axis=0).max(axis=1))
    disagreement = np.maximum(conflict[own], among_folds)
    taught = np.array([(trained & (folds != fold)).any() for fold in range(FOLDS + 1)])
    informed = present & taught[folds]
    informed |= np.any([source.guess.any(axis=1) for source in sources], axis=0)
    if examples.pictures is not None and examples.category_vectors is not None:
        informed |= np.isfinite(examples.pictures[:, 0])
    result[~informed], disagreement[~informed] = np.nan, 0
    lesson = {"taught.ids": examples.ids[trained], "taught.labels": labels[trained] > 0.5}
    return Predictions(result, folds, disagreement, {**as_arrays(inputs, models, base), **lesson})


def fit_folds(
    inputs: Sequence[Input], examples: Examples, folds: NDArray[np.int64], base: float
) -> list[tuple[Fit, Floats]]:
    """A model without each fold and one of all labels, each with its calibrating factors."""
    labelled = folds >= 0
    labels, weights, multi = examples.labels[labelled], examples.weights[labelled], examples.multi

    def without(*left_out: int) -> Fit:
        rows = labelled & ~np.isin(folds, left_out)
        training = [source.rows(rows) for source in inputs]
        return fit(training, examples.labels[rows], examples.weights[rows], base=base, multi=multi)

    def factors(held_out: dict[int, Fit]) -> Floats:
        start = np.zeros(labels.shape, np.float32)
        evidence = np.zeros((len(inputs), *labels.shape), np.float32)
        for fold, model in held_out.items():
            rows = folds == fold
            start[rows[labelled]] = base + model.intercept
            evidence[:, rows[labelled]] = model.evidence([s.rows(rows) for s in inputs])
        counted = weights * np.isin(folds[labelled], list(held_out))
        return recalibrate(evidence, start, labels, counted, multi=multi)

    outer = {fold: without(fold) for fold in range(FOLDS)}
    inner: list[dict[int, Fit]] = [{} for _ in range(FOLDS)]
    if len(labels) <= MOST_CALIBRATED:
        for first, second in combinations(range(FOLDS), 2):
            inner[first][second] = inner[second][first] = without(first, second)
    return [*((outer[fold], factors(inner[fold])) for fold in outer), (without(), factors(outer))]


def as_arrays(inputs: dict[str, Input], models: list[tuple[Fit, Floats]], base: float) -> Arrays:
    """The first axis runs over the folds, and ends with the model of all labels.

    logit = start + the sum over inputs of (trust * guess + features @ weights)
    """
    arrays: dict[str, Any] = {"start": np.array([base + model.intercept for model, _ in models])}
    for index, (name, source) in enumerate(inputs.items()):
        arrays |= {f"{name}.{part}": array for part, array in source.reading.items()}
        arrays[f"{name}.names"] = source.names
        arrays[f"{name}.trust"] = np.array([f[index] * (1 + m.trust[index]) for m, f in models])
        arrays[f"{name}.weights"] = np.array(
            [f[index] * source.expand(m.coefficients[index]) for m, f in models], np.float16
        )
    return arrays


def fold_of(ids: ArrayLike) -> NDArray[np.int64]:
    """An item's fold, for good. Hashed, so that every fifth identifier is not one fold."""
    golden_ratio = np.uint64(0x9E3779B97F4A7C15)
    position = (np.asarray(ids).astype(np.uint64) * golden_ratio) >> np.uint64(32)
    return ((position * np.uint64(FOLDS)) >> np.uint64(32)).astype(np.int64)


def conflict_between(evidence: Sequence[Floats], start: Floats, *, multi: bool) -> Floats:
    """How far the inputs pull one category opposite ways: twice the weaker of the two pulls."""
    neutral = probabilities(start, multi=multi)
    pulls = np.array([probabilities(start + part, multi=multi) - neutral for part in evidence])
    opposed = np.minimum(pulls.max(axis=0), -pulls.min(axis=0))
    return np.asarray(np.clip(2 * opposed.max(axis=1), 0, 1))


def check(examples: Examples) -> None:
    items, count = len(examples.texts), len(examples.categories)
    labels, weights, vectors = examples.labels, examples.weights, examples.category_vectors
    shapes: list[tuple[str, tuple[int, ...], tuple[int, ...]]] = [
        ("labels", labels.shape, (items, count)),
        ("weights", weights.shape, (items,)),
        ("ids", examples.ids.shape, (items,)),
    ]
    if (features := examples.features) is not None:
        shapes.append(("features", features.shape, (items, features.shape[-1])))
    if (pictures := examples.pictures) is not None:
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
