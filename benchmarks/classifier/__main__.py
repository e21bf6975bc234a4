"""How well the default classifier does, from no label to all of them, as Markdown.

    python -m benchmarks.classifier DATA [--embeddings FOLDER] [--encoder NAME] [--only SET ...]

DATA holds classification/*.csv (id, image, title, description, labels, split), the pictures under
collections/, and the articles under crowd/. For photos, labels are drawn from `train`, and `valid`
and `test` are scored together. Articles are scored by repeated 10-fold cross-validation.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.classifier.datasets import (
    ARTICLE_SETS,
    PHOTO_SETS,
    Task,
    read_articles,
    read_photos,
)
from benchmarks.classifier.scoring import MEASURES, cross_validate, score
from mlcore.model import DEFAULT_ENCODER
from mlcore.model.classifier import classify
from mlcore.model.examples import Examples, Texts

LABEL_COUNTS = (0, 5, 50, 100)


def variants(task: Task) -> Iterator[tuple[str, Examples]]:
    examples = task.examples
    yield task.name, examples
    if any(written := examples.texts.catalogue):
        unwritten = Texts([""] * len(written), examples.texts.seen)
        yield f"{task.name}, picture alone", replace(examples, texts=unwritten)
        yield f"{task.name}, text alone", replace(examples, pictures=None, texts=Texts(written))


def photo_rows(task: Task, draws: int) -> Iterator[str]:
    train, scored = np.flatnonzero(task.train), ~task.train
    for name, examples in variants(task):
        for count in [*LABEL_COUNTS, len(train)]:
            scores = []
            for seed in range(draws if 0 < count < len(train) else 1):
                labels = task.showing(np.random.default_rng(seed).permutation(train)[:count]).labels
                proba = classify(replace(examples, labels=labels)).proba
                scores.append(score(proba[scored], task.truth[scored], multi=True))
            yield row("" if count else f"{name} ({scored.sum()} scored)", count, scores)


def article_row(data: Path, name: str, repeats: int) -> str:
    scores = []
    for seed in range(repeats):
        examples = read_articles(data, name, seed=seed)
        proba = cross_validate(examples, folds=10, seed=seed)
        scores.append(score(proba, examples.labels, multi=False))
    return row(f"{name} ({len(proba)} scored)", "10-fold", scores)


def row(name: str, labels: int | str, scores: list[list[float]]) -> str:
    cells = [f"{mean:.1f}" for mean in np.mean(scores, axis=0)]
    if len(scores) > 1:
        cells[0] += f" ± {np.std(scores, axis=0, ddof=1)[0]:.1f}"
    return f"| {name} | {labels} | {' | '.join(cells)} |"


def main() -> None:
    sets = [*PHOTO_SETS, *ARTICLE_SETS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--embeddings", type=Path, help="a folder that keeps them between runs")
    parser.add_argument("--encoder", default=DEFAULT_ENCODER)
    parser.add_argument("--only", nargs="+", choices=sets, default=sets)
    parser.add_argument("--draws", type=int, default=10, help="of the photos' labels")
    parser.add_argument("--repeats", type=int, default=3, help="of the articles' cross-validation")
    options = parser.parse_args()
    print(f"| set | labels | {' | '.join(MEASURES)} |\n|---|{'--:|' * (len(MEASURES) + 1)}")
    for name in options.only:
        if name in ARTICLE_SETS:
            print(article_row(options.data, name, options.repeats), flush=True)
        else:
            task = read_photos(
                options.data, name, encoder=options.encoder, folder=options.embeddings
            )
            print(*photo_rows(task, options.draws), sep="\n", flush=True)


if __name__ == "__main__":
    main()
