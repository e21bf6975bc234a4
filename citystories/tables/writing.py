"""Streamed CSV. Text stays text, and `read_table` gives the same cells back."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import IO

from citystories.tables.formulas import FIRST_CHARACTERS, defuse

Cell = str | int | float | None
CHUNK_CHARACTERS = 1 << 16


def csv_chunks(columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> Iterator[str]:
    """CSV text in pieces, for a streamed reply."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    for row in chain([columns], rows):
        writer.writerow(
            [
                defuse(cell) if isinstance(cell, str) and cell[:1] in FIRST_CHARACTERS else cell
                for cell in row
            ]
        )
        if buffer.tell() > CHUNK_CHARACTERS:
            yield buffer.getvalue()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue()


def write_csv(file: IO[str], columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Write to standard output, or to a file opened with `newline=""`."""
    for chunk in csv_chunks(columns, rows):
        file.write(chunk)
