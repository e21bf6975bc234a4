"""CSV and XLSX: one row an item."""

import tempfile
from collections.abc import Iterator

from citystories import tables
from citystories.archive.exports.batches import LIVE, batches
from citystories.archive.exports.layout import Layout, layout_of
from citystories.archive.models import Collection
from citystories.tables.writing import Cell


def csv(collection: Collection, _site: str) -> Iterator[bytes]:
    layout = layout_of(collection)
    return map(str.encode, tables.csv_chunks(layout.columns, _rows(collection, layout)))


def xlsx(collection: Collection, _site: str) -> Iterator[bytes]:
    """Complete before its first piece, since a cell that is too long makes it fail."""
    layout = layout_of(collection)
    with tempfile.TemporaryFile() as file:
        tables.write_xlsx(file, layout.columns, _rows(collection, layout))
        file.seek(0)
        while chunk := file.read(1 << 18):
            yield chunk


def _rows(collection: Collection, layout: Layout) -> Iterator[list[Cell]]:
    for batch in batches(collection, layout.needs, LIVE, ["name"] if layout.files else []):
        yield from map(layout.row, batch)
