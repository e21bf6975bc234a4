"""An item's fields and search words, read from its row."""

import datetime
import html
import re
import unicodedata
from typing import NamedTuple

from citystories.archive.fields import FIELDS, Mapping, columns_by_field
from citystories.archive.values import is_blank, read_position, read_years, split_position
from citystories.archive.values.marks import is_marked, is_yes, read_embargo, says_closed
from citystories.archive.values.rights import statement_for
from citystories.archive.words import words

_ENTITY = re.compile(r"&#?\w+;")
_UNSEARCHED = ("rights", "language", "file", "parent", "latitude", "longitude", "position")
_RESTRICTING = ("internal", "access", "sensitive", "embargo", "deleted")
_ADDRESS_OR_MEASURE = re.compile(r"https?://|/\w|-?\d+\.\d{5}")


class Description(NamedTuple):
    """Named as the fields of `Item`."""

    title: str = ""
    description: str = ""
    language: str = ""
    rights: str = ""
    creator: str = ""
    subjects: str = ""
    place: str = ""
    date: str = ""
    year_from: int | None = None
    year_to: int | None = None
    latitude: float | None = None
    longitude: float | None = None
    date_is_approximate: bool = False
    rights_uri: str = ""


class Restrictions(NamedTuple):
    """Apart from `Description`, since an import may only tighten these: see `restricting`."""

    internal: bool = False
    sensitive: bool = False
    embargo_until: datetime.date | None = None
    deleted: bool = False


class Describer:
    def __init__(self, mapping: Mapping) -> None:
        self.columns = columns_by_field(mapping)
        self.unsearched = {column for column in mapping if mapping[column] in _UNSEARCHED}
        self.restricts = not self.columns.keys().isdisjoint(_RESTRICTING)

    def restrictions(self, record: dict[str, str]) -> Restrictions:
        internal, access, sensitive, embargo, deleted = (
            [record.get(column, "").strip() for column in self.columns.get(field, ())]
            for field in _RESTRICTING
        )
        return Restrictions(
            any(map(is_marked, internal)) or any(map(says_closed, access)),
            any(map(is_marked, sensitive)),
            max(filter(None, map(read_embargo, embargo)), default=None),
            any(map(is_yes, deleted)),
        )

    def describe(self, record: dict[str, str]) -> Description:
        start, end = self._value(record, "date"), self._value(record, "date_end")
        date = f"{start}–{end}" if end and end != start else start
        years = read_years(start) if start else None
        if years and end:
            last = read_years(end)
            years = (years[0], last[1]) if last and last[1] >= years[0] else None
        if date and (qualifier := self._value(record, "date_qualifier")):
            date, years = f"{qualifier} {date}", None  # "before 1897" is not 1897
        position = self.position_text(record)
        rights = statement_for(self._value(record, "rights"))
        return Description(
            self._text(record, "title"),
            self._text(record, "description"),
            self._value(record, "language")[:40],
            self._value(record, "rights"),
            self._value(record, "creator"),
            self._value(record, "subjects").strip("; "),
            self._value(record, "place"),
            date,
            *(years or (None, None)),
            *((position and read_position(*position)) or (None, None)),
            rights_uri=rights.uri if rights else "",
        )

    def position_text(self, record: dict[str, str]) -> tuple[str, str] | None:
        """Latitude and longitude as written, or None where the row gives no position."""
        pair = self._value(record, "latitude"), self._value(record, "longitude")
        if not any(pair):
            pair = split_position(self._value(record, "position"))
        # 0, 0 is in the ocean: it is how databases write "none".
        return pair if "".join(pair).strip("0.,") else None

    def search_text(
        self, identifier: str, title: str, rows: list[dict[str, str]]
    ) -> tuple[str, str]:
        """The words of the title, and of the whole record, as `SearchText` holds them."""
        cells = [
            cell
            for row in rows
            for column, cell in row.items()
            if cell and column not in self.unsearched and not _ADDRESS_OR_MEASURE.match(cell)
        ]
        everything = dict.fromkeys(words(_unescaped(" ".join([identifier, title, *cells]))))
        return f" {' '.join(words(title or identifier))} ", f" {' '.join(everything)} "

    def _text(self, record: dict[str, str], field: str) -> str:
        """Where even "Unknown" is worth showing."""
        cells = (record.get(column, "").strip() for column in self.columns.get(field, ()))
        return _tidy(FIELDS[field].joined_by.join(c for c in cells if c and c != "NA"))

    def _value(self, record: dict[str, str], field: str) -> str:
        if field not in self.columns:
            return ""
        cells = [record.get(column, "").strip() for column in self.columns[field]]
        return _tidy(FIELDS[field].joined_by.join([c for c in cells if not is_blank(c)]))


def _tidy(text: str) -> str:
    text = _unescaped(text)
    return text if text.isascii() else unicodedata.normalize("NFC", text).replace("\xa0", " ")


def _unescaped(text: str) -> str:
    # Only whole entities: `html.unescape` alone would find one in "R&notes".
    return _ENTITY.sub(lambda match: html.unescape(match[0]), text) if "&" in text else text
