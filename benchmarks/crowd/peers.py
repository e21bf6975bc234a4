"""crowd-kit and cleanlab, called as their documentation shows."""

import warnings

import numpy as np
import pandas as pd
from cleanlab.multiannotator import get_label_quality_multiannotator
from crowdkit.aggregation import DawidSkene

from benchmarks.crowd.datasets import Dataset
from mlcore.crowd import Votes
from mlcore.crowd.votes import Floats


def frame(votes: Votes) -> pd.DataFrame:
    return pd.DataFrame({"task": votes.item, "worker": votes.worker, "label": votes.value})


def dawid_skene(answers: pd.DataFrame) -> pd.Series:
    with warnings.catch_warnings(action="ignore"):
        return DawidSkene().fit_predict(answers)


def by_rater(votes: Votes) -> pd.DataFrame:
    """Items by workers, NaN where there is no answer. A repeated answer is dropped."""
    once = frame(votes).drop_duplicates(["task", "worker"])
    return once.pivot(index="task", columns="worker", values="label")


def crowdlab(data: Dataset, votes: Votes) -> Floats:
    """CROWDLAB's consensus, one-hot."""
    with warnings.catch_warnings(action="ignore"):
        result = get_label_quality_multiannotator(
            by_rater(votes),
            data.model,
            return_detailed_quality=False,
            return_annotator_stats=False,
            verbose=False,
        )
    return np.eye(data.truth.shape[1])[result["label_quality"]["consensus_label"].to_numpy(int)]
