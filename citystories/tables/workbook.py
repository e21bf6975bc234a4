"""XLSX and its kin: from one sheet to rows of cells."""

import datetime
import zipfile
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from citystories.tables.table import RawRows, TableError

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
MAX_UNPACKED_BYTES = 2 << 30


class Workbook:
    """The visible sheet with the most cells: a cover sheet or a legend is smaller."""

    def __init__(self, path: Path, name: str) -> None:
        try:
            if zipfile.is_zipfile(path):
                with zipfile.ZipFile(path) as archive:
                    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                        raise TableError(name, "it unpacks to more than 2 GB. Save it as CSV.")
            with path.open("rb") as file:
                book = CalamineWorkbook.from_filelike(file)
            sheets = [
                book.get_sheet_by_name(about.name, load_merged_cells=False)
                for about in book.sheets_metadata
                if about.visible == SheetVisibleEnum.Visible
                and about.typ == SheetTypeEnum.WorkSheet
            ]
        except (CalamineError, zipfile.BadZipFile) as error:
            raise TableError(
                name,
                f"not a workbook that can be opened ({error}). "
                "Save it again as XLSX or CSV, without a password.",
            ) from None
        sheets = [sheet for sheet in sheets if sheet.height]
        if not sheets:
            raise TableError(
                name, "no visible sheet has any content. Check that it is the right file."
            )
        self.sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
        self.others = tuple(sheet.name for sheet in sheets if sheet is not self.sheet)

    def rows(self) -> RawRows:
        for number, values in enumerate(self.sheet.iter_rows(), 1):
            yield number, [value if type(value) is str else _as_text(value) for value in values]


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float):
        # A spreadsheet shows 15 digits; the rest is binary noise.
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value)
