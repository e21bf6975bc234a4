"""Each source of evidence about an item, as the regression takes it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcore.model.examples import Examples, Floats
from mlcore.model.phrases import read_phrases
from mlcore.model.regression import Input
from mlcore.model.words import read_words
from mlcore.model.zero_shot import keyword_scores, picture_scores

# The standard deviation of the prior on each input's coefficients.
SPREADS = {
    "picture": 3.5,
    "seen": 1.5,
    "words": 2.0,
    "phrases": 3.0,
    "style": 2.0,
    "opening": 1.5,
    "opening_style": 1.0,
    "entities": 1.5,
    "topics": 1.5,
    "features": 0.7,
}
OPENING = 16  # words
# These two come from the pixels. All others come from what people wrote or said.
PICTORIAL = ("picture", "seen")


def read_inputs(examples: Examples) -> tuple[dict[str, Input], NDArray[np.bool_]]:
    """The inputs that any item has, by name; and which items have at least one."""
    texts = examples.texts
    no_guess = np.zeros(examples.labels.shape, np.float32)
    inputs, present = {}, np.zeros(len(texts), bool)
    if examples.pictures is not None:
        present = np.asarray(np.isfinite(examples.pictures).all(axis=1))
        inputs["picture"] = picture_input(
            examples.pictures, present, examples.category_vectors, no_guess
        )
    parts = {"words": "TD", "seen": "V", "entities": "E", "topics": "C"}
    for name, part in parts.items():
        words = read_words(texts.joined(part))
        if words.present.any():
            # The picture has already been compared with each category's name.
            guess = no_guess if name == "seen" else keyword_scores(words, examples.categories)
            guess = guess if name == "words" else guess / np.float32(3)
            inputs[name] = Input(
                guess, words.usage, SPREADS[name], words.spelling, words.vocabulary.astype("U40")
            )
            present = present | words.present
    if "words" in inputs:
        # A text opens with its title, which says more for its length than the rest.
        openings = [" ".join(text.split(None, OPENING)[:OPENING]) for text in texts.catalogue]
        names = "phrases", "style", "opening", "opening_style"
        found = *read_phrases(texts.catalogue), *read_phrases(openings)
        for name, terms in zip(names, found, strict=True):
            inputs[name] = Input(no_guess, terms.usage, SPREADS[name], names=terms.names)
    if examples.features is not None:
        known = np.ma.masked_invalid(examples.features)
        scores = ((known - known.mean(axis=0)) / known.std(axis=0)).filled(0).clip(-4, 4)
        inputs["features"] = Input(no_guess, scores.astype(np.float32), SPREADS["features"])
        present = present | np.isfinite(examples.features).any(axis=1)
    return inputs, present


def picture_input(
    pictures: NDArray[np.floating[Any]],
    present: NDArray[np.bool_],
    vectors: NDArray[np.floating[Any]] | None,
    no_guess: Floats,
) -> Input:
    features = np.array(pictures, dtype=np.float32)
    features[~present] = 0
    guess = no_guess
    if vectors is not None:
        guess = picture_scores(features, present, vectors.astype(np.float32))
    # Centred, so that a missing picture is an average one, and scaled to unit length on average,
    # so that one prior fits a collection of near twins as well as a mixed one.
    count = max(int(present.sum()), 1)
    features -= (features.sum(axis=0, dtype=np.float64) / count).astype(np.float32)
    features[~present] = 0
    energy = np.einsum("ij,ij->i", features, features).sum(dtype=np.float64) / count
    return Input(guess, features, SPREADS["picture"] / max(float(energy), 0.01) ** 0.5)
