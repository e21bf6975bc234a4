"""Years from dates as cataloguers write them, in English, French and German.

Years are literal: "ca. 1915" is 1915 and approximate, "vor 1878" ends in 1878 and has no start.
A text is read only if every word of it is understood. It is simplified in steps: marks of doubt
are noted, days and months fall away, and what remains must be a period, a range or a list.
"""

import datetime
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

Years = tuple[int, int]
LONGEST = 120


class Dating(NamedTuple):
    year_from: int | None
    year_to: int | None
    approximate: bool = False


def _words(alternatives: str) -> str:
    return rf"(?<![a-z])(?:{alternatives})(?![a-z])\.?"


_YEAR = r"(?<!\d)(1\d{3}|20\d\d)(?!\d)"
_DAY = r"(?<!\d)(?:[0-2]?\d|3[01])(?!\d)"
_MONTH = _words(
    "jan(?:uary?|v|vier|ner)?|feb(?:r|ruary?)?|fev(?:r|rier)?|mar(?:ch|s|z)?|maerz|mrz"
    "|apr(?:il)?|avr(?:il)?|ma[iy]|jun[ei]?|juin|jul[iy]?|juil(?:l|let)?|aug(?:ust)?|aout"
    "|sep(?:t|tember|tembre)?|o[ck]t(?:ober|obre)?|nov(?:ember|embre)?|de[cz](?:ember|embre)?"
)
_DOUBT = re.compile(
    r"[?~%]|"
    + _words(
        "circa|ca|c|approx(?:imate|imately|imativement)?|about|around|abt|probably|prob|possibly|perhaps"
        "|likely|estimated|est|uncertain|vers|env|environ|autour de|aux alentours de|probablement"
        "|peut-etre|sans doute|um|zirka|etwa|gegen|ungefahr|wohl|vermutlich|verm|wahrscheinlich"
        "|moglicherweise|evtl|geschatzt|unsicher"
    )
)
# They say what happened then, or when in the year, and so change no year.
_FILLER = re.compile(
    _words(
        "the|in|on|of|year|ad|ce|en|le|la|les|l'|dans|du|des|annee|im|am|den|dem|der|jahre?n?"
        "|spring|summer|autumn|fall|winter|printemps|ete|automne|hiver|fruhjahr|fruhling|sommer"
        "|herbst|christmas|easter|noel|paques|weihnachten|ostern|pfingsten|taken|dated|created"
        "|photographed|printed|published|copyright|cop|postmarked|bulk|inclusive|datiert"
        "|postmark|poststempel|cachet|aufnahme|aufgenommen|gelaufen|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
        "|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche|mittwoch"
        "|(?:mon|diens|donners|frei|sams|sonn)tag"
    )
    + r"|[©\[\]{}()\"]"
)
_UNDATED = re.compile(r"^\W*(?:n\.? ?d|s\.? ?d|o\.? ?[jd]|undated|sans date|undatiert)\b[.,\] ]*")
_TIME = re.compile(r"(?:(?<=\d)t|,? \(?)\d\d?:\d\d[\d:.]*(?: ?[ap]m)? ?(?:z|utc|[+-]\d\d:?\d\d)?")
_TO_YEARS = [
    rf"{_YEAR}([-/.:_])(?:0?\d|1[0-2]|xx|uu)\2(?:{_DAY}|xx|uu)(?:/{_DAY}(?![-/.]))?",
    rf"(?:{_DAY}\.? ?[-/] ?(?={_DAY}\.))?{_DAY}(?:[-/]|\. ?){_DAY}(?:[-/]|\. ?){_YEAR}",
    r"(?<![\d.])(1[5-9]\d\d|20\d\d)(?:0\d|1[0-2])(?:[0-2]\d|3[01])(?![\d.])",
    rf"{_YEAR}(?:[-/._]0\d|[-._]1[0-2])(?!\d|-0\d)",  # 1910-08 is a month; 1930-36 is not
    rf"(?<![\d./])(?:0?[1-9]|1[0-2])[-/.]{_YEAR}",
    rf"{_YEAR}\.0(?!\d)",
]
_DAYS = (
    rf"{_DAY}(?:st|nd|rd|th|er|\.)?(?: ?(?:[-/&]|to|au|bis|and|et|und) ?{_DAY}(?:st|nd|rd|th|\.)?)?"
)
_DAY_AND_MONTH = re.compile(rf"(?:{_DAYS}[ -]?)?{_MONTH}(?:[ -]?{_DAYS}(?!\w))?,?(?:-(?=\d{{4}}))?")
_SHORT_YEAR = re.compile(
    rf"(?:(?:{_DAY}[-. ]+)?{_MONTH}[- ]'?|{_MONTH} {_DAY}, '?|{_DAY}[-/.]{_DAY}[-/.])(\d\d)"
)
_NOT_BEFORE = "not before|no earlier than|pas avant|nicht vor"
_NOT_AFTER = "not after|no later than|pas apres|nicht nach"
_BEFORE = (
    f"{_NOT_AFTER}|before|bef|prior to|pre|ante|until|till|up to|by|or earlier|or before|avant|av"
    "|jusqu'(?:en|a)|au plus tard|anterieure? a|vor|bis|spatestens|oder fruher"
)
_AFTER = (
    f"{_NOT_BEFORE}|after|aft|post|since|or later|or after|onwards?|apres|depuis|a partir de"
    "|au plus tot|posterieure? a|nach|ab|seit|fruhestens|oder spater|ff"
)
_OPEN_START = re.compile(
    rf"(?:(?:{_words(_BEFORE)})[ -]*|(?:<=?|-|\.\./?|/) ?)(.+)|(.+?),? {_words(_BEFORE)}"
)
_OPEN_END = re.compile(
    rf"(?:(?:{_words(_AFTER + '|from')})[ -]*|>=? ?)(.+)|(.+?),? ?(?:{_words(_AFTER)}|[-+/]|/?\.\.)"
)
_RANGE_OPENER = re.compile(r"^(?:between|from|entre|de|zwischen|zw\.|von|vom) ")
_JOINER = re.compile(r" ?(?:[-/;,&|]|\.\.) ?| (?:to|until|through|and|or|a|au|et|ou|bis|und|oder) ")
_ORDINALS = {
    1: "1st|first|1(?:er|ere|re|e|\\.)|premiere?|erste[sn]?",
    2: "2nd|second|2(?:e|eme|nde?|\\.)|seconde|deuxieme|zweite[sn]?",
    3: "3rd|third|3(?:e|eme|\\.)|troisieme|dritte[sn]?",
    4: "4th|fourth|4(?:e|eme|\\.)|quatrieme|vierte[sn]?",
    -1: "last|latter|derniere?|letzte[sn]?",
}
_FRACTIONS = {2: r"half|moitie|halfte|h\.", 3: "third|tiers|drittel", 4: "quarter|quart|viertel"}
_PARTS = {
    rf"(?:{ordinal}) ?(?:{fraction})": (number if number > 0 else parts, parts)
    for number, ordinal in _ORDINALS.items()
    for parts, fraction in _FRACTIONS.items()
    if number <= parts
}
_THIRDS = {
    r"early|beginning|debut|anfang|anf\.|fruhe[snr]?": (1, 3),
    "middle|mid|milieu|mitte": (2, 3),
    "late|end|fin|ende|spate[snr]?": (3, 3),
}
_PARTS |= _THIRDS
# Cataloguers differ on where "early" ends, though not within one year.
_VAGUE_PART = re.compile(rf"\b(?:{'|'.join(_THIRDS)})(?![ -]?\d{{4}}\b)[ -]")
_EDGE = re.compile("beginning|debut|anf|end|fin")
_CENTURY = r"(?:centur(?:y|ies)|cent\.?|siecles?|s\.?|jahrhunderts?|jhd?t?s?\.?|jahrh\.)"
_ROMAN = ["xi", "xii", "xiii", "xiv", "xv", "xvi", "xvii", "xviii", "xix", "xx", "xxi"]
_NTH = rf"(1[1-9]|2[01]|{'|'.join(_ROMAN)}) ?(?:st|th|e|eme|\.)?"
_SPELT = {"eighteenth": "18th", "nineteenth": "19th", "twentieth": "20th"}


