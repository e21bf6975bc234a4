"""Which of English, French and German a text is in."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import Any

from citystories.knowledge.models import LANGUAGES

READ = 500  # letters
WORDS_TO_STAND_ALONE = 8  # that are not names; with fewer, the collection's language counts too


@cache
def _detector() -> Any:
    from lingua import Language, LanguageDetectorBuilder

    languages = Language.ENGLISH, Language.FRENCH, Language.GERMAN
    return LanguageDetectorBuilder.from_languages(*languages).build()


def detect_language(text: str, *, stated: str = "", usual: str = "") -> str:
    """The catalogue's word if it gives one; otherwise the text's, weighed against the usual one."""
    if (code := stated.partition("-")[0]) in LANGUAGES and ";" not in stated:
        return code
    found = _detector().compute_language_confidence_values(text[:READ])
    odds = {value.language.iso_code_639_1.name.lower(): value.value for value in found}
    if usual:
        # Names mislead: "Coeur d'Alene" is no French caption. The other words are the evidence.
        plain = sum(word.islower() for word in re.findall(r"\w{2,}", text[:READ]))
        odds[usual] += max(0.1, 1 - plain / WORDS_TO_STAND_ALONE) ** 3
    return max(LANGUAGES, key=odds.__getitem__)


def usual_language(texts: Iterable[tuple[str, str]]) -> str:
    """From each item's text and stated language. Long texts count for more."""
    letters: Counter[str] = Counter()
    for text, stated in texts:
        letters[detect_language(text, stated=stated)] += min(len(text), READ)
    return max(LANGUAGES, key=letters.__getitem__)
