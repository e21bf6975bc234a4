"""Each source of evidence about an item, as the regression takes it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mlcore.model.examples import Examples, Floats
from mlcore.model.phrases import read_phrases
from mlcore.model.reasons import ADDED, allowed_by, folded, mentions
from mlcore.model.regression import Input
from mlcore.model.words import Words, read_words
from mlcore.model.zero_shot import keyword_scores, keyword_worth, picture_scores, picture_slope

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
    ADDED: 1.0,
}
PARTS = {"words": "TD", "seen": "V", "entities": "E", "topics": "C"}
# What using a category's words counts for. The picture has already been compared with them.
KEYWORD_SHARES = {"words": 1, "seen": 0, "entities": 1 / 3, "topics": 1 / 3, ADDED: 1}
RUNS = ("phrases", "style", "opening", "opening_style")
STYLES = ("style", "opening_style")
LONGEST_WORD = 40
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
    for name, part in PARTS.items():
        words = read_words(texts.joined(part))
        if words.present.any():
            inputs[name] = words_input(name, words, examples)
            present = present | words.present
    if "words" in inputs:
        openings = list(map(opening_of, texts.catalogue))
        found = *read_phrases(texts.catalogue), *read_phrases(openings)
        for name, terms in zip(RUNS, found, strict=True):
            inputs[name] = Input(
                no_guess,
                terms.usage,
                SPREADS[name],
                names=terms.names,
                allowed=None if name in STYLES else allowed_in("words", terms.names, examples),
                reading={"terms": terms.names, "idf": terms.idf},
            )
    if any(reason.source == ADDED for reason in examples.reasons):
        inputs[ADDED] = added_input(examples)
    if examples.features is not None:
        known = np.ma.masked_invalid(examples.features)
        scores = ((known - known.mean(axis=0)) / known.std(axis=0)).filled(0).clip(-4, 4)
        scores = scores.astype(np.float32)
        reading = {"ids": examples.ids, "rows": scores}
        inputs["features"] = Input(no_guess, scores, SPREADS["features"], reading=reading)
        present = present | np.isfinite(examples.features).any(axis=1)
    return inputs, present


def opening_of(text: str) -> str:
    """A text opens with its title, which says more for its length than the rest."""
    return " ".join(text.split(None, OPENING)[:OPENING])


def allowed_in(source: str, names: NDArray[np.str_], examples: Examples) -> NDArray[Any] | None:
    count = len(examples.categories)
    return allowed_by(examples.reasons, source, names, count=count, multi=examples.multi)


def words_input(name: str, words: Words, examples: Examples) -> Input:
    allowed = allowed_in(name, words.vocabulary, examples)
    worth = keyword_worth(words, examples.categories)
    worth = worth if allowed is None else worth * allowed
    return Input(
        keyword_scores(words.usage, worth) * np.float32(KEYWORD_SHARES[name]),
        words.usage,
        SPREADS[name],
        words.spelling,
        words.vocabulary.astype(f"U{LONGEST_WORD}"),
        allowed,
        {"idf": words.idf, "worth": worth},
    )


def added_input(examples: Examples) -> Input:
    """Each added reason starts as strong as its category's own name. Labels may then adjust it."""
    added = [reason for reason in examples.reasons if reason.source == ADDED]
    terms = sorted({folded(reason.term) for reason in added})
    worth = np.zeros((len(terms), len(examples.categories)), np.float32)
    for reason in added:
        worth[terms.index(folded(reason.term)), reason.category] = 1
    uses = np.array([np.array(mentions(text, terms)) for text in examples.texts.joined()])
    usage, names = sparse.csr_matrix(uses, dtype=np.float32), np.array(terms)
    return Input(
        keyword_scores(usage, worth),
        usage,
        SPREADS[ADDED],
        names=names,
        allowed=worth > 0,
        reading={"terms": names, "worth": worth},
    )


def picture_input(
    pictures: NDArray[np.floating[Any]],
    present: NDArray[np.bool_],
    vectors: NDArray[np.floating[Any]] | None,
    no_guess: Floats,
) -> Input:
    features = np.array(pictures, dtype=np.float32)
    features[~present] = 0
    guess, slope = no_guess, np.zeros((features.shape[1], no_guess.shape[1]), np.float32)
    if vectors is not None:
        slope = picture_slope(vectors.astype(np.float32))
        guess = picture_scores(features, present, vectors.astype(np.float32))
    # Centred, so that a missing picture is an average one, and scaled to unit length on average,
    # so that one prior fits a collection of near twins as well as a mixed one.
    count = max(int(present.sum()), 1)
    mean = (features.sum(axis=0, dtype=np.float64) / count).astype(np.float32)
    features -= mean
    features[~present] = 0
    energy = np.einsum("ij,ij->i", features, features).sum(dtype=np.float64) / count
    reading = {"mean": mean, "mean_guess": guess.sum(axis=0) / count, "slope": slope}
    spread = SPREADS["picture"] / max(float(energy), 0.01) ** 0.5
    return Input(guess, features, spread, reading=reading)
