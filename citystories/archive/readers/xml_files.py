"""XML, one record at a time: tell the format from the file's start, then stream."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from types import ModuleType
from typing import IO, Any
from xml.parsers import expat

from django.utils.translation import gettext as _
from lxml import etree

from citystories.archive.readers import dublin_core, ead, edm, flat, lido, marc, mods, oai
from citystories.archive.readers.elements import Element, find, local
from citystories.archive.readers.records import Record, Unreadable

FORMATS = (ead, mods, lido, edm, marc, dublin_core)
SAMPLE_EVENTS = 40_000
_SAFE = {"resolve_entities": False, "load_dtd": False, "no_network": True}
_PLAIN = {"remove_comments": True, "remove_pis": True}


class Malformed(Unreadable):
    pass


class _PrologEnded(Exception):
    pass


def read_xml(file: IO[bytes]) -> Iterator[Record]:
    try:
        yield from _records(file)
    except etree.XMLSyntaxError as error:
        raise _malformed(error) from None


def parse_xml(file: IO[bytes]) -> Element:
    """A whole document, under the same guards."""
    _refuse_entities(file)
    try:
        return etree.parse(_rewound(file), etree.XMLParser(**_SAFE, **_PLAIN)).getroot()
    except etree.XMLSyntaxError as error:
        raise _malformed(error) from None


def _records(file: IO[bytes]) -> Iterator[Record]:
    _refuse_entities(file)
    start = _events(file, events=("start", "end"))
    root = next(start)[1]
    if local(root).lower() in ("html", "workbook"):
        raise Unreadable(
            _("it is a web page or an old XML spreadsheet. Export XML records, XLSX or CSV.")
        )
    for _event in islice(start, SAMPLE_EVENTS):
        pass
    if local(root) == "OAI-PMH":
        oai.check_reply(root)
    reader, example = _format_in(root, (oai, *FORMATS))
    if reader is ead:
        yield from ead.read_events(_events(file, events=("start", "end")))
    elif reader is oai:
        for element in _like(file, example):
            yield from oai.read(element, _inner_records)
    elif reader:
        for element in _like(file, example):
            yield from reader.read(element)
    else:
        path, _sample = flat.record_path(flat.as_data(root))
        for element in _like(file, next(find(root, "/".join([".", *filter(None, path)])))):
            yield flat.flattened(flat.as_data(element))


def _inner_records(metadata: Element) -> list[Record]:
    reader, element = _format_in(metadata, FORMATS)
    if reader:
        return list(reader.read(element))
    return [flat.flattened(flat.as_data(inner)) for inner in metadata[:1]]


def _format_in(root: Element, readers: tuple[ModuleType, ...]) -> tuple[ModuleType | None, Element]:
    for element in root.iter(etree.Element):
        for reader in readers:
            if reader.recognises(element):
                return reader, element
    return None, root


def _like(file: IO[bytes], example: Element) -> Iterator[Element]:
    """The elements that stand where `example` does. Each is forgotten once it has been read."""
    place = [above.tag for above in example.iterancestors()]
    for _event, element in _events(file, tag=example.tag):
        if [above.tag for above in element.iterancestors()] == place:
            yield element
            element.clear()
            for done in [element, *element.iterancestors()][:-1]:
                while done.getprevious() is not None:
                    del done.getparent()[0]


def _events(file: IO[bytes], **options: Any) -> Iterator[tuple[str, Element]]:
    return etree.iterparse(_rewound(file), **_SAFE, **_PLAIN, **options)


def _rewound(file: IO[bytes]) -> IO[bytes]:
    """Past the blank lines that some servers send before the declaration, which XML forbids."""
    file.seek(0)
    blank = re.match(rb"(\xef\xbb\xbf)?\s*(?=<\?xml)", file.read(1024))
    file.seek(blank.end() if blank else 0)
    return file


def _refuse_entities(file: IO[bytes]) -> None:
    """Before anything is expanded: an entity can read the server's files, or fill its memory."""

    def declared(name: str, *_details: object) -> None:
        raise Unreadable(
            _(
                'it declares an XML entity ("%(name)s"), which is refused for safety. '
                "Export it again without a DOCTYPE."
            )
            % {"name": name[:40]}
        )

    def started(*_element: object) -> None:
        raise _PrologEnded

    parser = expat.ParserCreate()
    parser.EntityDeclHandler, parser.StartElementHandler = declared, started
    try:
        with suppress(_PrologEnded):
            parser.ParseFile(_rewound(file))
    except Unreadable:
        raise
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise _malformed(error) from None


def _malformed(error: Exception) -> Malformed:
    return Malformed(
        _("not well-formed XML (%(why)s). It may be cut short; export it again as UTF-8.")
        % {"why": getattr(error, "msg", error)}
    )
