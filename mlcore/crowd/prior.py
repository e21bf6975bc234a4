"""What is believed of an item before any answer: how common labels, and sets of them, are."""

from dataclasses import dataclass, replace

import numpy as np

from mlcore.crowd.odds import logit, sigmoid, softmax, to_logits
from mlcore.crowd.votes import Floats, Kind, Params

MOST_SETS = 48
FREQUENCY_STRENGTH = 2.0
NOVELTY_STRENGTH = 20.0
TILTINGS = 20


@dataclass(frozen=True)
class Prior:
    """Label frequencies and, for many labels, their correlation.

    The prior over label sets y is a mixture, after Duan, Oyama, Sato and Kurihara (2014):

        P(y) = sum_m share[m] [y = sets[m]] + (1 - sum_m share[m]) prod_k Bernoulli(y_k; f_k).

    The first part holds the commonest sets, and so whatever goes together or excludes each other.
    The second leaves every other set possible. The whole is then tilted by exp(tilt . y) until each
    category has its frequency f_k, or one that is seldom certain would drop out of the sets, and
    then never be decided again.
    """

    kind: Kind
    frequency: Floats
    sets: Floats
    share: Floats
    tilt: Floats

    @classmethod
    def of(cls, kind: Kind, frequency: Floats) -> "Prior":
        return cls(
            kind, frequency, np.zeros((0, len(frequency))), np.zeros(0), np.zeros_like(frequency)
        )

    @classmethod
    def flat(cls, kind: Kind, n_labels: int) -> "Prior":
        return cls.of(kind, np.full(n_labels, 1 / n_labels if kind == "single" else 0.5))

    @classmethod
    def learn(cls, kind: Kind, belief: Floats, weight: Floats) -> "Prior":
        """Frequencies alone, from beliefs with a weight per item or, for many labels, per cell."""
        found = weight @ belief if weight.ndim == 1 else (weight * belief).sum(axis=0)
        options = belief.shape[1] if kind == "single" else 2
        total = weight.sum(axis=0) + FREQUENCY_STRENGTH * options
        return cls.of(kind, (found + FREQUENCY_STRENGTH) / total)

    def with_sets(self, belief: Floats, weight: Floats) -> "Prior":
        """Add the label sets that were decided more than once."""
        decided = belief > 0.5
        packed = np.ascontiguousarray(np.packbits(decided, axis=1))
        keys = packed.view(np.uint8 if packed.shape[1] == 1 else f"V{packed.shape[1]}").ravel()
        _, first, which = np.unique(keys, return_index=True, return_inverse=True)
        # One sighting of each set is given to the independent part, as in absolute discounting.
        counts = np.bincount(which, weight, len(first)) - 1
        common = np.argsort(-counts, kind="stable")[:MOST_SETS]
        common = common[counts[common] > 0]
        share = counts[common] / (weight.sum() + NOVELTY_STRENGTH)
        prior = replace(self, sets=decided[first[common]].astype(np.float64), share=share)
        for _ in range(TILTINGS):
            missing = self.logits - logit(prior.posterior(np.zeros_like(self.frequency)))
            prior = replace(prior, tilt=prior.tilt + missing / 3)
        return prior

    @property
    def logits(self) -> Floats:
        return to_logits(self.frequency, self.kind)

    def posterior(self, evidence: Floats) -> Floats:
        """Each label's probability, given log-likelihoods of shape (K,) or (n, K)."""
        if self.kind == "single":
            return softmax(evidence + self.logits)
        if not len(self.share):
            return sigmoid(evidence + self.logits)
        evidence = evidence + self.tilt
        z = evidence + self.logits
        rest = np.log(1 - self.share.sum()) + np.log1p(-self.frequency).sum()
        independent = (np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z)))) @ np.ones(
            z.shape[-1]
        ) + rest
        # Sets along the first axis, where NumPy reduces fast.
        listed = self.sets @ evidence.T
        np.add(listed.T, np.log(self.share), out=listed.T)
        top = np.maximum(listed.max(axis=0), independent)
        listed -= top
        listed, independent = np.exp(listed, out=listed), np.exp(independent - top)
        total = listed.sum(axis=0) + independent
        return np.minimum((self.sets.T @ listed + independent * sigmoid(z).T) / total, 1.0).T

    def to_params(self) -> Params:
        sets = [np.flatnonzero(labels).tolist() for labels in self.sets]
        lists = {name: getattr(self, name).tolist() for name in ("frequency", "share", "tilt")}
        return {"sets": sets, **lists}

    @classmethod
    def from_params(cls, kind: Kind, params: Params) -> "Prior":
        sets = np.zeros((len(params["sets"]), len(params["frequency"])))
        for row, labels in zip(sets, params["sets"], strict=True):
            for label in labels:
                row[label] = 1
        arrays = {name: np.array(params[name]) for name in ("frequency", "share", "tilt")}
        return cls(kind, sets=sets, **arrays)
