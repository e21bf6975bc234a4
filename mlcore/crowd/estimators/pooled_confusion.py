"""The default for one label: each worker's confusion matrix is pulled towards the crowd's."""

import numpy as np

from mlcore.crowd.estimators.base import odds_shift, voice
from mlcore.crowd.estimators.dawid_skene import DawidSkene
from mlcore.crowd.votes import Floats

CROWD_STRENGTH = 5.0
SKILL_STRENGTH = 8.0
ROW_STRENGTH = 8.0
SATURATION = 100.0


class PooledConfusion(DawidSkene):
    """Dawid-Skene under a hierarchical Dirichlet prior."""

    def _confusion(self, counts: Floats) -> Floats:
        seen = counts.sum(axis=1)
        trials = seen.sum(axis=0)
        crowd = counts @ voice(trials, SATURATION) + CROWD_STRENGTH * self._first_guess()
        crowd /= crowd.sum(axis=1, keepdims=True)
        crowd = np.minimum(crowd, np.diag(crowd))
        crowd /= crowd.sum(axis=1, keepdims=True)
        hits = np.einsum("kkw->w", counts)
        shift = odds_shift(hits, np.diag(crowd) @ seen, trials, SKILL_STRENGTH)
        expected = np.repeat(crowd[:, :, None], len(trials), axis=2)
        np.einsum("kkw->kw", expected)[:] *= np.exp(shift)
        expected *= ROW_STRENGTH / expected.sum(axis=1, keepdims=True)
        confusion: Floats = (counts + expected) / (seen + ROW_STRENGTH)[:, None]
        return confusion
