from collections.abc import Sequence

import numpy as np
import pytest
from numpy.typing import NDArray

from mlcore.model.words import read_words
from mlcore.model.zero_shot import embed_categories, keyword_scores, keyword_worth, same_stem


class WordSpotter:
    """A text encoder with one axis for each of three words."""

    def texts(self, texts: Sequence[str]) -> NDArray[np.float32]:
        spotted = [[word in text for word in ("place", "town", "event")] for text in texts]
        return np.array(spotted, dtype=np.float32)


def test_name_and_description_count_equally_in_a_category_vector() -> None:
    vectors = embed_categories(WordSpotter(), [("place", "A town view."), ("event", "")])

    assert vectors == pytest.approx(np.array([[0.5**0.5, 0.5**0.5, 0], [0, 0, 1]]))


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [("horse", "horses", True), ("art", "art", True), ("art", "artist", False),
     ("person", "personage", False), ("even", "evening", False)],
)  # fmt: skip
def test_stems_match_across_short_endings_only(first: str, second: str, same: bool) -> None:
    assert same_stem(first, second) is same


def scores_of(texts: list[str], categories: list[str]) -> np.ndarray:
    words = read_words(texts)
    return keyword_scores(words.usage, keyword_worth(words, categories))


def test_accents_and_case_do_not_hide_a_keyword() -> None:
    scores = scores_of(["FETES du village", "Le lac"], ["fête", "montagne"])

    assert (scores > 0).tolist() == [[True, False], [False, False]]


def test_a_word_that_every_text_uses_says_nothing() -> None:
    texts = ["postcard of a bridge", *["postcard of a lake"] * 99]
    postcard, bridge = scores_of(texts, ["postcard", "bridge"])[0]

    assert postcard < bridge / 100
