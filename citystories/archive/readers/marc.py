"""MARC 21 in XML. Fields without a meaning here are kept under their tags."""

import re
from collections import defaultdict
from collections.abc import Iterator

from citystories.archive.readers.elements import Element, find, local, text
from citystories.archive.readers.records import Record, record_of

_PRIVATE_IF_0 = {"541", "542", "561", "583"}  # their first indicator says so
_CODED = re.compile(r"0[0-4]\d|9\d\d|59\d")  # numbers, codes and local notes for staff


def recognises(element: Element) -> bool:
    return local(element) == "record" and next(find(element, "datafield"), None) is not None


def read(marc: Element) -> Iterator[Record]:
    control = {field.get("tag"): field.text or "" for field in find(marc, "controlfield")}
    fields: dict[str, list[Element]] = defaultdict(list)
    for field in find(marc, "datafield"):
        if not (field.get("tag") in _PRIVATE_IF_0 and field.get("ind1") == "0"):
            fields[field.get("tag", "")].append(field)

    def values(tags: str, codes: str, joined_by: str = " ") -> list[str]:
        found = (
            joined_by.join(text(part) for part in field if (part.get("code") or "?") in codes)
            for tag in tags.split()
            for field in fields.get(tag, ())
        )
        return [value.rstrip(" /:;,=") for value in found if value]

    fixed = control.get("008", "")
    pictures = [f for f in fields.get("856", ()) if f.get("ind2") != "2"]
    links = [text(part) for field in pictures for part in field if part.get("code") == "u"]
    record = record_of(
        identifier=control.get("001", "").strip(),
        title=[re.sub(r"(?<=\w{4})\.$", "", title) for title in values("245", "a")],
        subtitle=values("245", "bnp"),
        description=values("520", "ab"),
        creator=values("100 110", "ab"),
        contributor=values("700 710", "ab"),
        subjects=[s.rstrip(".") for s in values("600 610 650 653", "avxyz", "--")],
        date=(values("245", "f") + values("260 264", "c") or [_coded_date(fixed)])[:1],
        place=[place.rstrip(".") for place in values("651", "a") + values("662 752", "abcd", ", ")],
        language=fixed[35:38].strip(" |#"),
        rights=values("540", "afu"),
        media_url=[link for link in links if re.search(r"\.(jpe?g|png|tiff?|jp2)$", link, re.I)],
        deleted="yes" if "".join(map(text, find(marc, "leader")))[5:6] == "d" else "",
    )
    rest = [tag for tag in fields if tag not in ("245", "520", "540") and not _CODED.match(tag)]
    yield record | record_of(**{f"marc {t}": values(t, "abcdefghijklmnopqrstuvwy") for t in rest})


def _coded_date(fixed: str) -> str:
    kind, start, end = fixed[6:7], fixed[7:11].strip(" |#"), fixed[11:15].strip(" |#")
    if not start[:1].isdigit():
        return ""
    return f"{start}–{end}" if kind in tuple("ikmq") and end[:1] in ("1", "2") else start
