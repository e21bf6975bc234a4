"""MODS. Only a record's own elements count: a related item has a title and an identifier too."""

from collections.abc import Iterator

from citystories.archive.readers.elements import Element, attribute, find, first, local, text, texts
from citystories.archive.readers.records import Record, record_of

_MAKERS = {"creator", "cre", "photographer", "pht", "author", "aut", "artist", "art"}


def recognises(element: Element) -> bool:
    return local(element) == "mods"


def read(mods: Element) -> Iterator[Record]:
    titles = sorted(find(mods, "titleInfo"), key=lambda title: "type" in title.attrib)
    names = [
        (", ".join(texts(n, "namePart") or texts(n, "displayForm")), n) for n in find(mods, "name")
    ]
    makers = [name for name, element in names if _made_it(element)]
    hosts = [item for item in find(mods, "relatedItem") if item.get("type") == "host"]
    notes = [text(note) for note in find(mods, "note") if note.get("type") != "private"]
    yield record_of(
        identifier=texts(mods, "recordInfo/recordIdentifier", "identifier"),
        title=[" ".join(texts(title, "nonSort", "title")).replace("' ", "'") for title in titles],
        subtitle=texts(mods, "titleInfo/subTitle"),
        description=texts(mods, "abstract"),
        creator=makers,
        contributor=[name for name, _element in names if name not in makers],
        subjects=texts(mods, "subject/topic", "subject/name/namePart"),
        # An undated part lies within the years of its whole.
        date=_date(mods) or next(filter(None, map(_date, hosts)), ""),
        place=texts(mods, "subject/geographic")
        + [", ".join(map(text, p[::-1])) for p in find(mods, "subject/hierarchicalGeographic")],
        coordinates=first(mods, "subject/cartographics/coordinates"),
        language=[first(language, "languageTerm") for language in find(mods, "language")],
        rights=[
            f"{text(condition)} {attribute(condition, 'href')}".strip()
            for condition in find(mods, "accessCondition")
        ],
        media_url=[text(u) for u in find(mods, "location/url") if u.get("access") == "raw object"],
        type=texts(mods, "typeOfResource", "genre"),
        format=texts(mods, "physicalDescription/form", "physicalDescription/extent"),
        publisher=texts(mods, "originInfo/publisher"),
        part_of=[first(host, "titleInfo/title") for host in hosts],
        held_at=texts(mods, "location/physicalLocation", "location//shelfLocator"),
        remarks=notes,
    )


def _made_it(name: Element) -> bool:
    roles = {role.lower().rstrip(".") for role in texts(name, "role/roleTerm")}
    return not roles or bool(roles & _MAKERS)


def _date(mods: Element) -> str:
    for kind in ("dateCreated", "dateIssued", "copyrightDate"):
        dates = [date for date in find(mods, f"originInfo/{kind}") if text(date)]
        by_point = {date.get("point"): text(date) for date in reversed(dates)}
        start, end = by_point.get("start", ""), by_point.get("end", "")
        written = by_point.get(None) or (f"{start}–{end}" if end and end != start else start)
        if written:
            doubted = any(d.get("qualifier") in ("approximate", "questionable") for d in dates)
            return f"ca. {written}" if doubted and written[0].isdigit() else written
    return ""
