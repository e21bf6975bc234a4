"""Regions as W3C Web Annotations, each on its picture. The IIIF manifest has the same bodies."""

from collections.abc import Iterator
from urllib.parse import quote

from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from citystories.archive.exports.batches import PUBLISHED, RESTRICTING, Values, batches
from citystories.archive.exports.json_files import with_list
from citystories.archive.models import Collection, value_text

CONTEXT = "http://www.w3.org/ns/anno.jsonld"
_FRAGMENTS = "http://www.w3.org/TR/media-frags/"
_PURPOSES = {"category": "classifying", "tag": "tagging", "note": "commenting"}


def page(collection: Collection, site: str) -> Iterator[bytes]:
    """An annotation has no place to say that an item is restricted, so those stay out."""
    address = site + reverse("archive:export", args=[collection.slug, "annotations"])
    head = {"@context": CONTEXT, "id": address, "type": "AnnotationPage"}
    regions, today = PUBLISHED & Q(field="region"), str(timezone.localdate())

    def is_open(item: Values) -> bool:
        is_embargoed = str(item["embargo_until"] or "") > today
        return item["status"] == "shown" and not item["is_sensitive"] and not is_embargoed

    found = batches(collection, ["identifier", *RESTRICTING], regions, ["pk", "width", "height"])
    parts = (
        (one for item in filter(is_open, batch) for one in _annotations(item, address, site))
        for batch in found
    )
    return with_list(head, "items", parts)


def _annotations(item: Values, address: str, site: str) -> Iterator[Values]:
    files = {file["pk"]: file for file in item["media"]}
    for statement in item["statements"]:
        region = statement["value"]
        if not (file := files.get(region["picture"])):
            continue
        base = f"{address}{quote(item['identifier'], safe='')}/{statement['scheme']}/{file['pk']}"
        said = bodies(statement)
        if relation := region["relation"]:
            other = f"{base}/{relation['to'] + 1}"
            said.append({"type": "SpecificResource", "purpose": "linking", "source": other})
        selector = {"type": "FragmentSelector", "conformsTo": _FRAGMENTS}
        yield {
            "id": f"{base}/{region['position'] + 1}",
            "type": "Annotation",
            "motivation": "identifying",
            "body": said,
            "target": {
                "type": "SpecificResource",
                "source": site + reverse("archive:media", args=[file["pk"], "web"]),
                "selector": selector | {"value": fragment(region, file)},
            },
        }


def fragment(region: Values, file: Values) -> str:
    """In pixels of the web copy: a media fragment's percentages have to be whole."""
    left, top, width, height = region["box"]
    x, y = int(left * file["width"] + 1e-6), int(top * file["height"] + 1e-6)
    w = max(1, round((left + width) * file["width"]) - x)
    h = max(1, round((top + height) * file["height"]) - y)
    return f"xywh={x},{y},{w},{h}"


def bodies(statement: Values) -> list[Values]:
    """What a statement says, and then how far to trust it."""
    value = statement["value"]
    if statement["field"] == "region":
        said = [(value["name"], "identifying"), *((a, "tagging") for a in value["attributes"])]
        if relation := value["relation"]:
            said.append((f"{relation['verb']} {relation['name']}", "describing"))
    else:
        said = [(value_text(value), _PURPOSES.get(statement["field"], "describing"))]
    origin = f"{statement['scheme']}, source: {statement['source']}"
    if statement["confidence"] is not None:
        origin += f", confidence: {statement['confidence']:.4g}"
    return [
        {"type": "TextualBody", "format": "text/plain", "value": text, "purpose": purpose}
        for text, purpose in (*said, (origin, "assessing"))
    ]
