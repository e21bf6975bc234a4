"""What the image model sees in a picture, in words: the thesis's visual labels, V."""

from importlib.resources import files
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mlcore.model.examples import Floats

if TYPE_CHECKING:
    from mlcore.model.zero_shot import TextEncoder

SIGHTS = (
    files(__package__).joinpath("sights.txt").read_text("utf-8").strip().replace("\n", ", ")
).split(", ")
PER_PICTURE = 5


def embed_sights(encoder: "TextEncoder") -> Floats:
    return encoder.texts([f"a photo of {sight}." for sight in SIGHTS])


def describe(pictures: NDArray[np.floating[Any]], sight_vectors: Floats) -> list[str]:
    """The sights nearest to each picture, nearest first; "" for a row of NaN."""
    described = []
    for start in range(0, len(pictures), 4096):
        nearness = pictures[start : start + 4096].astype(np.float32) @ sight_vectors.T
        nearest = np.argsort(-nearness, axis=1)[:, :PER_PICTURE].tolist()
        described += [
            "" if missing else ", ".join(SIGHTS[index] for index in row)
            for row, missing in zip(nearest, np.isnan(nearness[:, 0]), strict=True)
        ]
    return described
