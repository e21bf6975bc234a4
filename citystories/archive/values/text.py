"""Blanks, markup and lists in catalogue text."""

import html
import re
import unicodedata
from functools import lru_cache

from citystories.archive.words import fold

_BLANK = re.compile(
    r"|na|n a|nan|null|none|n ?d|s ?d|o ?[dj]|k a|s [ln]|not (known|available|recorded|dated)"
    r"|(date |author |place |photographer )?(unk(n?own?|now|nwon|onwn|own)|uknown|unknwn)"
    r"|(date |auteur |lieu )?inconnue?|non (renseigne|date)e?|sans date|undated|no date"
    r"|(datum |ort |fotograf )?unbekannt|keine angaben?|ohne (datum|jahr|angabe)|undatiert"
)
_ENTITY = re.compile(r"&#?\w+;")
# Only tags of HTML: "<illegible>" is what a cataloguer wrote.
_INLINE = "a|b|i|u|em|strong|span|small|sub|sup|font|img|cite|abbr|ul|ol|table|tbody|td|th"
_BREAK = re.compile(r"(?:</?(?:br|p|div|li|tr|h[1-6]|blockquote)(?:\s[^<>]*)?/?>\s*)+", re.I)
_TAG = re.compile(rf"</?(?:{_INLINE})(?:\s+[\w:-]+=[^<>]*)?/?>", re.I)
_LIST_ITEM = re.compile(r"""(["'])(.*?)\1(?:, ?|\]$)""")


def is_blank(text: str) -> bool:
    """Cataloguers and statistics programs have many ways to write "no value"."""
    return not text or (len(text) < 24 and _says_nothing(text))


@lru_cache(maxsize=4096)
def _says_nothing(text: str) -> bool:
    return bool(_BLANK.fullmatch(fold(text)))


def plain_text(text: str) -> str:
    """Without HTML entities and markup. The result is text, which pages still have to escape."""
    if "&" in text:
        text = unescaped(unescaped(text))  # exports often escape twice
    if "<" in text:
        text = _TAG.sub("", _BREAK.sub("\n", text)).strip()
    return text if text.isascii() else unicodedata.normalize("NFC", text).replace("\xa0", " ")


def unescaped(text: str) -> str:
    # Only whole entities: `html.unescape` alone would find one in "R&notes".
    return _ENTITY.sub(lambda match: html.unescape(match[0]), text) if "&" in text else text


@lru_cache(maxsize=4096)
def read_list(text: str) -> tuple[str, ...]:
    """`a; b;`, `a|b` or `['a', 'b']`. A comma does not separate: it is part of "Doe, Jane"."""
    if text[:2] in ("['", '["') and text.endswith("]"):
        parts = [part for _quote, part in _LIST_ITEM.findall(text)]
    else:
        parts = re.split(r"[;|\n]", text)
    return tuple(dict.fromkeys(part for part in map(str.strip, parts) if not is_blank(part)))
