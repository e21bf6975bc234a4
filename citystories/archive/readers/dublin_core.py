"""Dublin Core, simple or qualified, in any wrapper."""

import re
from collections import defaultdict
from collections.abc import Iterator

from citystories.archive.readers.elements import Element, attribute, local
from citystories.archive.readers.records import Record, record_of

NAMESPACES = ("{http://purl.org/dc/elements/1.1/}", "{http://purl.org/dc/terms/}")
OWN_NAMESPACE = "urn:citystories:export"
_ADDED = f"{{{OWN_NAMESPACE}}}source"
_POINT = re.compile(r"\bnorth=.*\beast=|\beast=.*\bnorth=")
_MEDIA = re.compile(r"https?://\S+\.(jpe?g|png|tiff?|jp2|webp)", re.IGNORECASE)
_TIME_OF_DAY = re.compile(r"T(?!00:00:00)\d\d:")


def recognises(element: Element) -> bool:
    tags = [child.tag for child in element if local(child) and OWN_NAMESPACE not in child.tag]
    return 2 * sum(tag.startswith(NAMESPACES) for tag in tags) > len(tags)


def read(element: Element) -> Iterator[Record]:
    terms: dict[str, list[str]] = defaultdict(list)
    for child in element:
        # What volunteers or staff added to an export does not come back as the catalogue's word.
        if local(child) and child.get(_ADDED) is None:
            text = "".join(child.itertext()).strip()
            terms[local(child)].append(text or attribute(child, "resource"))
    yield from_terms(terms)


def from_terms(terms: dict[str, list[str]]) -> Record:
    def take(*names: str) -> list[str]:
        return [value for name in names for value in terms.pop(name, ())]

    identifiers, places = take("identifier"), take("spatial", "coverage")
    # A repository lists the moment at which it received the file as one more date.
    dates = sorted(take("created", "date", "issued"), key=lambda d: bool(_TIME_OF_DAY.search(d)))
    links = identifiers + terms.get("relation", []) + terms.get("hasFormat", [])
    return record_of(
        identifier=identifiers,
        title=take("title", "alternative"),
        description=take("description", "abstract"),
        creator=take("creator"),
        subjects=take("subject"),
        date=dates,
        place=[place for place in places if not _POINT.search(place)],
        coordinates=next(filter(_POINT.search, places), ""),
        language=take("language"),
        rights=take("rights", "license"),
        access=take("accessRights"),
        media_url=take("media_url") or list(filter(_MEDIA.fullmatch, links)),
    ) | record_of(**terms)
