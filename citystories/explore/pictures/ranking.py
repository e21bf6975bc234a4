"""What the rest of the site asks of the model process."""

import numpy as np
from numpy.typing import NDArray


def rank(
    *, words: str, like: str, allowed: NDArray[np.int64] | None, limit: int
) -> list[tuple[int, float]] | None:
    """Ids of the items that match, with scores, the best first. None without a model process."""
    return None
