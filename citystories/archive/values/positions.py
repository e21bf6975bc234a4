"""Latitude and longitude, in decimal degrees or in degrees, minutes and seconds."""

import re

Position = tuple[float, float]

_PLAIN = str.maketrans({"−": "-", "′": "'", "’": "'", "″": '"', "”": '"', "º": "°", "\xa0": " "})
_NUMBER = r"\d{1,3}(?:[.,]\d+)?"
_DECIMAL = re.compile(rf"[+-]?{_NUMBER}(?:e[+-]?\d+)?", re.ASCII)
# No "O": it is east in German and west in French.
_SEXAGESIMAL = re.compile(
    rf"([nsew+-]?) ?({_NUMBER}) ?"
    rf"""(?:°(?: ?({_NUMBER}) ?'(?: ?({_NUMBER}) ?(?:"|''))?)?)? ?([nsew]?)"""
)
_SPACED = re.compile(r"(?<![\d.,])(\d{1,3})[ :](\d\d?)[ :](\d\d?(?:[.,]\d+)?)(?![\d.,])")
_POINT = re.compile(r"(?:srid=4326;)?point ?z? ?\( ?([^\s,]+),? ([^\s,)]+)(?: \S+)? ?\)")
_LABELLED = [
    re.compile(rf"\b(?:{names}) ?[:=]? ?([+-]?{_NUMBER})")
    for names in ("lat|latitude|north|breite", "lon|lng|long|longitude|east|länge")
]
_REMARK = re.compile(r"[ ,;]*(?:\([^()]*\)|(?:- )?[^\W\d]{3}\D*)$|^[^\W\d]{3}[^\d:(]*[:(] ?")
LONGEST = 200


def read_position(latitude: str, longitude: str) -> Position | None:
    north, east = _degrees(latitude, "ns"), _degrees(longitude, "ew")
    if north is None or east is None or abs(north) > 90 or abs(east) > 180:
        return None
    return north, east


def read_pair(text: str, *, longitude_first: bool = False) -> Position | None:
    """Both in one cell, perhaps with a remark. Labels and compass letters overrule the order."""
    text = " ".join(text.lower().translate(_PLAIN).split())
    if len(text) > LONGEST:
        return None
    north, east = (label.search(text) for label in _LABELLED)
    if north and east:
        return read_position(north[1], east[1])
    if point := _POINT.fullmatch(text):
        halves = [(point[1], point[2])]
    else:
        text = text.strip("()[] ") if text[:1] in "([" else _REMARK.sub("", text).rstrip(")")
        cuts = re.finditer(r" ?[;/|] ?|, |(?<=[°nsew\"']),|(?<![,;]) |,(?=-|\d+\.)", text)
        halves = [(text[: cut.start()], text[cut.end() :]) for cut in cuts]
    found = set()
    for first, second in halves:
        lettered = re.search("[ns]", first + second)
        swapped = re.search("[ew]", first) if lettered else longitude_first
        found.add(read_position(second, first) if swapped else read_position(first, second))
    found.discard(None)
    return found.pop() if len(found) == 1 else None


def is_point(text: str) -> bool:
    """Well-known text, which catalogues write in both orders."""
    return bool(_POINT.fullmatch(" ".join(text.lower().split())))


def _degrees(text: str, hemispheres: str) -> float | None:
    text = text.lower().translate(_PLAIN).strip()
    if _DECIMAL.fullmatch(text):
        return float(text.replace(",", "."))
    if re.search("[nsew]", text):  # "N 48 49 25"
        text = _SPACED.sub(r"\1°\2'\3''", text)
    match = _SEXAGESIMAL.fullmatch(text)
    if (
        not match
        or (match[1] and match[5])
        or (side := match[1] or match[5]) not in hemispheres + "+-"
    ):
        return None
    degrees, minutes, seconds = (float((n or "0").replace(",", ".")) for n in match.group(2, 3, 4))
    if minutes >= 60 or seconds >= 60:
        return None
    return round(degrees + minutes / 60 + seconds / 3600, 7) * (
        -1 if side in ("s", "w", "-") else 1
    )
