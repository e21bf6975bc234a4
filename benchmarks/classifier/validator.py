"""The label validator against cleanlab, on the same out-of-fold predictions.

    python -m benchmarks.classifier.validator DATA [--embeddings FOLDER] [--draws N]

Needs cleanlab. A tenth of the items get a wrong label, the classifier trains on that, and both rank
the items. The figure is the average precision of that ranking, and the interval is over the draws.
"""

import argparse
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from cleanlab import rank
from cleanlab.multilabel_classification import rank as multilabel_rank
from scipy import stats
from sklearn.metrics import average_precision_score

from benchmarks.classifier.datasets import PHOTO_SETS, Task, read_photos
from mlcore.model.classifier import classify
from mlcore.model.examples import Floats
from mlcore.model.validator import chance_wrong

SHARE = 0.1
Slip = Callable[[Floats, np.random.Generator], None]


def flip_one(label: Floats, random: np.random.Generator) -> None:
    category = random.integers(len(label))
    label[category] = 1 - label[category]


def move_one(label: Floats, random: np.random.Generator) -> None:
    label[[random.choice(np.flatnonzero(label == mark)) for mark in (1, 0)]] = 0, 1


SLIPS: dict[str, tuple[Slip, bool]] = {
    "one category flipped": (flip_one, True),
    "one category replaced": (move_one, True),
    "one-category items, replaced": (move_one, False),
}


def cleanlab_doubts(proba: Floats, labels: Floats, *, multi: bool) -> Floats:
    if multi:
        lists = [np.flatnonzero(label).tolist() for label in labels]
        return -multilabel_rank.get_label_quality_scores(lists, proba.astype(float))
    return -rank.get_label_quality_scores(labels.argmax(axis=1), proba.astype(float))


def draw(task: Task, slip: Slip, *, multi: bool, seed: int) -> list[float]:
    """Our average precision, cleanlab's, and the share of our queue that was made wrong."""
    random = np.random.default_rng(seed)
    rows = np.flatnonzero(multi | (task.truth.sum(axis=1) == 1))
    examples = replace(task.showing(rows), multi=multi)
    spoilt = random.choice(rows, round(SHARE * len(rows)), replace=False)
    for row in spoilt:
        slip(examples.labels[row], random)
    proba, labels = classify(examples).proba[rows], examples.labels[rows]
    is_wrong, ours = np.isin(rows, spoilt), chance_wrong(proba, labels, multi=multi)
    return [
        100 * average_precision_score(is_wrong, ours),
        100 * average_precision_score(is_wrong, cleanlab_doubts(proba, labels, multi=multi)),
        100 * is_wrong[ours > 0.5].sum() / max((ours > 0.5).sum(), 1),
        100 * (ours[is_wrong] > 0.5).mean(),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--embeddings", type=Path, help="a folder that keeps embeddings")
    parser.add_argument("--draws", type=int, default=10)
    options = parser.parse_args()
    print("| set | slip | validator | cleanlab | lead | queue's precision | queue's recall |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for name in PHOTO_SETS:
        task = read_photos(options.data, name, folder=options.embeddings)
        for title, (slip, multi) in SLIPS.items():
            found = np.array([draw(task, slip, multi=multi, seed=s) for s in range(options.draws)])
            ours, theirs, precision, recall = found.mean(axis=0)
            margin = stats.sem(found[:, 0] - found[:, 1]) * stats.t.ppf(0.975, len(found) - 1)
            cells = f"{ours:.1f} | {theirs:.1f} | {ours - theirs:+.1f} ± {margin:.1f}"
            print(f"| {name} | {title} | {cells} | {precision:.0f} | {recall:.0f} |", flush=True)


if __name__ == "__main__":
    main()