@lru_cache(maxsize=8192)
def read_date(text: str) -> Dating | None:
    if len(text) > LONGEST:
        return None
    text = unicodedata.normalize("NFKD", text.replace("’", "'")).casefold()
    text = re.sub("[\u0300-\u036f]", "", re.sub("[\u2010\u2011\u2212]", "-", text))
    text = _UNDATED.sub("", " ".join(re.sub("[\u2012-\u2015]", " - ", text).split()))
    if short := _SHORT_YEAR.fullmatch(text):
        return _two_digit_year(int(short[1]))
    text = re.sub(r"(?<!\d)(1\d|20)(\d)[-?_](?![-\d]| ?\d)", r"\1\2x", text)  # 193- and 193?
    text = re.sub(r"(?<!\d)(1\d|20)(?:--|\?\?|__|\.\.)(?!\d)", r"\1xx", text)
    text = re.sub(r"(?<=0er)-(?=jahre)", " ", text)
    text = re.sub(r"(?<=\dth) c\b\.?", " century", text)  # this "c." is no "circa"
    text, doubts = _DOUBT.subn(" ", text)
    text = _simplified(text)
    years = _years(text)
    if years is None:
        return None
    first, last = years
    this_year = datetime.date.today().year
    if (first or 0) > this_year or (last or 0) > (this_year + 99 if first else this_year):
        return None
    return Dating(first, last and min(last, this_year), bool(doubts or _VAGUE_PART.search(text)))


def read_years(text: str) -> Years | None:
    """The first and last year of a date that has both."""
    first, last, _approximate = read_date(text) or Dating(None, None)
    return (first, last) if first and last else None


def _two_digit_year(digits: int) -> Dating | None:
    """A spreadsheet made `Dec-39` of a date after 1899. `Dec-12` has three readings."""
    is_past = 2000 + digits <= datetime.date.today().year
    return None if is_past or digits <= 31 else Dating(1900 + digits, 1900 + digits)


