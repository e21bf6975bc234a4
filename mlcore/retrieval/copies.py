"""Whether a picture is a cut-out of another.

An embedding says what a picture shows, so a cropped street is as near to other streets as to its
original. Among those near ones, the original is the one that it can be laid over.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

Floats = NDArray[np.float32]

SIDE = 32
SIZES = range(16, SIDE + 1, 2)  # of the cut-out, across and down: half of the picture, or more
BLUR = 1.5
FITS = 0.6  # the correlation from which a picture may be the original
RIVALS = 0.05  # how far behind the best another may be, such as a second print


def miniature(picture: Image.Image) -> NDArray[np.int8]:
    """The picture's fine detail in grey, which a tint or a fading leaves alone."""
    grey = picture.convert("L").resize((SIDE * 2, SIDE * 2), Image.Resampling.HAMMING)
    sharp, soft = (
        np.asarray(each.reduce(2), np.float32)
        for each in (grey, grey.filter(ImageFilter.GaussianBlur(BLUR * 2)))
    )
    # The root keeps one bold edge, such as a card's border, from outweighing all others.
    detail = np.sign(sharp - soft) * np.sqrt(np.abs(sharp - soft))
    return np.rint(detail * 7).astype(np.int8)


def originals(
    query: NDArray[np.int8], candidates: Sequence[NDArray[np.int8]]
) -> list[tuple[int, float]]:
    """The positions of the miniatures that the query is a copy of, the best fit first."""
    fits = _fit(query, np.array(candidates).reshape(-1, SIDE, SIDE))
    least = max(FITS, fits.max(initial=0) - RIVALS)
    order = np.argsort(-fits, kind="stable").tolist()
    return [(n, float(fits[n])) for n in order if fits[n] >= least]


def _fit(query: NDArray[np.int8], candidates: NDArray[np.int8]) -> Floats:
    """For each candidate, the correlation with the query where that lies best over it."""
    placings, overlaps, windows = _placings()
    part, wholes = query.astype(np.float32), candidates.astype(np.float32)
    count = len(placings)
    placed_down = (placings @ part).reshape(count, -1)
    lengths = (part.T @ overlaps @ part).reshape(count, -1) @ overlaps.reshape(count, -1).T
    best = np.empty(len(wholes), np.float32)
    for number, whole in enumerate(wholes):
        products = placed_down @ (whole @ placings).reshape(count, -1).T
        best[number] = (products / np.sqrt(lengths * (windows @ whole**2 @ windows.T) + 1)).max()
    return best


@cache
def _placings() -> tuple[Floats, Floats, Floats]:
    """Along one side: the matrices that shrink a miniature into each window, and the windows."""
    placings = []
    for size in SIZES:
        centres = (np.arange(size) + 0.5) * SIDE / size - 0.5
        shrink = np.maximum(0, 1 - np.abs(np.arange(SIDE) - centres[:, None]) * size / SIDE)
        shrink /= shrink.sum(axis=1, keepdims=True)
        placings += [
            np.pad(shrink, ((at, SIDE - size - at), (0, 0))) for at in range(SIDE - size + 1)
        ]
    stacked = np.array(placings, np.float32)
    overlaps: Floats = stacked.transpose(0, 2, 1) @ stacked
    return stacked, overlaps, np.sign(stacked.sum(axis=2))
