"""Items that are unclear in themselves, rather than badly answered."""

import numpy as np

from mlcore.crowd.odds import TINY, softmax
from mlcore.crowd.votes import Floats

RELIABILITY_WEIGHT = 0.1
SHARE_FLOOR = 0.1


def label_proba(log_likelihood: Floats, chosen: Floats, frequency: Floats) -> Floats:
    """Each label's probability, from a model whose last class is "unclear".

    `log_likelihood` and `frequency` have K + 1 columns, and `chosen` counts the answers for each
    of the K labels. The probability of "unclear" goes back to the labels mostly by their share of
    the votes: a worker's record on clear items says little about the others.
    """
    z = log_likelihood + np.log(frequency)
    state = softmax(z)
    floor = SHARE_FLOOR * np.maximum(chosen.sum(axis=-1, keepdims=True), 1)
    leaning = softmax(RELIABILITY_WEIGHT * z[..., :-1] + np.log(chosen + floor))
    return state[..., :-1] + state[..., -1:] * leaning


def label_evidence(
    log_likelihood: Floats, chosen: Floats, frequency: Floats, label_frequency: Floats
) -> Floats:
    """The same as a log-likelihood per label, ready to be fused with a model."""
    return np.log(label_proba(log_likelihood, chosen, frequency) / label_frequency + TINY)
