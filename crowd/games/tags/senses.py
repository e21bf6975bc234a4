"""What a word may mean, when nobody says whether it is English, French or German.

A word has a set of *senses*: itself, what it may be the plural of, and their translations. Two
words match if they share one. There is no stemming, so that a farmer stays apart from a farm.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from importlib.resources import files
from itertools import islice, product

from citystories.archive.words import fold

Senses = frozenset[str]

SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
ARTICLE = re.compile(r"^(?:the|an?|les?|la|l|une?|des|der|die|das|eine?) (?=\w\w)")
# A plural's ending, the singular's, and the fewest letters of a word that the rule is tried on.
PLURALS = [
    (re.compile(plural + "$"), singular, shortest)
    for plural, singular, shortest in (
        ("(?<!s)s", "", 4),
        ("(?<=[sxzho])es", "", 5),
        ("ies", "y", 5),
        ("ves", "f", 6),
        ("ves", "fe", 5),
        ("men", "man", 6),
        ("(?<=u)x", "", 4),
        ("aux", "al", 6),
        ("innen", "in", 8),
        ("en", "", 7),
        ("(?<=e)n", "", 6),
        ("(?<=el)n", "", 6),
        ("e", "", 7),
    )
]
UMLAUT_PLURAL = re.compile(r"[äöü]u?[^aeiouäöü]+(er?)$")
MOST_READINGS = 32


def singulars(word: str) -> Iterator[str]:
    yield word
    for plural, singular, shortest in PLURALS:
        if len(word) >= shortest and plural.search(word):
            yield plural.sub(singular, word)


def spellings(text: str) -> set[str]:
    """Without case, accents or article; and `Brücke` also as `bruecke`."""
    lower = unicodedata.normalize("NFC", text.casefold())
    return {ARTICLE.sub("", fold(form)) for form in (lower, lower.translate(SPELLED_OUT))} - {""}


def joined(text: str) -> set[str]:
    """`steam boat`, `steam-boat` and `steamboat` are one."""
    return {spelling.replace(" ", "") for spelling in spellings(text)}


@lru_cache(maxsize=8192)
def readings(text: str) -> Senses:
    """The ways that a word or short phrase would stand in a dictionary."""
    found = set(listed := joined(text))
    if not listed & glossary().keys():  # A listed word is no plural of another: "glasses".
        for spelling in spellings(text):
            forms = product(*map(singulars, spelling.split()))
            found |= set(map("".join, islice(forms, MOST_READINGS)))
        if plural := UMLAUT_PLURAL.search(lower := unicodedata.normalize("NFC", text.casefold())):
            found |= joined(lower[: plural.start(1)])
    return frozenset(found.union(*(glossary().get(form, ()) for form in found)))


def index(groups: Iterable[Iterable[str]]) -> dict[str, set[str]]:
    """From each way of writing a group's words to the sense that they share."""
    senses: dict[str, set[str]] = {}
    for group in map(list, groups):
        for word in group:
            for form in joined(word):
                senses.setdefault(form, set()).add(f"={fold(group[0])}")
    return senses


@cache
def glossary() -> Mapping[str, set[str]]:
    lines = files(__package__).joinpath("glossary.txt").read_text("utf-8").splitlines()
    return index(re.split("[,|]", line) for line in lines if not line.startswith("#"))


class Lexicon:
    """The glossary, with further groups of words that mean the same."""

    def __init__(self, groups: Iterable[Iterable[str]] = (), base: "Lexicon | None" = None) -> None:
        self.extra, self.base = index(groups), base

    def senses(self, word: str) -> Senses:
        found = self.base.senses(word) if self.base else readings(word)
        return found.union(*(self.extra[form] for form in found if form in self.extra))

    def among(self, word: str, others: Iterable[str]) -> str | None:
        """The first of `others` that the word matches."""
        senses = self.senses(word)
        return next((other for other in others if not senses.isdisjoint(self.senses(other))), None)

    def distinct(self, words: Iterable[str], *, without: Iterable[str] = ()) -> list[str]:
        """Each thing once, in the first words for it."""
        taken = set[str]().union(*map(self.senses, without))
        kept = []
        for word in words:
            if (senses := self.senses(word)) and taken.isdisjoint(senses):
                kept.append(word)
                taken |= senses
        return kept
