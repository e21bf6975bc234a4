"""Joint prediction: how the crowd's evidence and the model's opinion become one probability."""

from dataclasses import asdict, dataclass, field

import numpy as np

from mlcore.crowd.odds import to_logits, to_proba
from mlcore.crowd.prior import Prior
from mlcore.crowd.votes import Floats, Kind, Params

MODEL_LIMIT = 9.0
"""A model's raw log-odds are cut off here: beyond it they are noise."""


@dataclass(frozen=True)
class ModelScaling:
    """Calibrates a model: logits become slope x logits + bias (Platt, 1999; Guo and others, 2017).

    The slope is also the trust placed in the model. It starts low, and falls to zero for a model
    that tells nothing of what people answer.
    """

    slope: float = 0.3
    bias: list[float] | float = 0.0

    def logits(self, model: Floats, kind: Kind) -> Floats:
        return self.slope * raw_logits(model, kind) + np.asarray(self.bias)


def raw_logits(model: Floats, kind: Kind) -> Floats:
    return np.minimum(np.maximum(to_logits(model, kind), -MODEL_LIMIT), MODEL_LIMIT)


@dataclass(frozen=True)
class Fusion:
    """Bayes' rule with the model as prior or, given `model_weight`, the thesis's weighted sum.

    People err on the same items, so n answers are worth only n^(1 - correlation) independent
    ones, and the evidence is discounted to match. So is the model's opinion, or it would gain
    on the crowd with every answer, and overrule many people about an unclear item:

        Bayes:  p = posterior(discount x (model's opinion + sharpness x evidence))
        sum:    p = w x model + (1 - w) x crowd, each category's threshold moved to one half

    Last, a share `slip` of the probability is spread over all labels: even a unanimous crowd
    sometimes differs from the archivist.
    """

    sharpness: float = 1.0
    correlation: float = 0.25
    slip: float = 0.01
    scaling: ModelScaling = field(default_factory=ModelScaling)
    model_weight: float | None = None
    thresholds: list[float] | float = 0.5
    sum_sharpness: float = 1.0

    def discounted(self, prior: Prior, evidence: Floats, n_answers: Floats) -> Floats:
        n = n_answers[..., None]
        factor = self.sharpness * self._discount(n_answers)
        if prior.kind == "multi":
            return factor * evidence
        # The prior is tempered along with the evidence, so the crowd's choice stays what it was.
        return factor * evidence + (factor - 1) * np.minimum(n, 1) * prior.logits

    def _discount(self, n_answers: Floats) -> Floats:
        return np.maximum(n_answers[..., None], 1.0) ** -self.correlation

    def ceiling(self, prior: Prior) -> float:
        """The confidence that every decision can reach, given enough agreeing answers."""
        return 1 - self.slip * (1 - float(self._slips_to(prior).min()))

    @staticmethod
    def _slips_to(prior: Prior) -> Floats:
        return prior.frequency if prior.kind == "multi" else np.asarray(1 / len(prior.frequency))

    def __call__(
        self, prior: Prior, evidence: Floats, n_answers: Floats, model: Floats | None
    ) -> Floats:
        """Probabilities for one item or many. A NaN row of `model` means that it has no opinion."""
        evidence = self.discounted(prior, evidence, n_answers)
        if model is None:
            proba = prior.posterior(evidence)
        elif self.model_weight is None:
            opinion = self.scaling.logits(model, prior.kind) - prior.logits
            opinion = opinion * self._discount(n_answers)
            proba = prior.posterior(evidence + np.where(np.isnan(opinion), 0.0, opinion))
        else:
            proba = self._summed(prior.posterior(evidence), model, self.model_weight, prior.kind)
        return proba + self.slip * (self._slips_to(prior) - proba)

    def _summed(self, crowd: Floats, model: Floats, weight: float, kind: Kind) -> Floats:
        mixed = weight * to_proba(self.scaling.logits(model, kind), kind) + (1 - weight) * crowd
        margin = to_logits(mixed, kind) - to_logits(np.asarray(self.thresholds), kind)
        return np.where(np.isnan(mixed), crowd, to_proba(self.sum_sharpness * margin, kind))

    def to_params(self) -> Params:
        return asdict(self)

    @classmethod
    def from_params(cls, params: Params) -> "Fusion":
        return cls(**{**params, "scaling": ModelScaling(**params["scaling"])})
