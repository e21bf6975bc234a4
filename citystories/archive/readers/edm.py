"""The Europeana Data Model in RDF/XML: an object, its proxies, and the aggregation of its files."""

from collections import defaultdict
from collections.abc import Iterator

from citystories.archive.readers import dublin_core
from citystories.archive.readers.elements import Element, attribute, find, first, local, text
from citystories.archive.readers.records import Record, record_of


def recognises(element: Element) -> bool:
    return local(element) == "RDF" and next(find(element, ".//ProvidedCHO"), None) is not None


def read(graph: Element) -> Iterator[Record]:
    named = {attribute(node, "about"): node for node in graph if local(node)}
    about: dict[str, list[Element]] = defaultdict(list)
    for link in find(graph, "Proxy/proxyFor", "Aggregation/aggregatedCHO"):
        node = link.getparent()
        if first(node, "europeanaProxy") != "true":  # Europeana's own guesses
            about[_target(link)].append(node)
    for thing in find(graph, ".//ProvidedCHO"):
        identifier = attribute(thing, "about")
        yield _record(identifier, [thing, *about[identifier]], named)


def _record(identifier: str, nodes: list[Element], named: dict[str, Element]) -> Record:
    terms: dict[str, list[str]] = defaultdict(list, identifier=[identifier])
    positions = []
    for statement in (child for node in nodes for child in node if local(child)):
        name, target = local(statement), named.get(_target(statement))
        if name in ("isShownBy", "hasView"):
            files = terms["media_url"]
            files.insert(0 if name == "isShownBy" else len(files), _target(statement))
        elif name in ("rights", "isShownAt"):
            terms[name].append(text(statement) or _target(statement))
        elif name == "dataProvider" or statement.tag.startswith(dublin_core.NAMESPACES):
            label = "" if target is None else _label(target)
            terms[name].append(text(statement) or label)
            if name == "spatial" and target is not None and first(target, "lat"):
                positions.append(f"{first(target, 'lat')}, {first(target, 'long')}")
    return dublin_core.from_terms(terms) | record_of(coordinates=positions[:1])


def _target(statement: Element) -> str:
    return attribute(statement, "resource") or (
        attribute(statement[0], "about") if len(statement) else ""
    )


def _label(node: Element) -> str:
    labels = sorted(
        find(node, "prefLabel"), key=lambda tag: attribute(tag, "lang") not in ("en", "")
    )
    return text(labels[0]) if labels else ""
