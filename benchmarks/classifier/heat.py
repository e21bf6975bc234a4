"""Is the heat map faithful? Blur its hottest quarter, and see how far the prediction falls.

python -m benchmarks.classifier.heat DATA

The map is made by painting parts over, so the test spoils them in another way. It is compared with
the same shape at a random place, and with the middle of the picture.
"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter
from scipy import stats
from scipy.special import logit

from benchmarks.classifier.datasets import PHOTO_SETS, Task, load, read_photos
from mlcore.model import DEFAULT_ENCODER, heat
from mlcore.model.classifier import classify
from mlcore.model.examples import Texts
from mlcore.model.explaining import Explainer
from mlcore.model.sights import describe, embed_sights

SIDE = 448


def blurred(picture: Image.Image, mask: NDArray[np.bool_]) -> Image.Image:
    where = Image.fromarray(mask).resize(picture.size, Image.Resampling.NEAREST)
    return Image.composite(picture.filter(ImageFilter.GaussianBlur(SIDE / 15)), picture, where)


def masks(warmth: NDArray[np.float32], rng: np.random.Generator) -> list[NDArray[np.bool_]]:
    hottest = warmth > np.quantile(warmth, 0.75)
    elsewhere = np.roll(hottest, divmod(rng.integers(1, hottest.size), heat.CELLS), (0, 1))
    middle = np.pad(np.ones((2, 2), bool), 1)
    return [hottest, elsewhere, middle]


def falls(task: Task, sights: NDArray[np.float32], count: int) -> Iterator[list[float]]:
    """For each picture, the log-odds that its likeliest category loses, and the map's CPU time."""
    encoder, rng = load(DEFAULT_ENCODER), np.random.default_rng(0)
    found = classify(task.showing(np.flatnonzero(task.train)))
    for row in rng.permutation(np.flatnonzero(~task.train))[:count]:
        explainer, category = (
            Explainer(found.model, item=row, multi=True),
            found.proba[row].argmax(),
        )
        picture = Image.open(task.files[row]).convert("RGB")
        picture.thumbnail((SIDE, SIDE))
        started = time.process_time()
        whole, *views = explainer.of_pictures(
            encoder.pictures([picture, *heat.hidden_views(picture)])
        )
        warmth = heat.heat_map(whole - np.array(views))[category]
        seconds = time.process_time() - started
        vectors = encoder.pictures([picture, *(blurred(picture, m) for m in masks(warmth, rng))])
        text = task.examples.texts.catalogue[row]
        before, *after = (
            logit(explainer.account(Texts([text], [seen]), vector).proba[category])
            for vector, seen in zip(vectors, describe(vectors, sights), strict=True)
        )
        yield [*(before - np.array(after)), seconds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--embeddings", type=Path, help="a folder that keeps embeddings")
    parser.add_argument("--pictures", type=int, default=25, help="of each set")
    options = parser.parse_args()
    sights = embed_sights(load(DEFAULT_ENCODER))
    print("| set | hottest | random | middle | lead on random | lead on middle | wins | CPU s |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    for name in PHOTO_SETS:
        task = read_photos(options.data, name, folder=options.embeddings)
        hottest, *others, seconds = np.array([*falls(task, sights, options.pictures)]).T
        spread = stats.t.ppf(0.975, len(hottest) - 1)
        cells = [f"{fall.mean():.2f}" for fall in (hottest, *others)]
        for lead in hottest - others:
            cells.append(f"{lead.mean():+.2f} ± {spread * stats.sem(lead):.2f}")
        cells += [f"{(hottest > others[0]).sum()} of {len(hottest)}", f"{np.median(seconds):.1f}"]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
