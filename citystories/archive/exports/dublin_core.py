"""Dublin Core in XML. An added value says in attributes where it came from and how sure it is."""

import re
from collections.abc import Iterator

from citystories.archive.exports.batches import (
    DESCRIBING,
    PUBLISHED,
    RESTRICTING,
    Values,
    batches,
    restrictions,
)
from citystories.archive.models import Collection, value_text
from citystories.archive.readers.dublin_core import OWN_NAMESPACE

_HEAD = f"""<?xml version="1.0" encoding="UTF-8"?>
<records xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:dcterms="http://purl.org/dc/terms/"
         xmlns:cs="{OWN_NAMESPACE}">
"""
_OWN = {name: f"dc:{name}" for name in ("identifier", *DESCRIBING) if name != "subjects"}
_OWN["place"] = "dcterms:spatial"
_ADDED = {"title": "dc:title", "year": "dc:date", "place": "dcterms:spatial"}
_ADDED["credit"] = "dc:contributor"
_ADDED |= dict.fromkeys(["description", "note", "memory", "transcription"], "dc:description")
_SPECIAL = re.compile('[&<>"\x00-\x08\x0b-\x1f\ufffe\uffff]')
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;"}


def records(collection: Collection, _site: str) -> Iterator[bytes]:
    yield _HEAD.encode()
    fields = ["identifier", *DESCRIBING, "latitude", "longitude", *RESTRICTING]
    for batch in batches(collection, fields, PUBLISHED, ["name"]):
        yield "".join(map(_record, batch)).encode()
    yield b"</records>\n"


def _record(item: Values) -> str:
    own = [(tag, item[name]) for name, tag in _OWN.items()]
    own += [("dc:subject", subject) for subject in item["subjects"].split("; ")]
    if item["latitude"] is not None:
        own.append(("dcterms:spatial", _point(item)))
    own += [("cs:filename", file["name"]) for file in item["media"]]
    own += [(f"cs:{mark}", text) for mark, text in restrictions(item).items()]
    lines = [f"  <{tag}>{_escaped(text)}</{tag}>\n" for tag, text in own if text]
    for statement in item["statements"]:
        value, confidence = statement["value"], statement["confidence"]
        if value == "":
            continue
        tag = _ADDED.get(statement["field"], "dc:subject")
        about = f'cs:source="{statement["source"]}" cs:scheme="{_escaped(statement["scheme"])}"'
        if confidence is not None:
            about += f' cs:confidence="{confidence:.4g}"'
        text = (
            _point(value) if isinstance(value, dict) and "latitude" in value else value_text(value)
        )
        lines.append(f"  <{tag} {about}>{_escaped(text)}</{tag}>\n")
    return f"<record>\n{''.join(lines)}</record>\n"


def _point(place: Values) -> str:
    """As the DCMI Point scheme writes it."""
    name = f"name={place['name']}; " if place.get("name") else ""
    return f"{name}east={place['longitude']}; north={place['latitude']}"


def _escaped(text: str) -> str:
    """XML has no way to write the other control characters, so they become spaces."""
    return _SPECIAL.sub(_escape, text)


def _escape(match: re.Match[str]) -> str:
    return _ESCAPES.get(match[0], " ")
