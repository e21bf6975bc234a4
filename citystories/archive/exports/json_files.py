"""JSON Lines and GeoJSON."""

from collections.abc import Iterable, Iterator

import orjson
from django.db.models import Q

from citystories.archive.exports.batches import DESCRIBING, LIVE, RESTRICTING, Values, batches
from citystories.archive.exports.layout import Layout, layout_of
from citystories.archive.models import Collection, Statement

ITEM_FIELDS = (
    *("identifier", "kind", *DESCRIBING, "rights_uri", "year_from", "year_to"),
    *("date_is_approximate", "latitude", "longitude", *RESTRICTING, "record", "children"),
)


def json_lines(collection: Collection, _site: str) -> Iterator[bytes]:
    layout, standing = layout_of(collection), ~Q(status=Statement.Status.SUPERSEDED)
    for batch in batches(collection, ITEM_FIELDS, standing, ["name"]):
        for item in batch:
            if cells := layout.own_cells(item):
                item["added_columns"] = cells
            item["pictures"] = [file["name"] for file in item.pop("media")]
        text = b"".join(orjson.dumps(item, option=orjson.OPT_APPEND_NEWLINE) for item in batch)
        # JSON allows these separators raw, but many readers end a line at them.
        for separator in "" if text.isascii() else "\x85\u2028\u2029":
            text = text.replace(separator.encode(), b"\\u%04x" % ord(separator))
        yield text


def geojson(collection: Collection, _site: str) -> Iterator[bytes]:
    layout = layout_of(collection)
    fields = list(dict.fromkeys([*layout.needs, "latitude", "longitude"]))
    found = batches(collection, fields, LIVE, ["name"] if layout.files else [])
    features = ((_feature(item, layout) for item in batch) for batch in found)
    return with_list({"type": "FeatureCollection", "name": collection.title}, "features", features)


def with_list(head: Values, key: str, parts: Iterable[Iterable[Values]]) -> Iterator[bytes]:
    """An object whose last member is a list too long to hold."""
    yield orjson.dumps(head | {key: []}).removesuffix(b"]}")
    before = b"\n"
    for part in parts:
        # One by one: a batch of nested objects keeps the garbage collector busy.
        if text := b",\n".join(map(orjson.dumps, part)):
            yield before + text
            before = b",\n"
    yield b"\n]}\n"


def _feature(item: Values, layout: Layout) -> Values:
    """The archivist's position comes first, then the catalogue's, then an accepted one."""
    place, source = item, "catalogue"
    for statement in item["statements"]:
        if statement["field"] == "place" and statement["status"] == "accepted":
            is_edit = statement["scheme"] == "edited_place"
            said = statement["value"] if isinstance(statement["value"], dict) else {}
            if is_edit or (place.get("latitude") is None and "latitude" in said):
                place, source = said, statement["source"]
            if is_edit:
                break
    point = [place.get("longitude"), place.get("latitude")]
    return {
        "type": "Feature",
        "id": item["identifier"],
        "geometry": None if None in point else {"type": "Point", "coordinates": point},
        "position_source": None if None in point else source,
        "properties": dict(zip(layout.columns, layout.row(item), strict=True)),
    }
