"""The merged answers to side questions, as the model takes them."""

import numpy as np
from numpy.typing import NDArray

from crowd.campaigns.models import Campaign


def side_features(campaign: Campaign, pks: list[int]) -> NDArray[np.float32] | None:
    """A column for each side question, in the order of their keys; NaN where nobody has said."""
    answered = campaign.questions.filter(features__isnull=False).values_list("pk", "features")
    found = {pk: features or {} for pk, features in answered}
    keys = sorted({key for answers in found.values() for key in answers})
    rows = ([found.get(pk, {}).get(key, np.nan) for key in keys] for pk in pks)
    return np.array(list(rows), dtype=np.float32) if keys else None
