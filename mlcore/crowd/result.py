"""What a fit gives back."""

from collections.abc import Callable
from dataclasses import dataclass

from mlcore.crowd.votes import Floats, Params

VERIFIED_AT = 40
"""Known answers, with votes, from which confidence counts as verified."""
HAND_PICKED = 0.5
"""What a known answer counts for if it is not part of the random audit sample."""


@dataclass(frozen=True)
class Fit:
    """Beliefs about every item, and the reliabilities behind them.

    Known items are scored as if they were unknown, so these arrays can be compared with the
    truth; callers overlay it. For numbers, each row is (estimate, standard error).
    """

    proba: Floats
    """Crowd and model together, calibrated."""
    crowd: Floats
    """The crowd alone: no model had any part in it, so a model may be trained on it."""
    model: Floats
    """The calibrated model alone; NaN where it has no prediction."""
    shared: Params
    """All that `Merger` needs, as JSON."""
    worker: Callable[[int], Params]
    """One worker's reliability, as JSON, for `Merger.belief`."""
    skill: Floats
    """Each worker's balanced accuracy against known answers and other people, never the model."""
    topic_skill: Floats | None = None

    @property
    def verified(self) -> bool:
        """Whether enough known answers had votes for the confidence to be trusted."""
        return bool(self.shared["verified"])
