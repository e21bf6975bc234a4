import datetime
from pathlib import Path

import pytest
import xlsxwriter

from citystories.tables import Table, TableError, read_table

CLEAN = 'id,title,year\n0012,"Été à Genève, le pont",1910\n0013,Straße in Zürich,\n'
CELLS = [["0012", "Été à Genève, le pont", "1910"], ["0013", "Straße in Zürich", ""]]
SEMICOLONS = "id;title;year\n0012;Été à Genève, le pont;1910\n0013;Straße in Zürich;\n"


def saved(folder: Path, content: str | bytes) -> Path:
    path = folder / "photos.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def cells_of(table: Table) -> list[list[str]]:
    return [row.cells for row in table.rows]


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(CLEAN, id="clean"),
        pytest.param(CLEAN.encode("utf-8-sig"), id="byte-order mark"),
        pytest.param(SEMICOLONS.encode("cp1252"), id="Excel on Windows"),
        pytest.param(SEMICOLONS.replace(";", "\t").encode("utf-16"), id="Unicode text"),
        pytest.param(SEMICOLONS.replace(";", "|"), id="bars"),
        pytest.param("sep=;\r\n" + SEMICOLONS, id="declared separator"),
        pytest.param(CLEAN.replace("\n", "\r"), id="old Mac line ends"),
        pytest.param("Photos of 2024,,\n,,\n" + CLEAN, id="title above"),
        pytest.param("# Exported: May 1, 2024\n# By: Ada\n" + CLEAN, id="notes above"),
        pytest.param("Details,,Values\n" + CLEAN, id="group names above"),
        pytest.param(CLEAN.replace("\n", "\n \n") + ",,\n" * 300, id="empty rows"),
        pytest.param(CLEAN.replace("\n", ",\n"), id="trailing separator"),
        pytest.param(CLEAN.replace("Zürich,", "Zu\u0308rich\0 "), id="short, decomposed, NUL"),
        pytest.param(CLEAN.replace(",", ", ").replace(",  ", ", "), id="space after separator"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path: Path, content: str) -> None:
    table = read_table(saved(tmp_path, content), expect=["id", "title"])
    assert table.columns == ["id", "title", "year"]
    assert cells_of(table) == CELLS


def test_an_accent_far_down_a_large_file_decides_the_encoding(tmp_path: Path) -> None:
    text = "id,title\n" + "1,A plain view of the harbour\n" * 40_000 + "2,Café de la gare\n"
    assert cells_of(read_table(saved(tmp_path, text.encode("cp1252"))))[-1][1] == "Café de la gare"


def test_rows_are_numbered_as_a_spreadsheet_shows_them(tmp_path: Path) -> None:
    table = read_table(saved(tmp_path, 'Report\n\nid,title\n1,"two\nlines"\n\n2,b\n'))
    assert list(table.rows) == [(4, ["1", "two\nlines"]), (6, ["2", "b"])]


def test_blank_and_repeated_names_keep_their_cells(tmp_path: Path) -> None:
    table = read_table(saved(tmp_path, "id,,tag,tag,tag (2),\n1,a,b,c,d,e\n"))
    assert table.columns == ["id", "column 2", "tag", "tag (3)", "tag (2)", "column 6"]
    assert cells_of(table) == [["1", "a", "b", "c", "d", "e"]]


def test_a_column_is_found_whatever_its_spelling(tmp_path: Path) -> None:
    table = read_table(saved(tmp_path, "ID,File Name \n1,a\n"))
    assert table.index("file_name") == 1
    with pytest.raises(TableError, match=r'photos\.csv: no column "label".*ID, File Name'):
        table.index("label")


def test_a_bad_row_stops_the_reading_with_its_number(tmp_path: Path) -> None:
    with pytest.raises(TableError, match=r"photos\.csv, row 3: 5 cells"):
        cells_of(read_table(saved(tmp_path, "id,title\n1,a\n2,b,c,d,e\n3,d\n")))


def test_an_unclosed_quote_costs_one_row_and_not_the_rest(tmp_path: Path) -> None:
    bad: list[TableError] = []
    path = saved(tmp_path, 'id,title\n1,"Mill\n2,Weir\n3,"Bridge, old"\n4,"Bill" at work\n')
    rows = list(read_table(path, on_bad_row=bad.append).rows)
    assert rows == [(3, ["2", "Weir"]), (4, ["3", "Bridge, old"]), (5, ["4", '"Bill" at work'])]
    assert [error.row for error in bad] == [2]


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "is empty"), (b"PK\x03\x04 cut short", "not a workbook")]
)
def test_a_file_that_is_no_table_is_refused(tmp_path: Path, content: bytes, cause: str) -> None:
    with pytest.raises(TableError, match=cause):
        read_table(saved(tmp_path, content))


def test_workbook_cells_read_as_they_are_shown(tmp_path: Path) -> None:
    with xlsxwriter.Workbook(tmp_path / "a.xlsx", {"default_date_format": "yyyy-mm-dd"}) as book:
        book.add_worksheet("Cover").write(0, 0, "Our photographs")
        sheet = book.add_worksheet("Photos")
        sheet.write_row(2, 1, ["id", "count", "width", "date"])
        sheet.write_row(3, 1, ["0012", 12, 0.1 + 0.2, datetime.date(1931, 5, 4)])
    table = read_table(tmp_path / "a.xlsx")
    assert table.columns == ["id", "count", "width", "date"]
    assert list(table.rows) == [(4, ["0012", "12", "0.3", "1931-05-04"])]
    assert (table.sheet, table.other_sheets) == ("Photos", ("Cover",))


@pytest.mark.parametrize("symbol", ["−3", "€"])
def test_a_short_utf8_file_of_symbols_is_not_taken_for_windows_text(tmp_path, symbol):
    path = tmp_path / "short.csv"
    path.write_bytes(f"item;worker;label\n1;a;{symbol}\n2;b;x {symbol} y\n".encode())
    assert next(read_table(path).rows).cells == ["1", "a", symbol]
