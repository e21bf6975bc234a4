"""Logistic regression that starts from a guess, and leaves it as far as the labels demand.

    logit = base + (1 + trust) * guess + intercept + features @ coefficients

Every parameter has a Gaussian prior around zero, and the fit is the posterior mode. With no
label the result is the guess; each label moves it a little; with many the priors stop mattering.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit, softmax

from mlcore.model.examples import Arrays, Floats

# Standard deviations of the priors.
INTERCEPT_SPREAD = 1.0
TRUST_SPREAD = 0.3
FACTOR_SPREAD = 0.3
MOST_STEPS = 40
STRIP = 128  # columns


@dataclass(frozen=True)
class Input:
    """One source of evidence about each item. An item that lacks it has rows of zeros."""

    guess: Floats  # items by categories, in log-odds
    features: Floats | sparse.csr_matrix  # items by features
    spread: float  # standard deviation of the prior on each coefficient
    expansion: sparse.csr_matrix | None = None  # if given, the features are features @ expansion
    names: NDArray[np.str_] = field(default_factory=lambda: np.array([], str))  # of sparse features
    allowed: NDArray[np.bool_] | None = None  # sparse features by categories: which may count
    reading: Arrays = field(default_factory=dict)  # what it takes to read one item in the same way

    def rows(self, rows: NDArray[np.bool_]) -> "Input":
        features = self.features[rows]
        if self.expansion is None:
            return replace(self, guess=self.guess[rows], features=features)
        used = np.unique(sparse.csr_matrix(features).indices)
        return replace(self, guess=self.guess[rows], features=features).columns(used)

    def columns(self, used: NDArray[np.int32]) -> "Input":
        return replace(
            self,
            features=self.features[:, used],
            expansion=None if self.expansion is None else self.expansion[used],
            names=self.names[used],
            allowed=None if self.allowed is None else self.allowed[used],
        )

    def learnable_from(self, rows: NDArray[np.bool_]) -> "Input":
        """Without the sparse features that these rows lack, whose coefficients would stay zero."""
        if isinstance(self.features, np.ndarray):
            return self
        used = np.unique(self.features[rows].indices)
        if self.expansion is None:
            return self.columns(used)
        return replace(self, expansion=self.expansion[:, np.unique(self.expansion[used].indices)])

    @property
    def width(self) -> int:
        return int((self.features if self.expansion is None else self.expansion).shape[1])

    def evidence(self, trust: float, coefficients: Floats) -> Floats:
        learned = self.features @ self.expand(coefficients)
        return np.asarray((1 + trust) * self.guess + learned, dtype=np.float32)

    def expand(self, coefficients: Floats) -> Floats:
        """One row per column of `features`."""
        weights = coefficients if self.expansion is None else self.expansion @ coefficients
        return weights if self.allowed is None else weights * self.allowed

    def gradient(self, error: Floats) -> Floats:
        gradient = self.features.T @ error
        gradient = gradient if self.allowed is None else gradient * self.allowed
        return np.asarray(gradient if self.expansion is None else self.expansion.T @ gradient)


@dataclass(frozen=True)
class Fit:
    intercept: Floats
    trust: Floats  # one per input
    coefficients: list[Floats]  # one matrix per input

    def evidence(self, inputs: Sequence[Input]) -> list[Floats]:
        """What each input adds to the log-odds of each item."""
        parts = zip(inputs, self.trust, self.coefficients, strict=True)
        return [source.evidence(trust, coefficients) for source, trust, coefficients in parts]


def fit(
    inputs: Sequence[Input], labels: Floats, weights: Floats, *, base: float, multi: bool
) -> Fit:
    """Minimise weighted cross-entropy plus the priors. A NaN cell of `labels` takes no part."""
    count = labels.shape[1]
    known = ~np.isnan(labels)
    targets = np.where(known, labels, 0)
    sizes = [count, len(inputs), *(source.width * count for source in inputs)]
    units, precision = scales(inputs, weights, sizes)

    def unpack(point: NDArray[np.float64]) -> Fit:
        intercept, trust, *rest = np.split(
            (point * units).astype(np.float32), np.cumsum(sizes[:-1])
        )
        return Fit(intercept, trust, [part.reshape(-1, count) for part in rest])

    def objective(point: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        model = unpack(point)
        logits = base + model.intercept + sum(model.evidence(inputs))
        losses, error = cross_entropy(logits, targets, known, multi=multi)
        error *= weights[:, None]
        gradient = [
            error.sum(axis=0),
            [np.vdot(error, source.guess) for source in inputs],
            *(source.gradient(error).ravel() for source in inputs),
        ]
        pull = precision * point
        return float(losses @ weights + pull @ point / 2), np.concatenate(gradient) * units + pull

    options = {"maxiter": MOST_STEPS, "maxcor": 5, "ftol": 1e-5}
    result = minimize(objective, np.zeros(sum(sizes)), jac=True, method="L-BFGS-B", options=options)
    return unpack(result.x)


def scales(
    inputs: Sequence[Input], weights: Floats, sizes: list[int]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Each parameter's rough posterior spread, and its prior's precision in units of that.

    In any other units the solver needs hundreds of steps once there are thousands of labels.
    """
    count = sizes[0]
    spreads = np.repeat([INTERCEPT_SPREAD, TRUST_SPREAD, *(s.spread for s in inputs)], sizes)
    curvature = [
        np.full(count, weights.sum()),
        np.array([weights @ np.square(source.guess).sum(axis=1) for source in inputs]),
        *(np.repeat(feature_energy(source, weights), count) for source in inputs),
    ]
    units = (0.1 * np.concatenate(curvature) + spreads**-2.0) ** -0.5
    return units, (units / spreads) ** 2


