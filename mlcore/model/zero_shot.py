"""What an item seems to be from the categories' names and descriptions alone."""

from collections import Counter
from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize

from mlcore.model.words import Words, word_counter

PROMPTS = ("{}", "a photo of {}.", "this is a photo of {}.", "an old picture of {}.")

# Log-odds per unit of cosine similarity, and for a text that uses a category's name.
PICTURE_SCALE = 70.0
KEYWORD_SCALE = 3.0
# A phrase that is close to every picture is partly a common subject, partly just a vague phrase.
VAGUENESS = 0.5
# How many categories an item is expected to have, when it may have many.
USUAL_COUNT = 1.4


class TextEncoder(Protocol):
    def texts(self, texts: Sequence[str]) -> NDArray[np.float32]: ...


def embed_categories(
    encoder: TextEncoder, categories: Sequence[tuple[str, str]]
) -> NDArray[np.float32]:
    """One unit vector per (name, description): the mean over prompts for each of the two."""
    vectors = []
    for name, description in categories:
        subjects = [subject for subject in (name.strip(), description.strip(" .\n")) if subject]
        prompts = [prompt.format(subject) for subject in subjects or [""] for prompt in PROMPTS]
        vectors.append(encoder.texts(prompts).mean(axis=0))
    return np.asarray(normalize(vectors), dtype=np.float32)


def picture_scores(
    pictures: NDArray[np.float32], present: NDArray[np.bool_], vectors: NDArray[np.float32]
) -> NDArray[np.float32]:
    """Log-odds from how much nearer a picture is to one category than to the others.

    SigLIP's own sigmoid asks whether a text is this picture's caption, and is near zero for
    every category. Only the differences say something, so both means are taken out.
    """
    similarity = (pictures @ vectors.T)[present]
    scores = np.zeros((len(pictures), len(vectors)), dtype=np.float32)
    if len(vectors) == 1:
        # There is no other category to compare with, only the other pictures.
        similarity -= similarity.sum(axis=0) / max(len(similarity), 1)
    else:
        # The mean of a handful of pictures is what they show, not how vague the phrase is.
        similarity -= VAGUENESS * similarity.sum(axis=0) / (len(similarity) + 5)
        similarity -= similarity.mean(axis=1, keepdims=True)
    scores[present] = PICTURE_SCALE * similarity
    return scores


def picture_slope(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    """How `picture_scores` changes with a picture's vector: dimensions by categories."""
    mean = vectors.mean(axis=0) if len(vectors) > 1 else 0
    return np.asarray(PICTURE_SCALE * (vectors - mean).T, dtype=np.float32)


def keyword_scores(usage: sparse.csr_matrix, worth: NDArray[np.float32]) -> NDArray[np.float32]:
    """Log-odds from the texts' use of terms, each worth up to 1 for a category."""
    return np.asarray(KEYWORD_SCALE * np.minimum(usage.sign() @ worth, 1), dtype=np.float32)


def keyword_worth(words: Words, categories: Sequence[str]) -> NDArray[np.float32]:
    """How far each word is one of a category's own, given as "name: description".

    A word of the description counts a third of the name. A word counts for less the more
    categories share it and the more texts use it, which disposes of "the" in any language.
    """
    split = word_counter().build_analyzer()
    sharing = Counter(word for category in categories for word in set(split(category)))
    uses = words.usage.sign()
    rarity = (1 - np.asarray(uses.sum(axis=0)).ravel() / (words.present.sum() + 5)) ** 2
    by_start: dict[str, list[int]] = {}
    for index, word in enumerate(words.vocabulary):
        by_start.setdefault(word[:3], []).append(index)

    worth = np.zeros((len(words.vocabulary), len(categories)), dtype=np.float32)
    for column, category in enumerate(categories):
        name, _, description = category.partition(":")
        keywords = {word: 1 / 3 for word in split(description) if len(word) > 3}
        keywords |= {word: len(split(name)) ** -0.5 for word in split(name)}
        for keyword, weight in keywords.items():
            for index in by_start.get(keyword[:3], []):
                if same_stem(keyword, words.vocabulary[index]):
                    value = weight * rarity[index] / sharing[keyword]
                    worth[index, column] = max(worth[index, column], value)
    return worth


def same_stem(first: str, second: str) -> bool:
    """Whether two words differ only in a short ending, as "horse" and "horses" do."""
    shared = max(end for end in range(len(first) + 1) if first[:end] == second[:end])
    return first == second or (shared >= 4 and len(first) + len(second) - 2 * shared <= 2)


def base_log_odds(category_count: int, *, multi: bool) -> float:
    """The log-odds of a category before anything is known of the item."""
    if not multi:
        return 0.0
    share = min(USUAL_COUNT / category_count, 0.4)
    # Evidence of either sign raises the mean of a small probability, so start a little lower.
    return float(np.log(share / (1 - share)) - (0.5 - share))
