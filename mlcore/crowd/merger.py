"""One question's belief, from its answers and the last fit. Runs in the request: NumPy only."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlcore.crowd.fusion import Fusion
from mlcore.crowd.noise import Noise, Readings
from mlcore.crowd.odds import logit
from mlcore.crowd.prior import Prior
from mlcore.crowd.scale import Scale
from mlcore.crowd.unclear import label_evidence
from mlcore.crowd.votes import Bools, Floats, Kind, Params

Answer = tuple[Any, Params | None, float]
"""A value, its author's `Fit.worker()` or None for a newcomer, and a weight from 0 to 1."""

_TIE = 1e-3
_erf = np.vectorize(math.erf, otypes=[np.float64])


class Merger:
    """Merges answers exactly as the fit that made `shared` does.

    For numbers, a belief is the pair (estimate, standard error).
    """

    def __init__(self, shared: Params) -> None:
        self.shared = shared
        self.kind: Kind = shared["kind"]
        self.n_labels: int = shared["n_labels"]
        self.verified: bool = shared["verified"]
        self.step: float = shared["step"]
        """The log-odds that a typical answer adds to a decision; for numbers, its precision."""
        self.ceiling = 1.0
        """The confidence that agreeing answers tend to: a crowd can be unanimous and wrong."""
        if self.kind == "number":
            self.scale = Scale(**shared["scale"])
            self.noise = Noise(**shared.get("noise", {}))
        else:
            self.prior = Prior.from_params(self.kind, shared["prior"])
            self.fusion = Fusion.from_params(shared["fusion"])
            self.ceiling = self.fusion.ceiling(self.prior)
        self._classes = np.array(shared["classes"]) if "classes" in shared else None

    @classmethod
    def start(cls, kind: Kind, n_labels: int) -> "Merger":
        """The merger of a campaign that has not been fitted yet."""
        shared: Params = {"kind": kind, "n_labels": n_labels, "verified": False}
        if kind == "number":
            newcomer = {"form": "gauge", "bias": 0.0, "variance": 1.0, "wild": 0.0}
            return cls({**shared, "step": 1.0, "newcomer": newcomer, "scale": {}})
        coin = math.log(1 + 0.7 / 0.3 * (n_labels if kind == "single" else 2))
        prior = Prior.flat(kind, n_labels).to_params()
        shared |= {"step": coin, "newcomer": {"form": "start", "coin": coin}}
        return cls({**shared, "prior": prior, "fusion": Fusion().to_params()})

    def belief(
        self, answers: Sequence[Answer], model: ArrayLike | None = None, topic: int = -1
    ) -> Floats:
        """The probability of each label, given a question's answers and the model's prediction."""
        opinion = None if model is None else np.asarray(model, dtype=np.float64)
        if self.kind == "number":
            readings = Readings.of(answers, self.shared["newcomer"])
            return self.scale(self.noise.evidence(readings, 1)[0], opinion)
        evidence = np.zeros(self.n_labels + (self._classes is not None))
        chosen = np.zeros(self.n_labels)
        n_answers = 0.0
        for value, worker, weight in answers:
            # A reliability saved before the categories or the method changed no longer fits.
            if not worker or worker["form"] != self.shared["newcomer"]["form"]:
                worker = self.shared["newcomer"]
            on_topic = worker["topics"].get(str(topic), 1.0) if "topics" in worker else 1.0
            evidence += weight * on_topic * self._evidence(value, worker)
            n_answers += weight
            if self._classes is not None:
                chosen[value] += weight * on_topic
        if self._classes is not None:
            evidence = label_evidence(evidence, chosen, self._classes, self.prior.frequency)
        return self.fusion(self.prior, evidence, np.asarray(n_answers), opinion)

    def _evidence(self, value: Any, worker: Params) -> Floats:
        if self.kind == "multi":
            yes = worker.get("yes") or [worker["coin"]] * self.n_labels
            no = worker.get("no") or [-worker["coin"]] * self.n_labels
            ticks = zip(value, yes, no, strict=True)
            return np.array([y if tick == 1 else n if tick == 0 else 0.0 for tick, y, n in ticks])
        if "table" in worker:
            return np.array(worker["table"][value])
        evidence = np.zeros(self.n_labels)
        evidence[value] = worker["coin"]
        return evidence

    def decide(self, proba: ArrayLike) -> Bools:
        """Which labels apply. Whether that is sure enough to use is for `StoppingRule` to say."""
        proba = np.asarray(proba)
        if self.kind == "single":
            top: Bools = np.arange(self.n_labels) == proba.argmax(axis=-1)[..., None]
            return top
        if self.kind == "number":
            raise ValueError("numbers have no labels to decide; the estimate is the first column")
        return proba > 0.5

    def confidence(self, proba: ArrayLike) -> Any:
        """The probability that the least sure decision is right: a float, or one per row.

        For numbers, the probability that the truth is within `scale.tolerance` of the estimate.
        """
        proba = np.asarray(proba, dtype=np.float64)
        if self.kind == "single":
            sure = proba.max(axis=-1)
        elif self.kind == "multi":
            sure = 0.5 + np.abs(proba - 0.5).min(axis=-1)
        else:
            sure = _erf(self.scale.tolerance / (math.sqrt(2) * proba[..., 1]))
        return float(sure) if proba.ndim == 1 else sure

    def tied(self, proba: Floats) -> Any:
        """Whether a decision could only be made by flipping a coin."""
        if self.kind == "single":
            return (proba > proba.max(axis=-1, keepdims=True) - _TIE).sum(axis=-1) > 1
        return (self.kind == "multi") & (np.abs(proba - 0.5).min(axis=-1) < _TIE / 2)

    def answers_to_reach(self, confidence: float, proba: Floats) -> Any:
        """How many typical answers, all agreeing, would raise the confidence that far."""
        if self.kind == "number":
            needed = (NormalDist().inv_cdf(0.5 + confidence / 2) / self.scale.tolerance) ** 2
            return (needed - proba[..., 1] ** -2) / self.step
        return (logit(np.asarray(confidence)) - logit(self.confidence(proba))) / self.step

    def step_after(self, n_answers: Any) -> Any:
        """What one more answer adds to the log-odds, now that it partly repeats the others."""
        return self.step * (1.0 + n_answers) ** -self.fusion.correlation