def recalibrate(
    evidence: Floats, start: Floats, labels: Floats, weights: Floats, *, multi: bool
) -> Floats:
    """A factor for each input's held-out evidence that makes the probabilities honest.

    It is temperature scaling with one temperature per input, each with a prior around 1.
    """
    known = ~np.isnan(labels)
    targets = np.where(known, labels, 0)

    def objective(change: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        logits = start + np.tensordot((1 + change).astype(np.float32), evidence, 1)
        losses, error = cross_entropy(logits, targets, known, multi=multi)
        pull = change / FACTOR_SPREAD**2
        gradient = np.tensordot(evidence, error * weights[:, None], 2)
        return float(losses @ weights + pull @ change / 2), gradient + pull

    bounds = [(-1, None)] * len(evidence)
    found = minimize(objective, np.zeros(len(evidence)), jac=True, method="L-BFGS-B", bounds=bounds)
    return np.asarray(1 + found.x, dtype=np.float32)


def probabilities(logits: Floats, *, multi: bool) -> Floats:
    return np.asarray(expit(logits) if multi else softmax(logits, axis=-1))


def cross_entropy(
    logits: Floats, targets: Floats, known: NDArray[np.bool_], *, multi: bool
) -> tuple[NDArray[np.float64], Floats]:
    """Each row's loss, and its derivative by the logits."""
    if multi:
        softplus = np.maximum(logits, 0) + np.log1p(np.exp(-np.abs(logits)))
        losses = known * (softplus - targets * logits)
        return losses.sum(axis=1, dtype=np.float64), known * (expit(logits) - targets)
    # A category that was not on offer when the item was labelled did not lose to the chosen one.
    shifted = np.where(known, logits, -1e4)
    shifted -= shifted.max(axis=1, keepdims=True)
    log_shares = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    error = np.exp(log_shares) * targets.sum(axis=1, keepdims=True) - targets
    return -(targets * log_shares).sum(axis=1, dtype=np.float64), error


def feature_energy(source: Input, weights: Floats) -> Floats:
    """The weighted sum of each feature's squares."""
    if isinstance(source.features, np.ndarray):
        # In strips, or the squares would be one more copy of every picture's vector.
        strips = np.split(source.features, range(STRIP, source.width, STRIP), axis=1)
        energy = np.concatenate([weights @ np.square(strip) for strip in strips])
    else:
        energy = source.features.power(2).T @ weights
    return np.asarray(energy if source.expansion is None else source.expansion.power(2).T @ energy)
