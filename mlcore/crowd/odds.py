"""Between probabilities and log-odds, for one label out of many and for many labels."""

import numpy as np

from mlcore.crowd.votes import Floats, Kind, layout

TINY = 1e-12


def logit(p: Floats) -> Floats:
    return np.log((p + TINY) / (1 - p + TINY))


def sigmoid(z: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * z)


def softmax(z: Floats) -> Floats:
    z = np.asarray(z, order=layout(z.shape[-1]))
    p: Floats = z - z.max(axis=-1, keepdims=True)
    np.exp(p, out=p)
    p /= p.sum(axis=-1, keepdims=True)
    return p


def to_proba(z: Floats, kind: Kind) -> Floats:
    return softmax(z) if kind == "single" else sigmoid(z)


def to_logits(p: Floats, kind: Kind) -> Floats:
    return np.log(p + TINY) if kind == "single" else logit(p)


def log_loss(proba: Floats, truth: Floats, kind: Kind) -> Floats:
    """Negative log-likelihood of each row's truth; NaN cells are left out."""
    if kind == "multi":
        terms = np.log(np.where(truth == 1, proba, 1 - proba) + TINY) * ~np.isnan(truth)
    else:
        terms = np.log(proba + TINY) * (truth == 1)
    loss: Floats = -terms.sum(axis=-1)
    return loss
