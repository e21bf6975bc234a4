"""SKOS, as RDF/XML, Turtle or N-Triples. No address in a file is ever followed."""

import io
import re
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _
from lxml import etree

from citystories.archive.readers.records import Unreadable
from citystories.archive.readers.xml_files import parse_xml
from crowd.games.categories.files.concepts import Concept, Vocabulary, check_count

XML, TURTLE = "xml", "turtle"
SUFFIXES = dict.fromkeys([".rdf", ".xml", ".owl"], XML) | dict.fromkeys([".ttl", ".nt"], TURTLE)
LABELS = "http://www.w3.org/2008/05/skos-xl#"


def syntax_of(content: bytes, name: str) -> str | None:
    start = content.removeprefix(b"\xef\xbb\xbf").lstrip()
    if re.match(rb"(\[\s*)?\{", start):
        raise Unreadable(_("JSON cannot be read. Export SKOS as RDF/XML or Turtle, or a table."))
    if re.match(rb"<[?!]|<[\w:]+\s", start):
        return XML
    if re.search(rb"^(@?prefix\s+\S*:\s*<|<https?:)", start, re.IGNORECASE | re.MULTILINE):
        return TURTLE
    return SUFFIXES.get(Path(name).suffix.lower())


def read(content: bytes, syntax: str, *, wanted: str, usual: str) -> Vocabulary:
    """Names are in the language `wanted`. Where one is missing, another stands in."""
    from rdflib import OWL, RDF, SKOS, Literal, URIRef

    graph = parse(content, syntax)
    nodes = {*graph.subjects(RDF.type, SKOS.Concept)}
    nodes |= {node for pair in graph[: SKOS.broader | SKOS.narrower] for node in pair}
    nodes -= {*graph.subjects(OWL.deprecated, Literal(True))}
    label = SKOS.prefLabel | URIRef(LABELS + "prefLabel") / URIRef(LABELS + "literalForm")
    # A concept without a name is one of another vocabulary, that this one points to.
    labels = {node: found for node in nodes if (found := list(graph.objects(node, label)))}
    if not labels:
        raise Unreadable(_("it holds no skos:Concept with a skos:prefLabel."))
    check_count(len(labels))
    languages = {language_of(text).partition("-")[0] for found in labels.values() for text in found}
    wanted = wanted.strip().lower()
    if wanted and languages != {""} and wanted.partition("-")[0] not in languages:
        raise Unreadable(
            _("it has no names in “%(wanted)s”. Its languages are: %(languages)s.")
            % {"wanted": wanted, "languages": ", ".join(sorted(languages - {""}))}
        )
    order = [code for full in (wanted, usual) if full for code in (full, full.partition("-")[0])]
    concepts = {
        str(node): Concept(
            in_language(found, order),
            in_language(list(graph.objects(node, SKOS.definition | SKOS.scopeNote)), order),
            sorted(
                {str(p) for p in graph.objects(node, SKOS.broader | ~SKOS.narrower) if p in labels}
            ),
        )
        for node, found in labels.items()
    }
    by_name = sorted(concepts.items(), key=lambda pair: (pair[1].name.casefold(), pair[0]))
    return Vocabulary(dict(by_name), {})


def parse(content: bytes, syntax: str) -> Any:
    from rdflib import Graph

    if syntax == XML:  # It reaches rdflib without its DOCTYPE, and only if it declares no entity.
        content = etree.tostring(parse_xml(io.BytesIO(content)))
    try:
        content = content.removeprefix(b"\xef\xbb\xbf")
        return Graph().parse(data=content, format=syntax, publicID="http://example.org/")
    except Exception as error:  # rdflib's parsers have no error of their own in common.
        why = " ".join(str(error).split())[:160]
        raise Unreadable(
            _("it cannot be read as SKOS (%s). Export it again as RDF/XML or Turtle.") % why
        ) from None


def language_of(text: Any) -> str:
    return str(getattr(text, "language", None) or "").lower()


def in_language(texts: list[Any], order: list[str]) -> str:
    def rank(text: Any) -> tuple[int, str, str]:
        language = language_of(text)
        codes = (language, language.partition("-")[0])
        places = [place for place, code in enumerate(order) if code in codes]
        return min(places, default=len(order)), language, str(text)

    return str(min(texts, key=rank, default="")).strip()
