"""Titles and descriptions as features that work in any language and survive inflection."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer

from mlcore.model.reasons import words_in

MOST_WORDS = 50_000
MOST_NGRAMS = 15_000


@dataclass(frozen=True)
class Words:
    """Tf-idf over words, each word spelt out as character n-grams.

    The features are `usage @ spelling`, but that product is never formed: it has twenty times
    the entries, and spelling out every text anew would take a minute for a large collection.
    """

    usage: sparse.csr_matrix  # texts by words, rows of unit length
    spelling: sparse.csr_matrix  # words by n-grams, rows of unit length
    vocabulary: NDArray[np.str_]
    idf: NDArray[np.float32]

    @property
    def present(self) -> NDArray[np.bool_]:
        return np.asarray(np.diff(self.usage.indptr) > 0)


def read_words(texts: Sequence[str]) -> Words:
    counter = word_counter(max_features=MOST_WORDS)
    if not any(map(words_in, texts)):
        nothing = sparse.csr_matrix((len(texts), 0), dtype=np.float32)
        return Words(nothing, nothing[:0], np.array([], str), np.zeros(0, np.float32))
    weigher = TfidfTransformer(sublinear_tf=True)
    usage = weigher.fit_transform(counter.fit_transform(texts))
    vocabulary = counter.get_feature_names_out()
    spelling = speller(max_features=MOST_NGRAMS).fit_transform(vocabulary)
    return Words(usage, spelling, vocabulary, weigher.idf_)


def word_counter(max_features: int | None = None) -> CountVectorizer:
    return CountVectorizer(analyzer=words_in, max_features=max_features, dtype=np.float32)


def speller(max_features: int | None = None) -> TfidfVectorizer:
    return TfidfVectorizer(
        analyzer="char_wb",
        ngram_range=(4, 5),
        use_idf=False,
        max_features=max_features,
        dtype=np.float32,
    )
