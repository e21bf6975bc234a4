"""EAD 2002 and EAD3 finding aids. Each component is a record, and inherits from those above it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from lxml import etree

from citystories.archive.readers.elements import Element, attribute, find, first, local, text
from citystories.archive.readers.records import Record, record_of

_COMPONENT = re.compile(r"c|c0\d|c1[0-2]")
_INHERITED = ("creator", "rights", "language", "internal")


@dataclass
class _Level:
    element: Element
    number: str  # its place in the tree, for a component without any identifier
    record: Record | None = None
    children: int = 0


def recognises(element: Element) -> bool:
    return local(element) == "ead"


def read(ead: Element) -> Iterator[Record]:
    return read_events(etree.iterwalk(ead, events=("start", "end")))


def read_events(events: Iterable[tuple[str, Element]]) -> Iterator[Record]:
    """A component is complete where its first child starts, so a large aid is never held."""
    levels: list[_Level] = []
    aid = ""
    for event, element in events:
        name = local(element)
        if event == "end" and name in ("eadid", "recordid"):
            aid = text(element)
        if name != "archdesc" and not _COMPONENT.fullmatch(name):
            continue
        if levels and levels[-1].record is None:
            levels[-1].record = _record(levels)
            if len(levels) > 1 or event == "end":  # the whole, only where it has no parts
                yield levels[-1].record
        if event == "end":
            levels.pop()
            element.clear()
        elif levels:
            levels[-1].children += 1
            levels.append(_Level(element, f"{levels[-1].number}.{levels[-1].children}"))
        else:
            levels.append(_Level(element, aid or "ead"))


def _record(levels: list[_Level]) -> Record:
    unit = levels[-1].element

    def public(*paths: str) -> list[Element]:
        return [
            found for found in find(unit, *paths) if not any(map(_is_internal, _up_to(unit, found)))
        ]

    def values(*paths: str) -> list[str]:
        return list(map(_public_text, public(*paths)))

    dates = public("did/unitdate", "did/unittitle/unitdate", "did/unitdatestructured")
    above = [level.record or {} for level in levels[:-1]]
    record = record_of(
        identifier=unit.get("id") or first(unit, "did/unitid") or levels[-1].number,
        title=values("did/unittitle"),
        description=values("did/abstract", "scopecontent/p"),
        creator=values("did/origination"),
        subjects=values(
            *(f"controlaccess//{name}" for name in ("subject", "persname", "corpname"))
        ),
        date=map(_date, dates),
        place=values("controlaccess//geogname"),
        language=[tag.get("langcode") or text(tag) for tag in public("did/langmaterial//language")],
        rights=values("userestrict/p")
        + [
            a
            for link in public("userestrict//extref")
            if (a := attribute(link, "href"))[:4] == "http"
        ],
        media_url=[
            attribute(o, "href")
            for o in public("did//dao", "dao", "daogrp/daoloc", "did/daogrp/daoloc")
        ],
        held_as=values("did/unitid"),
        container=values("did/container"),
        format=values("did/physdesc", "controlaccess//genreform"),
        level=unit.get("level", ""),
        conditions_of_access=values("accessrestrict/p"),
        part_of=" › ".join(filter(None, (higher.get("title") for higher in above))),
        internal="yes" if any(map(_is_internal, [unit, *unit.iterancestors()])) else "",
    )
    return record | {
        c: above[-1][c] for c in _INHERITED if above and c in above[-1] and c not in record
    }


def _is_internal(element: Element) -> bool:
    return element.get("audience") == "internal"


def _up_to(unit: Element, element: Element) -> Iterator[Element]:
    while element is not unit:
        yield element
        element = element.getparent()


def _public_text(element: Element) -> str:
    def pieces(node: Element) -> Iterator[str]:
        yield node.text or ""
        for child in node:
            yield from () if _is_internal(child) else pieces(child)
            yield child.tail or (" " if local(child) != "emph" else "")

    return " ".join("".join(pieces(element)).split())


def _date(date: Element) -> str:
    start, end = first(date, ".//fromdate"), first(date, ".//todate")
    return f"{start}–{end}" if start or end else text(date) or date.get("normal", "")
