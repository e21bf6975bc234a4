"""How a text is written: its words as they stand, their pairs, and its capitals and punctuation."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

TOKEN = re.compile(r"\w{1,40}|[^\w\s]")
MOST_TERMS = 30_000
# A word processor makes these of what was typed, so they say nothing of the writer.
TYPED = {"\u2018": "'", "\u2019": "'", "“": '"', "”": '"', "\u2013": "-", "—": "-", "…": "..."}
TYPESET = re.compile("|".join(TYPED))


@dataclass(frozen=True)
class Terms:
    usage: sparse.csr_matrix  # texts by terms: tf-idf, in rows of unit length
    names: NDArray[np.str_]


def read_phrases(texts: Sequence[str]) -> tuple[Terms, Terms]:
    """Runs of one or two tokens, and runs of up to three tokens' shapes, such as "Aa , 0"."""
    split = [TOKEN.findall(TYPESET.sub(lambda mark: TYPED[mark[0]], text)) for text in texts]
    numbers: dict[str, int] = defaultdict(count().__next__)
    tokens = np.fromiter(map(numbers.__getitem__, chain.from_iterable(split)), np.int64)
    owner = np.repeat(np.arange(len(texts)), [len(text) for text in split])
    words = np.array(list(numbers), dtype=str)
    shapes, shape_of = np.unique(np.array([shape(w) for w in numbers], str), return_inverse=True)
    return (
        runs(tokens, words, owner, len(texts), longest=2),
        runs(shape_of[tokens], shapes, owner, len(texts), longest=3),
    )


def shape(token: str) -> str:
    if token[0].isdigit():
        return "0"
    if not token[0].isalpha():
        return token[0]
    return "a" if not token[0].isupper() else "AA" if token.isupper() and len(token) > 1 else "Aa"


def runs(
    tokens: NDArray[np.int64],
    names: NDArray[np.str_],
    owner: NDArray[np.int64],
    size: int,
    *,
    longest: int,
) -> Terms:
    """Each run is one integer, its tokens being the digits: strings would take ten times as long.

    A run that only one text has can say nothing about another, and is left out.
    """
    radix, code = len(names) + 1, np.zeros_like(tokens)
    codes, rows = [], []
    for length in range(1, longest + 1):
        code = code[: len(tokens[length - 1 :])] * radix + tokens[length - 1 :] + 1
        within = owner[: len(code)] == owner[length - 1 :]
        codes.append(code[within])
        rows.append(owner[length - 1 :][within])
    terms, columns = np.unique(np.concatenate(codes), return_inverse=True)
    counts = sparse.csr_matrix(
        (np.ones(len(columns), np.float32), (np.concatenate(rows), columns)), (size, len(terms))
    )
    users = np.bincount(counts.indices, minlength=len(terms))
    kept = np.sort(np.argsort(-users, kind="stable")[: min(MOST_TERMS, (users > 1).sum())])
    digits = terms[kept, None] // radix ** np.arange(longest)[::-1] % radix
    spelt = [" ".join(names[digit - 1] for digit in run if digit) for run in digits.tolist()]
    usage = counts[:, kept]
    if len(kept):
        usage = TfidfTransformer(sublinear_tf=True).fit_transform(usage)
    return Terms(usage, np.array(spelt, dtype=str))
