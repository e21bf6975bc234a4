"""Omeka S, as its API gives items and media. Private values are left out."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from citystories.archive.readers import dublin_core
from citystories.archive.readers.records import Record, record_of, with_labelled

Node = dict[str, Any]


def recognises(node: Node) -> bool:
    return "o:id" in node and "@type" in node


def read(node: Node) -> Iterator[Record]:
    terms: dict[str, list[str]] = defaultdict(list, identifier=[str(node["o:id"])])
    others = []
    for key, values in node.items():
        for value in values if isinstance(values, list) else ():
            if not isinstance(value, dict) or "property_id" not in value:
                continue
            if value.get("is_public") is False:
                continue
            parts = map(value.get, ("@value", "display_title", "o:label", "@id"))
            text = str(next(filter(None, parts), ""))
            if key.startswith("dcterms:"):
                terms[key.removeprefix("dcterms:")].append(text)
            else:
                others.append((str(value.get("property_label") or key), text))
    terms["title"].append(str(node.get("o:title") or ""))
    item = node.get("o:item")
    record = dublin_core.from_terms(terms) | record_of(
        parent=str(item.get("o:id") or "") if isinstance(item, dict) else "",
        media_url=str(node.get("o:original_url") or ""),
        internal="yes" if node.get("o:is_public") is False else "",
    )
    yield with_labelled(record, others)
