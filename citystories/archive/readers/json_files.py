"""JSON and JSON Lines, one record at a time."""

import codecs
import io
import json
from collections.abc import Iterator
from itertools import islice
from types import SimpleNamespace
from typing import IO, Any

import ijson
from django.utils.translation import gettext as _

from citystories.archive.readers import flat, geojson, iiif, omeka
from citystories.archive.readers.records import Record, Unreadable
from citystories.tables import TableError

FORMATS = (iiif, omeka, geojson)
SAMPLE_EVENTS = 50_000
MAX_DEPTH = 100
_DEEPER = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
LONGEST_LINE = 16 << 20
_decode = json.JSONDecoder(parse_float=str, parse_constant=lambda _nan: None).decode


def read_json(file: IO[bytes], name: str) -> Iterator[tuple[int, Record | TableError]]:
    try:
        if _has_lines(file, name):
            yield from _lines(file, name)
        else:
            yield from enumerate(_document(file), 1)
    except (ijson.JSONError, UnicodeError, RecursionError) as error:
        why = error.args[0] if isinstance(error, ijson.JSONError) else error
        why = why.decode(errors="replace") if isinstance(why, bytes) else str(why)
        raise Unreadable(
            _("not valid JSON (%(why)s). It may be cut short; export it again as UTF-8.")
            % {"why": " ".join(why.split("(right here)")[0].split())[:160]}
        ) from None


def _has_lines(file: IO[bytes], name: str) -> bool:
    text = _text(file)
    try:
        start = list(islice(filter(str.strip, iter(lambda: text.readline(LONGEST_LINE), "")), 2))
        if start and start[0].lstrip().startswith("["):
            return False
        return name.lower().endswith((".jsonl", ".ndjson")) or (
            len(start) == 2 and isinstance(_decode(start[0]), dict)
        )
    except json.JSONDecodeError:
        return False
    finally:
        text.detach()


def _lines(file: IO[bytes], name: str) -> Iterator[tuple[int, Record | TableError]]:
    for number, line in enumerate(_text(file), 1):
        try:
            value = _decode(line) if line.strip() else []
        except ValueError as error:
            why = getattr(error, "msg", error)
            yield number, TableError(name, _("not valid JSON (%(why)s).") % {"why": why}, number)
            continue
        for record in _records(value):
            yield number, record


def _document(file: IO[bytes]) -> Iterator[Record]:
    _refuse_depth(file)
    builder = ijson.ObjectBuilder()
    for event, value in islice(ijson.basic_parse(_utf8(file)), SAMPLE_EVENTS):
        builder.event(event, value)
    sample = builder.value
    if isinstance(sample, dict) and iiif.holds_items(sample):
        yield from iiif.read_items(ijson.items(_utf8(file), "items.item"))
    elif _is_keyed(sample):
        for key, value in ijson.kvitems(_utf8(file), ""):
            yield {"key": key} | flat.flattened(value)
    else:
        for value in ijson.items(_utf8(file), _prefix(sample)):
            yield from _records(value)


def _refuse_depth(file: IO[bytes]) -> None:
    """ijson keeps the path to each level, so memory grows with the square of the depth."""
    depth = 0
    for event, _value in ijson.basic_parse(_utf8(file)):
        depth += _DEEPER.get(event, 0)
        if depth > MAX_DEPTH:
            raise Unreadable(
                _("it is nested more than %(n)d levels deep, which no catalogue is.")
                % {"n": MAX_DEPTH}
            )


def _prefix(sample: Any) -> str:
    """Where the records stand, as ijson writes it."""
    if isinstance(sample, dict) and sample.get("type") == "FeatureCollection":
        return "features.item"
    one = sample[0] if isinstance(sample, list) and sample else sample
    if isinstance(one, dict) and (_is_exported(one) or any(f.recognises(one) for f in FORMATS)):
        return "item" if isinstance(sample, list) else ""
    path, found = flat.record_path(sample)
    return ".".join(step or "item" for step in path + [""] * isinstance(found, list))


def _is_keyed(sample: Any) -> bool:
    """`{"A1": {…}, "A2": {…}}`"""
    values = list(sample.values())[:-1] if isinstance(sample, dict) else []
    alike = all(isinstance(v, dict) and v.keys() & values[0].keys() for v in values)
    return bool(values) and alike and any(map(str.isdigit, "".join(sample)))


def _is_exported(node: dict[str, Any]) -> bool:
    return "statements" in node and isinstance(node.get("record"), dict)


def _records(value: Any) -> Iterator[Record]:
    if isinstance(value, list):
        for part in value:
            yield from _records(part)
    elif not isinstance(value, dict):
        raise Unreadable(_("it holds bare values, not records with named fields."))
    elif _is_exported(value):  # by this site: the rows that the item came from
        yield flat.flattened(value["record"]) | flat.flattened(value.get("added_columns") or {})
        yield from _records(value.get("children") or [])
    elif reader := next((f for f in FORMATS if f.recognises(value)), None):
        yield from reader.read(value)
    else:
        yield flat.flattened(value)


def _encoding(file: IO[bytes]) -> str:
    file.seek(0)
    start = file.read(4)
    file.seek(0)
    return json.detect_encoding(start)


def _text(file: IO[bytes]) -> io.TextIOWrapper:
    return io.TextIOWrapper(file, _encoding(file))


def _utf8(file: IO[bytes]) -> Any:
    encoding = _encoding(file)
    if encoding == "utf-8":
        return file
    # Only `read`: ijson prefers `readinto`, which would reach the file undecoded.
    return SimpleNamespace(read=codecs.EncodedFile(file, "utf-8", encoding).read)
