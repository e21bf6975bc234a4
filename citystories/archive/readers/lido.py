"""LIDO. Dates and places are those of the making, not of a maker's life or of the museum."""

import re
from collections.abc import Iterator

from citystories.archive.readers.elements import Element, attribute, find, first, local, text, texts
from citystories.archive.readers.records import Record, record_of

_MAKING = re.compile(
    r"lido0(0007|0012|0228|1127)|produc|creat|photo|foto|herstell|hergestellt|aufnahme|aufgenommen"
    r"|entsteh|fabrica|prise de vue|publica|gemalt|gezeichnet|gedruckt",
    re.IGNORECASE,
)
_SMALL = re.compile(r"thumb|preview|vorschau|lido00451", re.IGNORECASE)


def recognises(element: Element) -> bool:
    return local(element) == "lido"


def read(lido: Element) -> Iterator[Record]:
    events = [e for e in find(lido, ".//eventSet/event") if _MAKING.search(first(e, "eventType"))]
    places = list(find(lido, ".//subject/subjectPlace"))
    places += [place for event in events for place in find(event, "eventPlace")]
    yield record_of(
        identifier=first(lido, "lidoRecID"),
        title=texts(lido, ".//titleWrap/titleSet/appellationValue"),
        description=texts(lido, ".//objectDescriptionSet/descriptiveNoteValue"),
        creator=[
            first(actor, ".//nameActorSet/appellationValue", "displayActorInRole")
            for event in events
            for actor in find(event, "eventActor")
        ],
        subjects=[first(concept, "term") for concept in find(lido, ".//subject/subjectConcept")],
        date=map(_date, events),
        place=[first(p, "place/namePlaceSet/appellationValue", "displayPlace") for p in places],
        coordinates=next(filter(None, (first(p, "place/gml/Point/pos") for p in places)), ""),
        # Not `recordRights`: those are the rights in the description.
        rights=_rights(lido, ".//rightsResource") or _rights(lido, ".//rightsWorkSet"),
        media_url=map(_largest, find(lido, ".//resourceSet")),
        type=[first(kind, "term") for kind in find(lido, ".//objectWorkType")],
        format=texts(lido, ".//displayMaterialsTech", ".//displayObjectMeasurements"),
        inscription=texts(lido, ".//inscriptionTranscription"),
        held_at=texts(lido, ".//repositoryName/legalBodyName/appellationValue"),
        held_as=texts(lido, ".//repositorySet/workID"),
        rights_holder=texts(lido, ".//rightsResource/rightsHolder//appellationValue"),
        catalogue_page=first(lido, ".//recordInfoLink"),
    )


def _date(event: Element) -> str:
    start, end = (first(event, f"eventDate/date/{name}Date") for name in ("earliest", "latest"))
    return first(event, "eventDate/displayDate") or (start if start == end else f"{start}–{end}")


def _rights(lido: Element, path: str) -> list[str]:
    return [first(kind, "conceptID", "term") for kind in find(lido, f"{path}/rightsType")]


def _largest(resource: Element) -> str:
    copies = find(resource, "resourceRepresentation")
    by_size = sorted(copies, key=lambda copy: bool(_SMALL.search(attribute(copy, "type"))))
    return next((text(link) for c in by_size for link in find(c, "linkResource") if text(link)), "")
