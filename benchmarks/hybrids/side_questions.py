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
from mlcore.model.choice import DEFAULT_MODEL, predict_with

# Each true side answer's correlation with the label. The thesis reports the first two, on CoAID.
CORRELATIONS = {"source": 0.57, "message": 0.51, "author": 0.3, "spelling": 0.3, "unrelated": 0.0}
ANSWERS, RIGHT = 3, 0.85


def merged_side_answers(data: Dataset, rng: np.random.Generator) -> np.ndarray:
    label, strength = data.truth.argmax(axis=1), np.array(list(CORRELATIONS.values()))
    truth = label[:, None] ^ (rng.random((len(label), len(strength))) > (1 + strength) / 2)
    sizes = {"n_items": len(label), "n_workers": SIMULATED_PEOPLE, "n_labels": len(strength)}
    return fit(simulated_votes(truth, ANSWERS, RIGHT, rng), kind="multi", **sizes).crowd


def measure(data: Dataset, repeats: int) -> dict[str, Any]:
    accuracy, helps = [], []
    for seed in range(repeats):
        plain, count = examples_of(data, data.truth, seed), len(CORRELATIONS)
        features = with_tone(merged_side_answers(data, np.random.default_rng(seed)), data.texts)
        full, tone = replace(plain, features=features), list(range(count, features.shape[1]))
        variants = plain, replace(plain, features=features[:, tone]), full
        accuracy.append([data.accuracy(predict_with(DEFAULT_MODEL, v).proba) for v in variants])
        rows = np.arange(len(data.truth))
        helps.append([gain_from(full, rows, [column], tone).helps for column in range(count)])
    names = "text", "text and tone", "text, tone and simulated side answers"
    return {
        "accuracy": dict(zip(names, np.mean(accuracy, axis=0).round(1).tolist(), strict=True)),
        f"said to help, of {repeats}": dict(
            zip(CORRELATIONS, np.sum(helps, axis=0).tolist(), strict=True)
        ),
    }