def _simplified(text: str) -> str:
    text = re.sub(r"(?<=\d)[\[\]](?=\d)", "", _TIME.sub("", text))  # 19[10]
    text = re.sub(r"\b\w+th\b", lambda word: _SPELT.get(word[0], word[0]), text)
    text = re.sub(rf"{_YEAR}/(0\d)(?![-/.\d])", _two_years, text)
    for form in _TO_YEARS:
        text = re.sub(form, r"\1", text)
    # The month of "May-June 1910" and of "3 May to 5 June 1910" takes its joiner along.
    text = _DAY_AND_MONTH.sub("§", text)
    text = re.sub(r"§ ?(?:[-/,&]|to|a|au|bis|and|et|und|or|ou|oder) ?(?=§)|[-,] ?§$", "", text)
    text = re.sub(r"(?<=\d)-§", " - ", text).replace("§", " ")
    return " ".join(_FILLER.sub(" ", text).split()).strip(",;: ")


def _two_years(match: re.Match[str]) -> str:
    """`1908/09` and `1999/00` are a year and the next. `1908/03` is a month."""
    following = str(int(match[1]) + 1)
    return f"{match[1]}-{following}" if following.endswith(match[2]) else match[0]


def _years(text: str) -> tuple[int | None, int | None] | None:
    if not text.endswith(".."):
        text = text.rstrip(". ")
    if years := _closed(_RANGE_OPENER.sub("", text)):
        is_open = text.startswith("from ") and years[0] == years[1]
        return (years[0], None) if is_open else years
    # "1910 not before" also ends in "before", so the open end is tried first.
    if (match := _OPEN_END.fullmatch(text)) and (years := _closed(match[1] or match[2])):
        return years[0], None
    if (match := _OPEN_START.fullmatch(text)) and (years := _closed(match[1] or match[2])):
        return None, years[1]
    return None


def _closed(text: str) -> Years | None:
    """One period, or several that are joined into a range or a list."""
    if years := _period(text):
        return years
    if both := re.fullmatch(rf"(.*?{_NTH})({_JOINER.pattern})(.*?{_NTH}[ -]?({_CENTURY}))", text):
        text = f"{both[1]} {both[6]}{both[3]}{both[4]}"  # "19th-20th century"
    if spanned := re.fullmatch(r"(?:annees (\d+) ?[-/] ?(\d+)|(\d+0) ?[-/] ?(\d+0)(?:s|er))", text):
        text = "-".join(f"{decade}s" for decade in spanned.groups() if decade)
    text = re.sub(r"\b(mid|early|late)-(?!mid|late)", r"\1 ", text)
    periods: list[Years] = []
    for part in _JOINER.split(text) if not re.fullmatch(r"[\d ]+", text) else text.split():
        if periods and re.fullmatch(r"\d\d?s?", part) and not re.search("[,;]", text):
            part = str(periods[-1][0])[: -len(part.rstrip("s"))] + part  # 1930-36
        if (years := _period(part)) is None:
            return None
        periods.append(years)
    if not periods or (len(periods) == 2 and "-" in text and periods[1][1] < periods[0][0]):
        return None
    return min(first for first, _last in periods), max(last for _first, last in periods)


def _period(text: str) -> Years | None:
    """A year, decade or century, or a part of one such as "late" or "2. Hälfte"."""
    for words, (number, parts) in _PARTS.items():
        if text[:4].isdigit():
            break
        if match := re.fullmatch(rf"(?:{words})(?![a-z])[ -]?(?:de )?(.+)", text):
            whole = _whole(match[1])
            if match[1] in ("1900s", "1900's"):  # decade or century: only their starts overlap
                return (1900, 1932) if number == 1 else None
            if whole is None or whole[0] == whole[1]:
                return whole
            length = whole[1] - whole[0] + 1
            if length == 100 and _EDGE.match(text):  # shorter than its "early" or "late" part
                number, parts = (1 if number == 1 else 5), 5
            start, end = (whole[0] + round(length * n / parts) for n in (number - 1, number))
            return start, end - 1
    return _whole(text)


def _whole(text: str) -> Years | None:
    if re.fullmatch(_YEAR, text):
        return (int(text), int(text)) if int(text) <= datetime.date.today().year else None
    if match := re.fullmatch(r"(1\d|20)(?:xx|uu)|(1[0-8])00'?s", text):
        first, length = int(match[1] or match[2]) * 100, 100
    elif match := re.fullmatch(rf"(?!20s$){_NTH}[ -]?{_CENTURY}|(?=x){_NTH}", text):
        nth = match[1] or match[2]
        first, length = (int(nth) - 1 if nth.isdigit() else _ROMAN.index(nth) + 10) * 100, 100
    elif match := re.fullmatch(r"(1\d\d|20\d)(?:[xu]|0 ?(?:'?s|er))|annees (1\d\d|20\d)0", text):
        first, length = int(match[1] or match[2]) * 10, 10
    elif match := re.fullmatch(r"'?([2-9]0)(?:'?s|er)|annees ([2-9]0)", text):
        first, length = 1900 + int(match[1] or match[2]), 10
    else:
        return None
    return first, first + length - 1
