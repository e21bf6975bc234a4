"""How a text is written: its sentiment, modality and length (Shabani, 2023, section 6.1)."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

NAMES = ("polarity", "subjectivity", "modality", "length")
MOST_READ = 5000  # characters
WORD = re.compile(r"[^\W\d_]+")

DOUBTING = re.compile(
    r"\b(?:may|might|could|would|should|if|maybe|perhaps|possibl[ey]|probabl[ey]|(?:un)?likely"
    r"|apparently|alleged(?:ly)?|reportedly|supposedly|presumably|seem(?:s|ed)?|appears?"
    r"|suggests?|believed?|wish|hope|think|unclear|uncertain|rumou?rs?"
    r"|peut-être|pourrai(?:t|ent)|serai(?:t|ent)|aurai(?:t|ent)|semble(?:nt)?|probablement"
    r"|vraisemblablement|apparemment|présumée?s?|incertaine?"
    r"|vielleicht|vermutlich|wahrscheinlich|möglicherweise|angeblich|wohl|könnten?|dürften?"
    r"|wären?|scheint|unklar)\b"
)
ASSERTING = re.compile(
    r"\b(?:always|never|certainly|definitely|undoubtedly|clearly|absolutely|indeed|must|proves?"
    r"|proven|confirmed|fact|toujours|jamais|certainement|évidemment|absolument|prouvée?"
    r"|confirmée?|immer|niemals|sicher|zweifellos|eindeutig|bewiesen|bestätigt|tatsächlich)\b"
)
# One marker is expected in about this many words: a sentence or two.
WORDS_PER_MARKER = 25


@lru_cache(maxsize=150_000)  # Every training reads the same texts.
def tone_of(text: str) -> tuple[float, float, float, float]:
    """Sentiment comes from the lexicon of Pattern (De Smedt and Daelemans, 2012), in English.

    Modality runs from -1, all conjecture, through 0, plain statement, to 1, all insistence.
    """
    from textblob.en import sentiment

    if not (length := len(WORD.findall(text))):
        return (math.nan, math.nan, math.nan, 0.0)
    start = text[:MOST_READ].casefold()
    polarity, subjectivity = sentiment(start)
    balance = len(ASSERTING.findall(start)) - len(DOUBTING.findall(start))
    modality = math.tanh(balance / max(len(WORD.findall(start)) / WORDS_PER_MARKER, 1))
    return (polarity, subjectivity, modality, math.log1p(length))


def with_tone(features: NDArray[np.floating] | None, texts: Sequence[str]) -> NDArray[np.float32]:
    """`features`, followed by the columns of `NAMES`."""
    tone = np.array([tone_of(text) for text in texts]).reshape(-1, len(NAMES))
    return (tone if features is None else np.hstack([features, tone])).astype(np.float32)
