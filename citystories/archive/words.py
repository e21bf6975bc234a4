"""Text as search compares it: words without case, accents or punctuation."""

import re
import unicodedata

_ASCII = bytes(ord(chr(code).lower()) if chr(code).isalnum() else 32 for code in range(128)) * 2
_ACCENTS = re.compile("[\u0300-\u036f]+")
_WORD = re.compile(r"[^\W_]+")
# Letters that Unicode does not split into a base letter and an accent.
_LETTERS = {"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "\u0131": "i"}


def words(text: str) -> list[str]:
    if text.isascii():  # most of any catalogue, and several times quicker
        return text.encode().translate(_ASCII).decode().split()
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    for letter, plain in _LETTERS.items():
        text = text.replace(letter, plain)
    return _WORD.findall(text)


def fold(text: str) -> str:
    """`Château-d'Œx` is `chateau d oex`."""
    return " ".join(words(text))
