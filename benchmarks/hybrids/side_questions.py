"""What tone and SIMULATED side answers add to the model, by five-fold cross-validation.

Texts, labels and tone are real. The side answers are made from the labels, so their gain shows that
the model uses a signal of that strength and that the report finds it, and nothing about people.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from benchmarks.crowd.datasets import Dataset
from benchmarks.hybrids.texts import SIMULATED_PEOPLE, examples_of, simulated_votes
from mlcore.crowd import fit
from mlcore.hybrids.tone import with_tone
from mlcore.hybrids.usefulness import gain_from

# Each true side answer's correlation with the label. The thesis reports the first two, on CoAID.
CORRELATIONS = {"source": 0.57, "message": 0.51, "author": 0.3, "spelling": 0.3, "unrelated": 0.0}
ANSWERS, RIGHT = 3, 0.85


def merged_side_answers(data: Dataset, rng: np.random.Generator) -> np.ndarray:
    label, strength = data.truth.argmax(axis=1), np.array(list(CORRELATIONS.values()))
    truth = label[:, None] ^ (rng.random((len(label), len(strength))) > (1 + strength) / 2)
    sizes = {"n_items": len(label), "n_workers": SIMULATED_PEOPLE, "n_labels": len(strength)}
    return fit(simulated_votes(truth, ANSWERS, RIGHT, rng), kind="multi", **sizes).crowd


def measure(data: Dataset) -> dict[str, Any]:
    plain, count = examples_of(data, data.truth), len(CORRELATIONS)
    features = with_tone(merged_side_answers(data, np.random.default_rng(0)), data.texts)
    full, tone = replace(plain, features=features), list(range(count, features.shape[1]))
    rows = np.arange(len(data.truth))
    by_tone, by_side = gain_from(full, rows, tone), gain_from(full, rows, range(count), tone)
    return {
        "text": round(100 * by_tone.before, 1),
        "with tone": round(100 * by_tone.after, 1),
        "with tone and simulated side answers": round(100 * by_side.after, 1),
        "said to help": [
            name
            for column, name in enumerate(CORRELATIONS)
            if gain_from(full, rows, [column], tone).helps
        ],
    }
