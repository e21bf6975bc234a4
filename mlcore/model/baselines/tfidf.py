"""The thesis's text classifiers: tf-idf under logistic regression, a random forest or an SVM."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit, logit
from sklearn.ensemble import RandomForestRegressor
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from mlcore.model.baselines import Fitted, Rows
from mlcore.model.examples import Examples, Floats

MIN_TEXTS, MOST_WORDS = 3, 3000
INNER_FOLDS = 3
# A standardised feature beside a text's unit vector: about as much as one telling word.
FEATURE_SCALE = 0.25

Scorer = Callable[[sparse.csr_matrix], Floats]


def tfidf(texts: Sequence[str]) -> sparse.csr_matrix:
    vectoriser = TfidfVectorizer(
        min_df=MIN_TEXTS, max_features=MOST_WORDS, strip_accents="unicode", dtype=np.float32
    )
    split, uses = vectoriser.build_analyzer(), Counter[str]()
    for text in texts:
        uses.update(words := set(split(text)))
        if any(uses[word] >= MIN_TEXTS for word in words):
            return vectoriser.fit_transform(texts)
    return sparse.csr_matrix((len(texts), 0), dtype=np.float32)


def with_features(words: sparse.csr_matrix, examples: Examples) -> sparse.csr_matrix:
    """Side answers, tone and length as further columns. What is unknown counts as average."""
    if examples.features is None:
        return words
    known = np.ma.masked_invalid(examples.features)
    scores = ((known - known.mean(axis=0)) / known.std(axis=0)).filled(0).clip(-4, 4)
    return sparse.hstack([words, sparse.csr_matrix(FEATURE_SCALE * scores)], "csr", np.float32)


class TextModel:
    def __init__(self, examples: Examples, method: str, parts: str) -> None:
        texts = examples.texts.joined(parts)
        self.examples, self.words = examples, with_features(tfidf(texts), examples)
        self.method = {"logistic": logistic, "forest": forest, "svm": svm}[method]
        self.has_input = np.array([bool(text) for text in texts], bool) & bool(self.words.nnz)
        self.has_input |= self.words.getnnz(axis=1) > 0

    def fit(self, rows: Rows) -> Fitted:
        labels, weights = self.examples.labels[rows], self.examples.weights[rows]
        chances = self.method(self.words[rows], labels, weights)

        def proba(wanted: Rows) -> Floats:
            # A forest says "never" and "always", which no number of answers could outweigh.
            found = chances(self.words[wanted]).clip(1e-3, 1 - 1e-3).astype(np.float32)
            return found if self.examples.multi else found / found.sum(axis=1, keepdims=True)

        return proba


def logistic(words: sparse.csr_matrix, labels: Floats, weights: Floats) -> Scorer:
    # At scikit-learn's C = 1, a few hundred unit vectors hardly ever lift a category over a half.
    margins = one_against_rest(LogisticRegression(C=20, max_iter=500), words, labels, weights)
    return lambda others: expit(margins(others))


def forest(words: sparse.csr_matrix, labels: Floats, weights: Floats) -> Scorer:
    """Squared error on labels of 0 and 1 is the Gini impurity, and it takes soft ones too."""
    filled = np.where(np.isnan(labels), shares(labels, weights), labels)
    trees = RandomForestRegressor(100, max_features="sqrt", random_state=0)
    trees.fit(words, filled if filled.shape[1] > 1 else filled[:, 0], sample_weight=weights)
    return lambda others: trees.predict(others).reshape(others.shape[0], -1)


def svm(words: sparse.csr_matrix, labels: Floats, weights: Floats) -> Scorer:
    """Margins become probabilities by Platt's method, with one curve for all categories."""
    machine = LinearSVC(random_state=0)
    held_out, folds = np.zeros_like(labels), np.arange(len(labels)) % INNER_FOLDS
    for out in (folds == fold for fold in np.unique(folds)):
        inner = one_against_rest(machine, words[~out], labels[~out], weights[~out])
        held_out[out] = inner(words[out])

    def loss(curve: Any) -> float:
        logits = curve[0] * held_out + curve[1]
        cells = np.nan_to_num(np.logaddexp(0, logits) - labels * logits)
        return float(weights @ cells.sum(axis=1) + np.square(curve - [2, 0]).sum() / 2)

    slope, shift = minimize(loss, [2.0, 0.0]).x
    margins = one_against_rest(machine, words, labels, weights)
    return lambda others: expit(slope * margins(others) + shift)


def one_against_rest(
    machine: Any, words: sparse.csr_matrix, labels: Floats, weights: Floats
) -> Scorer:
    """A soft label counts as a yes and a no, each with its share of the item's weight."""
    slopes = np.zeros((words.shape[1], labels.shape[1]), np.float32)
    shifts = logit(shares(labels, weights))
    twice, says = sparse.vstack([words, words], "csr"), np.repeat([1, 0], len(labels))
    for column, label in enumerate(labels.T):
        weight = np.nan_to_num(np.concatenate([label * weights, (1 - label) * weights]))
        if len(set(says[kept := weight > 0])) == 2:
            machine.fit(twice[kept], says[kept], sample_weight=weight[kept])
            slopes[:, column], shifts[column] = machine.coef_[0], machine.intercept_[0]
    return lambda others: np.asarray(others @ slopes + shifts)


def shares(labels: Floats, weights: Floats) -> Floats:
    """How common each category is, never quite 0 or 1."""
    return np.asarray((weights @ np.nan_to_num(labels) + 0.5) / (weights @ ~np.isnan(labels) + 1))
