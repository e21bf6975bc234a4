"""The machine half: embeddings of pictures and texts, and the classifier that learns on them.

Only `encoder`, `tower` and the baseline networks import torch.
"""

DEFAULT_ENCODER = "google/siglip2-base-patch16-224"
FAST_ENCODER = "fast"


class EncoderUnavailable(RuntimeError):
    """The encoder is not on this machine and could not be downloaded."""
