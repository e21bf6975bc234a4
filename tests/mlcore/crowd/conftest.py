from dataclasses import dataclass

import numpy as np
import pytest

from mlcore.crowd import Votes, fit


@dataclass
class Simulated:
    """A simulated crowd. Worker w knows the answer with probability knows[w], or else guesses."""

    kind: str
    votes: Votes
    truth: np.ndarray
    n_workers: int

    def fit(self, votes=None, **options):
        n_items, n_labels = self.truth.shape
        sizes = {"n_items": n_items, "n_workers": self.n_workers, "n_labels": n_labels}
        return fit(self.votes if votes is None else votes, kind=self.kind, **sizes, **options)

    def right(self, proba):
        if self.kind == "multi":
            return ((proba > 0.5) == self.truth).all(axis=1)
        return proba.argmax(axis=1) == self.truth.argmax(axis=1)

    def known(self, count):
        return np.where(np.arange(len(self.truth))[:, None] < count, self.truth, np.nan)

    def model(self, signal=2.0, exaggeration=1.0):
        """Calibrated, for even labels, if `exaggeration` is 1."""
        noise = np.random.default_rng(99).normal(size=self.truth.shape)
        z = exaggeration * (signal or 1) * (signal * (self.truth - 0.5) + noise)
        if self.kind == "multi":
            return 1 / (1 + np.exp(-z))
        return np.exp(z) / np.exp(z).sum(axis=1, keepdims=True)


def simulate(kind="single", *, items=400, answers=3, knows=(0.7,) * 12, frequency=None, seed=0):
    rng, knows = np.random.default_rng(seed), np.array(knows)
    frequency = np.full(3, 1 / 3) if frequency is None else np.array(frequency)
    counts = int(answers) + (rng.random(items) < answers % 1)
    item = np.repeat(np.arange(items), counts)
    worker = np.concatenate([rng.permutation(len(knows))[:count] for count in counts])
    knew = rng.random(len(item)) < knows[worker]
    if kind == "number":
        truth = rng.normal(1930, 20, (items, 1))
        value = truth[item, 0] + rng.normal(size=len(item)) * 30 * (1 - knows[worker])
    elif kind == "multi":
        truth = rng.random((items, len(frequency))) < frequency
        guess = rng.random((len(item), len(frequency))) < frequency
        value = np.where(knew[:, None], truth[item], guess).astype(np.int8)
    else:
        label = rng.choice(len(frequency), items, p=frequency)
        truth = np.eye(len(frequency))[label]
        value = np.where(knew, label[item], rng.choice(len(frequency), len(item), p=frequency))
    return Simulated(kind, Votes(item, worker, value), truth.astype(float), len(knows))


@pytest.fixture
def crowd():
    return simulate
