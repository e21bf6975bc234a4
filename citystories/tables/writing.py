"""Streaming writers. Text stays text, and `read_table` gives the same cells back."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import IO

import xlsxwriter

from citystories.tables.formulas import FIRST_CHARACTERS, defuse
from citystories.tables.table import TableError

Cell = str | int | float | None
CHUNK_CHARACTERS = 1 << 16
XLSX_MAX_ROWS, XLSX_MAX_COLUMNS, XLSX_MAX_CHARACTERS = 1_048_576, 16_384, 32_767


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


def write_xlsx(
    file: str | Path | IO[bytes], columns: Sequence[str], rows: Iterable[Sequence[Cell]]
) -> None:
    """Write one sheet, holding one row in memory at a time."""
    with xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, max(len(columns) - 1, 0), 22)
        sheet.set_row(0, None, book.add_format({"bold": True}))
        for y, row in enumerate(chain([columns], rows)):
            if y >= XLSX_MAX_ROWS or len(row) > XLSX_MAX_COLUMNS:
                raise TableError("XLSX", "more rows or columns than a sheet holds. Use CSV.", y + 1)
            for x, cell in enumerate(row):
                if cell is None or cell == "":
                    continue
                if not isinstance(cell, str):
                    sheet.write_number(y, x, cell)
                elif len(cell) > XLSX_MAX_CHARACTERS:
                    cause = f'"{columns[x]}" is longer than a cell can be in XLSX. Use CSV.'
                    raise TableError("XLSX", cause, y + 1)
                elif cell.startswith("<r>"):  # XlsxWriter would take it for its own markup
                    sheet.write_rich_string(y, x, "<", "r", cell[2:])
                else:
                    sheet.write_string(y, x, cell)
