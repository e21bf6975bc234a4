"""What people tell the model about its reasons. Importing this loads nothing heavy."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

ADDED = "added"
SOURCES = ("words", "entities", "topics", "seen")
WORD = re.compile(r"\w{2,}")


class Reason(NamedTuple):
    """A term that speaks for a category, or one that must not count where it was read."""

    source: str  # ADDED, or the one of SOURCES in which it is wrong
    term: str
    category: int


def words_in(text: str) -> list[str]:
    """In lower case and without accents, as the model reads them."""
    text = text.lower()
    if not text.isascii():
        text = "".join(
            c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c)
        )
    return WORD.findall(text)


def folded(text: str) -> str:
    return " ".join(words_in(text))


def mentions(text: str, terms: Iterable[str]) -> list[bool]:
    """Whether the text has each of these folded terms, as whole words."""
    padded = f" {folded(text)} "
    return [f" {term} " in padded for term in terms]


def allowed_by(
    reasons: Sequence[Reason], source: str, names: Iterable[str], *, count: int, multi: bool
) -> NDArray[np.bool_] | None:
    """Terms by categories: false where the term holds a word that was marked as wrong."""
    wrong: dict[str, list[int]] = {}
    for reason in reasons:
        for word in words_in(reason.term) if reason.source == source else ():
            # With one choice, a word would still speak for a category by speaking against the rest.
            wrong.setdefault(word, []).extend([reason.category] if multi else range(count))
    if not wrong:
        return None
    barred = [[c for word in words_in(name) for c in wrong.get(word, ())] for name in names]
    allowed = np.ones((len(barred), count), bool)
    for row, categories in enumerate(barred):
        if categories:
            allowed[row, categories] = False
    return allowed
