"""The machine half: embeddings of pictures and texts, and the classifier that learns on them.

Only `encoder` imports torch, so a web process can import everything else.
"""

DEFAULT_ENCODER = "google/siglip2-base-patch16-224"


class EncoderUnavailable(RuntimeError):
    """The encoder is not on this machine and could not be downloaded."""
