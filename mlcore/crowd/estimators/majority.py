"""Every answer counts the same."""

import numpy as np

from mlcore.crowd.estimators.one_coin import OneCoin
from mlcore.crowd.votes import Floats


class Majority(OneCoin):
    """The label with most votes wins: argmax_k sum_w [w said k] (Shabani, 2023, section 3.4.3).

    Each vote is given the log-odds of the average worker. That leaves the winner as it is, and
    lets the margin be read, and calibrated, as a probability.
    """

    rounds = 1

    def _log_odds(self, accuracy: Floats) -> Floats:
        return np.full_like(accuracy, super()._log_odds(accuracy)[-1])
