"""Accuracy from all recorded answers, with no known answer and no model."""

from pathlib import Path

import numpy as np

from benchmarks.crowd.datasets import Dataset, load
from benchmarks.crowd.split import HELD_OUT, TUNING
from benchmarks.crowd.tables import show, with_means

METHODS = ("majority", "weighted", "dawid-skene", "bayes")


def run(folder: Path) -> None:
    from benchmarks.crowd import peers

    by_set = {}
    for name in TUNING + HELD_OUT:
        data = load(folder, name)
        theirs = peers.dawid_skene(peers.frame(data.votes)).sort_index().to_numpy(int)
        by_set[name] = [data.accuracy(np.eye(data.truth.shape[1])[theirs])]
        by_set[name] += [data.accuracy(data.fit(method=method).proba) for method in METHODS]
    show("One label: accuracy, %", ["set", "crowd-kit Dawid-Skene", *METHODS], with_means(by_set))

    quizzes = [load(folder, path.name) for path in sorted(folder.glob("quiz_*"))]
    means = [np.mean([q.accuracy(q.fit(method=m).proba) for q in quizzes]) for m in METHODS]
    show("Hard quizzes: accuracy, %", ["sets", *METHODS], [[f"mean of {len(quizzes)}", *means]])

    rows = []
    for name in ("tweet_events", "emotion_tags"):
        data = load(folder, name, "multi")
        rows.append([name, *(data.accuracy(data.fit(method=method).proba) for method in METHODS)])
    show("Many labels: exact match, %", ["set", *METHODS], rows)

    rows = []
    for name in ("emotion_scores", "valence", "dots"):
        data = load(folder, name, "number")
        rows.append([name, *np.mean([_errors(data, seed) for seed in range(5)], axis=0)])
    show("Numbers: mean absolute error", ["set", "mean", "bayes", "bayes, 20 known"], rows)


def _errors(data: Dataset, seed: int) -> list[float]:
    known, scored = data.some_truth(20, seed)
    fits = data.fit(method="majority"), data.fit(), data.fit(known=known)
    return [np.abs(fitted.proba[:, 0] - data.truth[:, 0])[scored].mean() for fitted in fits]
