"""How well the classifier does on labelled photographs, from no label to all of them.

    python benchmarks/classifier.py DATA [--cache FOLDER] [--encoder NAME] [--draws N]

DATA holds classification/*.csv (id, image, title, description, labels, split) and the pictures
under collections/. Labels are drawn from `train`; `valid` and `test` are scored together.
"""

import argparse
import csv
import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from sklearn.metrics import average_precision_score, f1_score

from mlcore.model.classifier import embed_categories, predict
from mlcore.model.encoder import DEFAULT_ENCODER, Encoder

Floats = NDArray[np.float32]
LABEL_COUNTS = (0, 5, 30, 100)
MEASURES = ("exact match", "macro-F1", "mean AP", "Brier", "calibration error")


@dataclass(frozen=True)
class Task:
    name: str
    pictures: Floats | None
    texts: list[str]
    categories: list[str]
    vectors: Floats | None
    truth: Floats
    train: NDArray[np.bool_]
    multi: bool = True


def read_task(table: Path, encoder: Encoder, cache: Path | None) -> Task:
    with table.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    labels = [row["labels"].split(";") for row in rows]
    names = sorted({name for label in labels for name in label})
    files = [table.parents[1] / "collections" / row["image"] for row in rows]
    return Task(
        name=table.stem,
        pictures=embed_files(files, encoder, cache),
        texts=[f"{row['title']} {row['description']}".strip() for row in rows],
        categories=names,
        vectors=embed_categories(encoder, [(name, "") for name in names]),
        truth=np.array([[name in label for name in names] for label in labels], np.float32),
        train=np.array([row["split"] == "train" for row in rows]),
    )


def embed_files(files: list[Path], encoder: Encoder, cache: Path | None) -> Floats:
    key = hashlib.sha256(repr([encoder.name, *(file.name for file in files)]).encode())
    stored = cache and cache / f"{key.hexdigest()[:16]}.npy"
    if stored and stored.exists():
        return np.asarray(np.load(stored))
    batches = (files[start : start + 64] for start in range(0, len(files), 64))
    vectors = np.concatenate([encoder.pictures([Image.open(f) for f in b]) for b in batches])
    if stored:
        stored.parent.mkdir(parents=True, exist_ok=True)
        np.save(stored, vectors)
    return vectors


def variants(task: Task) -> Iterator[Task]:
    """The task itself, each input alone, and its one-label items as a one-label campaign."""
    yield task
    if any(task.texts):
        yield replace(task, name=f"{task.name}, picture alone", texts=[""] * len(task.texts))
        yield replace(task, name=f"{task.name}, text alone", pictures=None, vectors=None)
    rows = np.flatnonzero(task.truth.sum(axis=1) == 1)
    yield replace(
        task,
        name=f"{task.name}, one label",
        pictures=None if task.pictures is None else task.pictures[rows],
        texts=[task.texts[row] for row in rows],
        truth=task.truth[rows],
        train=task.train[rows],
        multi=False,
    )


def run(task: Task, count: int, seed: int) -> Floats:
    """Probabilities for every item, after revealing `count` random training labels."""
    shown = np.random.default_rng(seed).permutation(np.flatnonzero(task.train))[:count]
    labels = np.full_like(task.truth, np.nan)
    labels[shown] = task.truth[shown]
    size = len(labels)
    return predict(
        task.pictures,
        task.texts,
        task.categories,
        task.vectors,
        labels,
        np.ones(size),
        task.multi,
        np.arange(size),
    ).proba


def score(proba: Floats, truth: Floats, *, multi: bool) -> list[float]:
    """MEASURES in per cent. An item with no prediction counts as given no category."""
    proba = np.nan_to_num(proba)
    chosen = (proba == proba.max(axis=1, keepdims=True)) & (proba > 0)
    if multi:
        chosen |= proba > 0.5
    seen = truth.any(axis=0)
    bins = np.minimum(proba * 10, 9).astype(int).ravel()
    measures = [
        (chosen == truth).all(axis=1).mean(),
        f1_score(truth[:, seen], chosen[:, seen], average="macro", zero_division=0),
        average_precision_score(truth[:, seen], proba[:, seen]),
        np.square(proba - truth).mean(),
        np.abs(np.bincount(bins, (proba - truth).ravel())).sum() / proba.size,
    ]
    return [100 * float(measure) for measure in measures]


def report(task: Task, draws: int) -> Iterator[str]:
    available, scored = int(task.train.sum()), ~task.train
    for count in [*(count for count in LABEL_COUNTS if count < available), available]:
        seeds = range(draws if 0 < count < available else 1)
        results = (run(task, count, seed)[scored] for seed in seeds)
        scores = np.array([score(proba, task.truth[scored], multi=task.multi) for proba in results])
        cells = [f"{mean:.1f}" for mean in scores.mean(axis=0)]
        if len(seeds) > 1:
            cells[0] += f" ± {scores[:, 0].std(ddof=1):.1f}"
        name = "" if count else f"{task.name} ({scored.sum()} scored)"
        yield f"| {name} | {count} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cache", type=Path, help="a folder that keeps embeddings between runs")
    parser.add_argument("--encoder", default=DEFAULT_ENCODER)
    parser.add_argument("--draws", type=int, default=10, help="random draws of the labels")
    options = parser.parse_args()
    tables = sorted(options.data.glob("classification/*.csv"))
    if not tables:
        parser.error(f"no classification/*.csv under {options.data}")

    encoder = Encoder(options.encoder)
    print(f"| set | labels | {' | '.join(MEASURES)} |\n|---|{'--:|' * (len(MEASURES) + 1)}")
    for table in tables:
        for task in variants(read_task(table, encoder, options.cache)):
            print(*report(task, options.draws), sep="\n", flush=True)


if __name__ == "__main__":
    main()
