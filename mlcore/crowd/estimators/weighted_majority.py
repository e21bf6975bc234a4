"""Every answer counts as much as its author's profile."""

import numpy as np

from mlcore.crowd.estimators.majority import Majority
from mlcore.crowd.votes import Floats, Problem


class WeightedMajority(Majority):
    """argmax_k sum_w profile[w] [w said k] (Shabani, 2023, section 3.4.3).

    A profile is any non-negative score, such as reputation or a quiz result; NaN is average.
    Without profiles, a worker's accuracy against known answers and the majority stands in.
    """

    def __init__(self, problem: Problem, profile: Floats | None) -> None:
        super().__init__(problem)
        self._profile = profile

    def _log_odds(self, accuracy: Floats) -> Floats:
        profile = accuracy if self._profile is None else np.append(self._profile, np.nan)
        mean = np.nanmean(profile) if (profile > 0).any() else np.nan
        return super()._log_odds(accuracy) * np.nan_to_num(profile / mean, nan=1.0)
