"""IIIF Presentation 2 and 3. A manifest is one record; a collection lists its manifests."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from citystories.archive.readers.records import Record, record_of, with_labelled
from citystories.archive.values.rights import statement_for

Node = dict[str, Any]


def recognises(node: Node) -> bool:
    return _type(node) in ("Manifest", "Collection") and "iiif.io" in str(node.get("@context"))


def holds_items(node: Node) -> bool:
    """As this site's export does: canvases in no order, each naming the item that it shows."""
    canvases = _nodes(node.get("items"))
    unordered = recognises(node) and "unordered" in _list(node.get("behavior"))
    return unordered and bool(canvases and _identifier(canvases[0]))


def read(node: Node) -> Iterator[Record]:
    if _type(node) == "Collection":
        for key in ("manifests", "members", "collections", "items"):
            for member in _nodes(node.get(key)):
                yield from read(member)
        return
    sequences = _nodes(node.get("sequences"))
    canvases = _nodes(sequences[0].get("canvases") if sequences else node.get("items"))
    yield _record(node, _address(node), canvases)


def read_items(canvases: Iterable[Any]) -> Iterator[Record]:
    for identifier, group in groupby((c for c in canvases if isinstance(c, dict)), _identifier):
        own = list(group)
        # Every canvas needs a label, so an untitled item's is its identifier.
        described = own[0] | {"label": "", "navDate": ""}
        yield _record(described, identifier or _address(own[0]), own)


def _record(node: Node, identifier: str, canvases: list[Node]) -> Record:
    record = record_of(
        identifier=identifier,
        title=_text(node.get("label")),
        description=_text(node.get("summary") or node.get("description")),
        media_url=(address for canvas in canvases for address in _pictures(canvas)),
        credit=_text(node.get("attribution") or _one(node.get("requiredStatement")).get("value")),
    )
    record = with_labelled(record, _metadata(node))
    licence = _text(node.get("rights") or node.get("license"))
    stated = record.get("rights", "")
    if licence and (not stated or statement_for(stated) != statement_for(licence)):
        record |= record_of(rights=[stated, licence])
    return record | record_of(date=record.get("date") or _text(node.get("navDate")))


def _metadata(node: Node) -> list[tuple[str, str]]:
    return [(_text(p.get("label")), _text(p.get("value"))) for p in _nodes(node.get("metadata"))]


def _identifier(canvas: Node) -> str:
    return dict(_metadata(canvas)).get("Identifier", "")


def _pictures(canvas: Node) -> Iterator[str]:
    pages = _nodes(canvas.get("items"))
    paintings = _nodes(canvas.get("images")) + [a for p in pages for a in _nodes(p.get("items"))]
    for painting in paintings:
        body = _one(painting.get("resource") or painting.get("body"))
        body = _one(body.get("default") or body.get("items") or body.get("source")) or body
        services = [s for s in _nodes(body.get("service")) if "image" in str(s).lower()]
        service = _address(services[0]).removesuffix("/info.json").rstrip("/") if services else ""
        yield f"{service}/info.json" if service else _address(body)


def _text(value: Any) -> str:
    """Of several languages English, else the first: they say the same."""
    by_language: dict[str, list[str]] = {}
    for part in _list(value):
        if isinstance(part, dict) and "@value" in part:
            by_language.setdefault(str(part.get("@language")), []).append(str(part["@value"]))
        elif isinstance(part, dict):
            by_language |= {language: list(map(str, _list(v))) for language, v in part.items()}
        else:
            by_language.setdefault("none", []).append(str(part))
    return "; ".join(by_language.get("en") or next(iter(by_language.values()), [])).strip()


def _type(node: Node) -> str:
    return str(node.get("type") or node.get("@type")).removeprefix("sc:")


def _address(node: Node) -> str:
    return str(node.get("id") or node.get("@id") or "")


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _nodes(value: Any) -> list[Node]:
    return [part for part in _list(value) if isinstance(part, dict)]


def _one(value: Any) -> Node:
    return next(iter(_nodes(value)), {})
