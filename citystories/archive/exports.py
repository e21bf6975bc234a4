"""A collection on its way back to the catalogue: one row or line per item, streamed."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

from django.db.models import Q

from citystories import tables
from citystories.archive.fields import FILES_COLUMN, IDENTIFIER_COLUMN, columns_by_field
from citystories.archive.models import Collection, Media, Statement, value_text
from citystories.tables.writing import Cell

FORMATS = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "jsonl": "application/jsonl; charset=utf-8",
}
SUFFIXES = ("", "_confidence", "_source", "_review_status", "_verified", "_soft_labels")
BATCH = 900
ITEM_FIELDS = (
    *("identifier", "kind", "title", "description", "creator", "subjects", "place", "date"),
    *("year_from", "year_to", "latitude", "longitude", "language", "rights", "record", "children"),
)
STATEMENT_FIELDS = (
    *("field", "scheme", "value", "source", "confidence", "status"),
    *("bulk", "disputed", "verified", "shares"),
)
_LIVE = Q(status__in=[Statement.Status.SUGGESTED, Statement.Status.ACCEPTED])

Values = dict[str, Any]


@dataclass(frozen=True)
class Layout:
    """The columns of a tabular export."""

    original: list[str]
    schemes: dict[str, list[str]]
    identifier: str  # added only where the original columns do not say which item a row is
    files: str  # added only where they do not say which pictures it has

    @property
    def columns(self) -> list[str]:
        added = [name for names in self.schemes.values() for name in names]
        own = [name for name in (self.identifier, self.files) if name]
        return self.original + added + own if self.original else own + added


def layout_of(collection: Collection) -> Layout:
    original = collection.columns
    identifier, files = "identifier", "filename"
    if original:
        identifying = columns_by_field(collection.mapping).get("identifier", [])
        undescribed = collection.items.filter(from_picture=True).exists()
        joined = "parent" in collection.mapping.values()
        identifier = IDENTIFIER_COLUMN if undescribed or len(identifying) != 1 else ""
        files = FILES_COLUMN if undescribed or joined else ""
        identifier, files = (name if name not in original else "" for name in (identifier, files))

    taken = {tables.name_key(name) for name in [*original, identifier, files] if name}
    schemes = {}
    in_use = Statement.objects.filter(_LIVE, item__collection=collection)
    for scheme in in_use.order_by("scheme").values_list("scheme", flat=True).distinct():
        names, copy = [f"{scheme}{suffix}" for suffix in SUFFIXES], 1
        while taken.intersection(map(tables.name_key, names)):
            copy += 1
            names = [f"{scheme}_{copy}{suffix}" for suffix in SUFFIXES]
        taken.update(map(tables.name_key, names))
        schemes[scheme] = names
    return Layout(original, schemes, identifier, files)


def added_columns(collection: Collection, *, among: list[str]) -> list[str]:
    """Those of a table's columns that this collection's export put there.

    Imported as catalogue values, they would publish suggestions that nobody has reviewed.
    """
    groups = list(layout_of(collection).schemes.values())
    groups += [
        [name] for name in (IDENTIFIER_COLUMN, FILES_COLUMN) if name not in collection.columns
    ]
    return [name for group in groups if set(group) <= set(among) for name in group]


def text_chunks(collection: Collection, file_format: str) -> Iterator[str]:
    """CSV or JSON Lines, in pieces."""
    if file_format == "csv":
        layout = layout_of(collection)
        yield from tables.csv_chunks(layout.columns, _rows(collection, layout))
        return
    encode = json.JSONEncoder(ensure_ascii=False).encode
    for batch in _batches(collection, ITEM_FIELDS, ~Q(status=Statement.Status.SUPERSEDED)):
        # JSON allows these separators raw, but many readers end a line at them.
        text = "".join(f"{encode(item)}\n" for item in batch)
        for separator in "\x85\u2028\u2029":
            text = text.replace(separator, f"\\u{ord(separator):04x}")
        yield text


def write_export(collection: Collection, file_format: str, file: IO[bytes]) -> None:
    if file_format == "xlsx":
        layout = layout_of(collection)
        tables.write_xlsx(file, layout.columns, _rows(collection, layout))
        return
    for chunk in text_chunks(collection, file_format):
        file.write(chunk.encode())


def _batches(collection: Collection, fields: tuple[str, ...], which: Q) -> Iterator[list[Values]]:
    """By ranges of keys: a cursor held open for a slow download would pin the database's log."""
    items = collection.items.order_by("pk").values("pk", *fields)
    last = 0
    while batch := {row["pk"]: dict(row) for row in items.filter(pk__gt=last)[:BATCH]}:
        span = {"item__gte": min(batch), "item__lte": max(batch)}
        last = max(batch)
        for item in batch.values():
            del item["pk"]
            item["pictures"], item["statements"] = [], []
        for item_id, name in Media.objects.filter(**span).values_list("item", "name"):
            if item_id in batch:
                batch[item_id]["pictures"].append(name)
        statements = Statement.objects.filter(which, **span).order_by("item", "pk")
        for item_id, *values in statements.values_list("item", *STATEMENT_FIELDS):
            if item_id in batch:
                batch[item_id]["statements"].append(
                    dict(zip(STATEMENT_FIELDS, values, strict=True))
                )
        yield list(batch.values())


def _rows(collection: Collection, layout: Layout) -> Iterator[list[Cell]]:
    columns = layout.columns
    for batch in _batches(collection, ("identifier", "record"), _LIVE):
        for item in batch:
            cells = item["record"]
            if layout.identifier:
                cells[layout.identifier] = item["identifier"]
            if layout.files:
                cells[layout.files] = "; ".join(item["pictures"])
            by_scheme = defaultdict(list)
            for statement in item["statements"]:
                by_scheme[statement["scheme"]].append(statement)
            for scheme in by_scheme.keys() & layout.schemes.keys():
                cells.update(zip(layout.schemes[scheme], _result(by_scheme[scheme]), strict=True))
            yield [cells.get(column, "") for column in columns]


def _result(statements: list[Values]) -> list[Cell]:
    """One scheme's cells. Once a value is accepted, suggestions beside it no longer count."""
    accepted = [s for s in statements if s["status"] == Statement.Status.ACCEPTED]
    if accepted:
        statements = accepted
        status = "accepted in bulk" if any(s["bulk"] for s in accepted) else "accepted"
    else:
        status = "disputed" if any(s["disputed"] for s in statements) else "suggested"
    confidences = [s["confidence"] for s in statements if s["confidence"] is not None]
    shares = {value: round(share, 4) for s in statements for value, share in s["shares"].items()}
    return [
        "; ".join(dict.fromkeys(value_text(s["value"]) for s in statements if s["value"] != "")),
        round(min(confidences), 4) if confidences else None,
        "; ".join(dict.fromkeys(s["source"] for s in statements)),
        status,
        "yes" if all(s["verified"] for s in statements) else "no",
        json.dumps(shares, ensure_ascii=False, sort_keys=True) if shares else "",
    ]
