"""How a text is written: its words as they stand, their pairs, and its capitals and punctuation."""

import re
from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

TOKEN = re.compile(r"\w{1,40}|[^\w\s]")
MOST_TERMS = 30_000
PHRASE_TOKENS, STYLE_TOKENS = 2, 3
# A word processor makes these of what was typed, so they say nothing of the writer.
TYPED = {"\u2018": "'", "\u2019": "'", "“": '"', "”": '"', "\u2013": "-", "—": "-", "…": "..."}
TYPESET = re.compile("|".join(TYPED))


@dataclass(frozen=True)
class Terms:
    usage: sparse.csr_matrix  # texts by terms: tf-idf, in rows of unit length
    names: NDArray[np.str_]
    idf: NDArray[np.float32]


def tokens_in(text: str) -> list[str]:
    return TOKEN.findall(TYPESET.sub(lambda mark: TYPED[mark[0]], text))


def runs_in(text: str) -> tuple[list[str], list[str]]:
    """One text's terms, named as `read_phrases` names them."""

    def joined(tokens: list[str], longest: int) -> list[str]:
        spans = ((at, n) for n in range(1, longest + 1) for at in range(len(tokens) - n + 1))
        return [" ".join(tokens[at : at + n]) for at, n in spans]

    tokens = tokens_in(text)
    return joined(tokens, PHRASE_TOKENS), joined(list(map(shape, tokens)), STYLE_TOKENS)


def read_phrases(texts: Sequence[str]) -> tuple[Terms, Terms]:
    """Runs of one or two tokens, and runs of up to three tokens' shapes, such as "Aa , 0"."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    numbered, lengths = array("i"), []
    for found in map(tokens_in, texts):
        numbered.extend(map(numbers.__getitem__, found))
        lengths.append(len(found))
    tokens, owner = np.asarray(numbered), np.repeat(np.arange(len(texts), dtype=np.int32), lengths)
    words = np.array(list(numbers), dtype=str)
    shapes, shape_of = np.unique(np.array([shape(w) for w in numbers], str), return_inverse=True)
    return (
        runs(tokens, words, owner, len(texts), longest=PHRASE_TOKENS),
        runs(shape_of[tokens], shapes, owner, len(texts), longest=STYLE_TOKENS),
    )


def shape(token: str) -> str:
    if token[0].isdigit():
        return "0"
    if not token[0].isalpha():
        return token[0]
    return "a" if not token[0].isupper() else "AA" if token.isupper() and len(token) > 1 else "Aa"


def runs(
    tokens: NDArray[np.integer[Any]],
    names: NDArray[np.str_],
    owner: NDArray[np.int32],
    size: int,
    *,
    longest: int,
) -> Terms:
    """Each run is one integer, its tokens being the digits: strings would take ten times as long.

    A run that only one text has can say nothing about another, and is left out.
    """
    radix, code = len(names) + 1, np.zeros(len(tokens), np.int64)
    codes, tables = [], []
    for length in range(1, longest + 1):
        code = code[: len(tokens[length - 1 :])] * radix + tokens[length - 1 :] + 1
        within = owner[: len(code)] == owner[length - 1 :]
        distinct, table = counted(code[within], owner[length - 1 :][within], size)
        codes.append(distinct)
        tables.append(table)
    terms, counts = np.concatenate(codes), sparse.hstack(tables, format="csr")
    users = np.bincount(counts.indices, minlength=len(terms))
    kept = np.sort(np.argsort(-users, kind="stable")[: min(MOST_TERMS, (users > 1).sum())])
    digits = terms[kept, None] // radix ** np.arange(longest)[::-1] % radix
    spelt = [" ".join(names[digit - 1] for digit in run if digit) for run in digits.tolist()]
    usage, idf = counts[:, kept], np.zeros(0, np.float32)
    if len(kept):
        weigher = TfidfTransformer(sublinear_tf=True).fit(usage)
        usage, idf = weigher.transform(usage), weigher.idf_
    return Terms(usage, np.array(spelt, dtype=str), idf)


def counted(
    codes: NDArray[np.int64], owner: NDArray[np.int32], size: int
) -> tuple[NDArray[np.int64], sparse.csr_matrix]:
    """The distinct codes in order, and how often each text has each."""
    distinct, columns = np.unique(codes, return_inverse=True)
    ones = np.ones(len(codes), np.float32)
    return distinct, sparse.csr_matrix((ones, (owner, columns)), (size, len(distinct)))
