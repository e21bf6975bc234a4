"""The default classifier against the thesis's recipe, on the same folds of the photo sets.

    python -m benchmarks.classifier.comparison DATA [--cache FOLDER] [--embeddings FOLDER]

Repeated 3-fold cross-validation over every item. Each model gives an item the categories over a
half, and always its likeliest. An interval is a 95 % paired bootstrap over items, of the mean over
repeats. The fine-tuned network takes a quarter of an hour: `--cache` keeps the predictions of the
thesis's models. Empty that folder after changing one of them.
"""

import argparse
import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.classifier.datasets import PHOTO_SETS, Task, read_photos
from mlcore.model import DEFAULT_ENCODER, baselines
from mlcore.model.baselines import FROZEN, NETWORKS, TUNED, Rows
from mlcore.model.choice import DEFAULT_MODEL, predict_with
from mlcore.model.examples import Floats, Texts, decide

FOLDS = 3
REPEATS = {"idaho": 4, "cartes-postales": 2}
FEW_LABELS, DRAWS = 50, 20
RESAMPLES = 2000
MEASURES = ("exact match", "macro-F1")
ON_TD, ON_TDV = ([f"{name}-{parts}" for name in baselines.METHODS] for parts in ("td", "tdv"))


@dataclass(frozen=True)
class Bench:
    task: Task
    folder: Path | None
    learners: dict[str, baselines.Learner] = field(default_factory=dict)

    def predict(self, name: str, train: Rows, test: Rows) -> Floats:
        examples = self.task.examples
        if name == DEFAULT_MODEL:
            return predict_with(name, self.task.showing(train)).proba[test]
        texts = examples.texts.joined("TDEC" if name in NETWORKS else "TDVEC")
        data = [name, self.task.name, texts, train.tolist(), test.tolist()]
        key = hashlib.sha256(repr(data).encode() + examples.labels.tobytes())
        stored = self.folder and self.folder / f"{key.hexdigest()[:16]}.npy"
        if stored and stored.exists():
            return np.asarray(np.load(stored))
        if name not in self.learners:
            self.learners[name] = baselines.learner(name, examples)
        proba = self.learners[name].fit(train)(test)
        if stored:
            stored.parent.mkdir(parents=True, exist_ok=True)
            np.save(stored, proba)
        return proba

    def cross_validate(self, name: str) -> Floats:
        """Repeats by items by categories."""
        proba = np.empty((REPEATS[self.task.name], *self.task.truth.shape), np.float32)
        for repeat, held_out in enumerate(proba):
            folds = np.random.default_rng(repeat).permutation(len(held_out)) % FOLDS
            for fold in range(FOLDS):
                train, test = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
                held_out[test] = self.predict(name, train, test)
        return proba

    def without(self, **inputs: object) -> "Bench":
        return Bench(
            replace(self.task, examples=replace(self.task.examples, **inputs)), self.folder
        )


def measure(proba: Floats, truth: Floats) -> NDArray[np.float64]:
    """MEASURES in per cent: on the items in row 0, and then on each resample of them."""
    true, size = truth > 0, len(truth)
    chosen = np.array([decide(repeat, multi=True) for repeat in proba])
    resamples = np.random.default_rng(0).multinomial(size, np.full(size, 1 / size), RESAMPLES)
    counts = np.vstack([np.ones(size), resamples])
    exact = counts @ (chosen == true).all(axis=2).mean(axis=0) / size
    f1 = 2 * (counts @ (chosen & true)) / np.maximum(counts @ chosen + counts @ true, 1)
    return 100 * np.stack([exact, f1.mean(axis=(0, 2))], axis=1)


def rows(title: str, ours: Floats, theirs: dict[str, Floats], truth: Floats) -> Iterator[str]:
    """The lead is over whichever of their models is best on that measure."""
    mine = measure(ours, truth)
    others = {name: measure(proba, truth) for name, proba in theirs.items()}
    for name, found in {DEFAULT_MODEL: mine, **others}.items():
        yield f"| {title * (found is mine)} | {name} | {found[0, 0]:.1f} | {found[0, 1]:.1f} |"
    leads = []
    for column in range(len(MEASURES)) if others else ():
        lead = (mine - max(others.values(), key=lambda found: found[0, column]))[:, column]
        low, high = np.percentile(lead[1:], [2.5, 97.5])
        leads.append(f"**{lead[0]:+.1f}** ({low:+.1f} to {high:+.1f})")
    if leads:
        yield f"| | lead | {' | '.join(leads)} |"


def compare(bench: Bench) -> Iterator[str]:
    task, texts = bench.task, bench.task.examples.texts
    lines = {task.name: (bench, NETWORKS)}
    if any(texts.catalogue):
        lines[f"{task.name}, picture alone"] = (
            bench.without(texts=Texts([""] * len(texts), seen=texts.seen)),
            NETWORKS,
        )
        lines[f"{task.name}, text alone"] = (
            bench.without(pictures=None, open_picture=None, texts=replace(texts, seen=())),
            ON_TD,
        )
    lines[f"{task.name}, against text models on what the encoder sees"] = bench, ON_TDV
    for title, (variant, rivals) in lines.items():
        theirs = {name: variant.cross_validate(name) for name in rivals}
        yield from rows(title, variant.cross_validate(DEFAULT_MODEL), theirs, task.truth)

    everything = np.arange(len(task.truth))
    unaided = bench.predict(DEFAULT_MODEL, everything[:0], everything)
    yield from rows(f"{task.name}, no labels", unaided[None], {}, task.truth)

    train, test = np.flatnonzero(task.train), np.flatnonzero(~task.train)
    draws = (np.random.default_rng(seed).choice(train, FEW_LABELS, False) for seed in range(DRAWS))
    yield from rows(
        f"{task.name}, {FEW_LABELS} labels against all {len(train)} of its training split",
        np.array([bench.predict(DEFAULT_MODEL, few, test) for few in draws]),
        {name: bench.predict(name, train, test)[None] for name in (FROZEN, TUNED)},
        task.truth[test],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cache", type=Path, help="a folder for the thesis's models' predictions")
    parser.add_argument("--embeddings", type=Path, help="a folder that keeps embeddings")
    parser.add_argument("--encoder", default=DEFAULT_ENCODER)
    parser.add_argument("--sets", nargs="+", choices=PHOTO_SETS, default=PHOTO_SETS)
    options = parser.parse_args()
    print(f"| set | model | {' | '.join(MEASURES)} |\n|---|---|--:|--:|")
    for name in options.sets:
        task = read_photos(options.data, name, encoder=options.encoder, folder=options.embeddings)
        for line in compare(Bench(task, options.cache)):
            print(line, flush=True)


if __name__ == "__main__":
    main()
