"""Years and coordinates from catalogue text. What is not plain is left unread, never guessed."""

import datetime
import re
import unicodedata

from citystories.archive.words import fold

_BLANKS = {"", "na", "n a", "nan", "null", "none", "nd", "n d", "s d", "o d", "o j", "undated"}
_BLANKS |= {"unknown", "unkown", "inconnu", "inconnue", "unbekannt", "sans date", "undatiert"}
_YEAR = r"(1\d{3}|20\d{2})"
_MONTH = (
    r"(?:jan|feb|fev|mar|apr|avr|ma[iy]|ju[nl]|jui|aug|aou|sep|o[ck]t|nov|de[cz])"
    r"(?:uary?|ruary?|vier|rier|ch|[sz]|il|[eiy]|n|llet|ust|t|tember|tembre|ober|obre|ember|embre)?"
)
_ONE_YEAR = [
    re.compile(rf"{_YEAR}(?:\.0?)?"),
    re.compile(rf"{_YEAR}[-/.](?:0[1-9]|1[0-2])"),  # 1910-08 is a month
    re.compile(rf"{_YEAR}[-/.]\d\d?[-/.]\d\d?(?:[t ]\d\d:[\d:.+z-]+)?"),
    re.compile(rf"\d\d?[-/.]\d\d?[-/.]{_YEAR}"),  # day or month first, the year is the same
]
_NAMED_MONTH = re.compile(rf"(?:\d\d?(?:er)? )?{_MONTH} (?:\d\d? )?{_YEAR}")
_RANGE = re.compile(rf"{_YEAR} ?[-/\u2013] ?(\d\d|\d{{4}})")
_DEGREES = r"[+-]?\d{1,3}(?:[.,]\d+)?(?:e[+-]?\d+)?"
_PAIR = re.compile(r"([+-]?\d+\.\d+) ?[,; ] ?([+-]?\d+\.\d+)")


def is_blank(text: str) -> bool:
    """Cataloguers and statistics programs have many ways to write "no value"."""
    return not text or (len(text) < 12 and fold(text) in _BLANKS)


def read_years(text: str) -> tuple[int, int] | None:
    """The first and last year of `1910`, `1910-08-03`, `3 Aug 1910`, `1910-1915` or `1930-36`."""
    text = unicodedata.normalize("NFKC", text).strip().lower()
    match = next(filter(None, (form.fullmatch(text) for form in _ONE_YEAR)), None)
    if match is None and re.fullmatch(r"[\w .,-]+", text):
        match = _NAMED_MONTH.fullmatch(fold(text))
    if match:
        first = last = int(match[1])
    elif match := _RANGE.fullmatch(text):
        first, last = int(match[1]), int(match[1][: 4 - len(match[2])] + match[2])
    else:
        return None
    return (first, last) if first <= last <= datetime.date.today().year else None


def read_position(latitude: str, longitude: str) -> tuple[float, float] | None:
    """Decimal degrees, with a point or a comma."""
    north, east = _degrees(latitude), _degrees(longitude)
    if north is None or east is None or abs(north) > 90 or abs(east) > 180:
        return None
    return north, east


def split_position(text: str) -> tuple[str, str]:
    """`46.2, 6.15` is latitude first by every convention. `POINT(…)` is written both ways."""
    match = _PAIR.fullmatch(text)
    return (match[1], match[2]) if match else (text, "")


def _degrees(text: str) -> float | None:
    text = unicodedata.normalize("NFKC", text).lower().replace("\u2212", "-").removesuffix("°")
    return float(text.replace(",", ".")) if re.fullmatch(_DEGREES, text, re.ASCII) else None
