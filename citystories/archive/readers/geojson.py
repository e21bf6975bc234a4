"""GeoJSON features: their properties, and the position of a point."""

from collections.abc import Iterator
from typing import Any

from citystories.archive.readers.flat import flattened
from citystories.archive.readers.records import Record


def recognises(node: dict[str, Any]) -> bool:
    return node.get("type") == "Feature" and "properties" in node


def read(feature: dict[str, Any]) -> Iterator[Record]:
    record = flattened(feature["properties"] or {})
    if "position_source" in feature:  # this site's export, whose properties say everything
        yield record
        return
    if feature.get("id") is not None:
        record.setdefault("id", str(feature["id"]))
    match feature.get("geometry"):
        case {"type": "Point", "coordinates": [longitude, latitude, *_height]}:
            record |= {"latitude": str(latitude), "longitude": str(longitude)}
    yield record
