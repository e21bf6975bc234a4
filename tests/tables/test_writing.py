import csv
import io
import zipfile
from pathlib import Path

import pytest

from citystories.tables import TableError, read_table, write_csv, write_xlsx

AWKWARD = [
    *("=1+1", "+41 22 000", "-cmd", "@home", "'=quoted", "''", "'tis", "-112.5", "0012", "1e5"),
    *('say "hi"', "a;b,c", "two\nlines", "two\r\nlines", " spaced ", "<r>&</r>", "_x000D_", "Été"),
]
ROWS = [[str(number), text] for number, text in enumerate(AWKWARD)]


def test_csv_gives_the_same_cells_back(tmp_path: Path) -> None:
    with (tmp_path / "a.csv").open("w", encoding="utf-8", newline="") as file:
        write_csv(file, ["id", "=text"], ROWS)
    table = read_table(tmp_path / "a.csv", verbatim=True)
    assert table.columns == ["id", "=text"]
    assert [row.cells for row in table.rows] == ROWS


def test_csv_holds_no_formula_and_leaves_numbers_alone() -> None:
    file = io.StringIO()
    write_csv(file, ["a", "b", "c"], [["=1+1", "-112.5", "-1+A1"]])
    assert list(csv.reader(file.getvalue().splitlines()))[1] == ["'=1+1", "-112.5", "'-1+A1"]


def test_xlsx_gives_the_same_cells_back_and_holds_no_formula(tmp_path: Path) -> None:
    write_xlsx(tmp_path / "a.xlsx", ["id", "text"], ROWS)
    assert [row.cells for row in read_table(tmp_path / "a.xlsx", verbatim=True).rows] == ROWS
    with zipfile.ZipFile(tmp_path / "a.xlsx") as archive:
        assert b"<f>" not in archive.read("xl/worksheets/sheet1.xml")


def test_xlsx_refuses_to_cut_a_long_text_short(tmp_path: Path) -> None:
    with pytest.raises(TableError, match=r'row 2: "text" is longer.*Use CSV'):
        write_xlsx(tmp_path / "a.xlsx", ["text"], [["x" * 40_000]])
