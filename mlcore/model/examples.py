"""What every classifier here is given, and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from mlcore.model.reasons import Reason

Floats = NDArray[np.float32]
Arrays = Mapping[str, NDArray[Any]]


@dataclass(frozen=True)
class Texts:
    """Each item's words, in the four parts of the thesis. A part that nobody has may be empty."""

    catalogue: Sequence[str]  # TD: title, description and tags
    seen: Sequence[str] = ()  # V: what the image model sees in the picture
    entities: Sequence[str] = ()  # E: the names of linked entities
    topics: Sequence[str] = ()  # C: their DBpedia types and categories

    def __len__(self) -> int:
        return len(self.catalogue)

    def joined(self, parts: str = "TDVEC") -> list[str]:
        """One text per item, from parts named as in "TD", "TDV", "TDVE" or "EC"."""
        named = {"T": self.catalogue, "V": self.seen, "E": self.entities, "C": self.topics}
        chosen = [part for letter, part in named.items() if letter in parts and len(part)]
        rows = zip([""] * len(self), *chosen, strict=True)
        return ["\n".join(filter(None, row)) for row in rows]


@dataclass(frozen=True)
class Examples:
    """Every item, labelled or not. All but the categories and their vectors run over items."""

    ids: NDArray[np.int64]  # they fix each item's fold
    pictures: NDArray[np.floating[Any]] | None  # unit vectors, NaN where there is no picture
    texts: Texts
    categories: Sequence[str]  # written "name: description"
    category_vectors: NDArray[np.floating[Any]] | None  # from `embed_categories`
    labels: Floats  # 0 to 1, NaN in each cell that nobody has judged
    weights: Floats  # 1 is one certain label
    multi: bool
    features: NDArray[np.floating[Any]] | None = None  # any further numbers, NaN where unknown
    open_picture: Callable[[int], Image.Image | None] | None = None  # by row, for raw pixels
    reasons: Sequence[Reason] = ()


@dataclass(frozen=True)
class Predictions:
    proba: Floats  # items by categories; a row of NaN where there was nothing to go on
    fold: NDArray[np.int64]  # the fold that held the item out, or -1 if no model trained on it
    disagreement: Floats  # 0 to 1: how far picture and text, or the folds, contradict each other
    model: Arrays = field(default_factory=dict)  # what was learned, if the classifier tells


def decide(proba: Floats, *, multi: bool) -> NDArray[np.bool_]:
    """The likeliest category and, if there may be many, all above a half. None for NaN."""
    likeliest = np.arange(proba.shape[1]) == proba.argmax(axis=1)[:, None]
    return np.asarray((likeliest | (multi & (proba > 0.5))) & ~np.isnan(proba))
