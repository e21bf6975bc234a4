"""Take every date out of a catalogue's text, in English, French and German.

Nothing marks the place where one stood: dated items are gold, and a mark would show which. For
the same reason, "undated" goes too.
"""

import re

_MONTH = (
    r"(?:jan(?:uary?|v|vier)?|jänner|feb(?:r|ruary?)?|f[eé]v(?:r|rier)?|mar(?:ch|s)?|märz"
    r"|apr(?:il)?|avr(?:il)?|ma[iy]|jun[ei]?|juin|jul[iy]?|juil(?:let)?|aug(?:ust)?|ao[uû]t"
    r"|sep(?:t|tember|tembre)?|o[ck]t(?:ober|obre)?|nov(?:ember|embre)?|d[eé][cz](?:ember|embre)?)"
    r"(?![^\W\d])\.?"
)
_DAY = r"[0-3]?\d(?:st|nd|rd|th|er|\.)?"
_YEAR = r"(?:1\d|20)\d\d"
_DASH = r" ?[-–—/] ?"
_DECADE = r"(?:['’]?s|ies|er(?:[- ]?jahren?|n)?)"
_NTH = (
    r"(?:(?:1\d|2[01]) ?(?:st|th|i?[eè]me|e|ᵉ|\.)?|x[ivx]{0,4} ?(?:i?[eè]me|e|ᵉ|\.)?"
    r"|\w+teenth|twentieth|twenty[- ]first|\w+zehnte[ns]?|zwanzigste[ns]?"
    r"|(?:dix-\w+|seiz|quinz|vingt)i[eè]me)"
)
_CENTURY = r"(?:centur(?:y|ies)|cent\.|c\.|si[eè]cles?|s\.|jahrhunderts?|jahrh\.|jhd?t?s?\b\.?)"
_DATES = (
    rf"\d\d?[-/.] ?\d\d?[-/.] ?(?:{_YEAR}|\d\d)|\d\d?[/.]{_YEAR}",
    rf"(?:{_DAY}(?:{_DASH}{_DAY})?[ -]?(?:of )?)?{_MONTH}(?: ?{_DAY}(?:{_DASH}{_DAY})?(?=[, ]))?"
    rf"[-, ]*(?:of )?['’]?(?:{_YEAR}|\d\d)",
    rf"{_NTH}(?:(?:{_DASH}| and | et | und ){_NTH})?[- ]?{_CENTURY}",
    r"(?-i:X[IVX]{1,4})(?:e|[eè]me)",
    rf"{_YEAR}(?:[01]\d[0-3]\d(?:\d{{4,6}})?|(?:[-/._]\d\d?(?!\d)){{1,2}}(?:[T ]\d\d:[\d:]+Z?)?)",
    rf"{_YEAR}{_DECADE}?(?:{_DASH}\d\d?{_DECADE}?(?!\d))?",
    r"(?:1[5-9]|20)(?:\d[-?xu_](?!\w)|xx|uu|--|\?\?|\[\d\d\])|\[(?:1[5-9]|20)\]\d\d",
    rf"['’‘]\d\d{_DECADE}?|\d0{_DECADE}|(?:années|anno|year|jahre?|summer of|class of) \d\d",
    r"(?:(?:eigh|nine)teen[- ])?(?:twent|thirt|fort|fift|sixt|sevent|eight|ninet)ies",
    r"(?:eigh|nine)teen[- ](?:hundred|ten|eleven|twelve|\w+teen|\w+ty)(?:[- ]\w+)?",
    r"années (?:vingt|trente|quarante|cinquante|soixante(?:-dix)?|quatre-vingts?(?:-dix)?)",
    r"\w+(?:zig|ßig)er[- ]?jahren?|turn of the century|jahrhundertwende|(?-i:M(?:CM|DC)[CLXVI]*)",
    r"undated|n\. ?d\.|s\. ?d\.|o\. ?[jd]\.|no date|date unknown|unknown date|sans date|undatiert",
)
_LEAD = (
    r"(?:(?:circa|ca\.?|c\.|approx\.?|approximately|about|around|probably|before|after|between|from"
    r"|to|and|or|in|on|of|the|early|mid|late|dated|spring|summer|autumn|fall|winter|vers|en|le|du"
    r"|au|des|les|dans|années|avant|après|entre|et|début|fin|um|vor|nach|im|am|den|der|bis|und"
    r"|zwischen|jahre?|anfang|mitte|ende)[- ]|c\.?(?=\d)|ca\.?(?=\d)|©)"
)
# Letters may touch a number, as in the file name IMG1912_04.
_DATE = re.compile(
    rf"(?:(?<![^\W_])|(?<=[^\W\d])(?=\d{{4}})){_LEAD}{{0,4}}(?:{'|'.join(_DATES)})"
    r"(?!\d)(?:(?<=\d)|(?![^\W_]))\??",
    re.IGNORECASE,
)
_GAP = "\0"
_GAPS = re.compile(r"[ ,;:–—_-]*\0(?:[ ,;/–—-]*\0)*")
_OPENING = re.compile(r"(?<=[(\[.])\0[\0 ,;.]*")
_BRACKETED = re.compile(r"[(\[\"“«] ?\0[\0 ,;/–—?-]*[)\]\"”»]")
_NOTHING = re.compile(r"\W*(?:unknown|inconnue?|unbekannt|n/?a|none|nd|0)?\W*", re.IGNORECASE)


def without_dates(text: str) -> str:
    text, found = _DATE.subn(_GAP, " ".join(text.replace(_GAP, "").split()))
    if found:
        text = _OPENING.sub("", _BRACKETED.sub(_GAP, text))
        text = _GAPS.sub("", text).lstrip(" ,;:.–—_-")
    return "" if _NOTHING.fullmatch(text) else text
