"""The one way in for a catalogue."""

import json
import re
from collections.abc import Callable, Collection
from pathlib import Path

from django.utils.translation import gettext as _

from citystories import tables
from citystories.archive.readers.json_files import read_json
from citystories.archive.readers.records import Unreadable, as_table
from citystories.archive.readers.xml_files import read_xml

_XML = {".xml", ".rdf", ".mods", ".lido", ".ead", ".marcxml", ".mrx"}
_JSON = {".json", ".jsonl", ".ndjson", ".jsonld", ".geojson"}
SUFFIXES = tables.SUFFIXES | _XML | _JSON


def read_catalogue(
    path: str | Path,
    *,
    name: str = "",
    expect: Collection[str] = (),
    verbatim: bool = False,
    on_bad_row: Callable[[tables.TableError], None] | None = None,
) -> tables.Table:
    """As `tables.read_table`, for XML and JSON too. Their rows are numbered by record.

    No address in a file is ever followed.
    """
    path = Path(path)
    name = name or path.name
    try:
        with path.open("rb") as file:
            head = file.read(1024)
            start = head.decode(json.detect_encoding(head), errors="ignore").lstrip()
            suffix = Path(name).suffix.lower()
            if re.match(r"<[?!]|<[\w:.-]+(>\s*<|\s+[\w:]+=)", start) or (
                suffix in _XML and start[:1] == "<"
            ):
                return as_table(name, enumerate(read_xml(file), 1), on_bad_row)
            if re.match(r'\{\s*"[^"]*"\s*:|\[\s*\{', start) or (start and suffix in _JSON):
                return as_table(name, read_json(file, name), on_bad_row)
    except Unreadable as error:
        raise tables.TableError(name, str(error)) from None
    except OSError as error:
        cause = _("cannot be opened (%(why)s). Check the path.") % {"why": error.strerror}
        raise tables.TableError(name, cause) from None
    return tables.read_table(
        path, name=name, expect=expect, verbatim=verbatim, on_bad_row=on_bad_row
    )
