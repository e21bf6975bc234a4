"""An item's fields and search words, read from its row."""

import datetime
import re
from collections.abc import Iterator
from typing import NamedTuple

from django.utils.translation import gettext as _

from citystories.archive.fields import FIELDS, RESTRICTING, Mapping, columns_by_field
from citystories.archive.values import (
    Dating,
    is_blank,
    plain_text,
    read_date,
    read_pair,
    read_position,
)
from citystories.archive.values.languages import read_languages
from citystories.archive.values.marks import FOREVER, is_marked, is_yes, read_embargo, says_closed
from citystories.archive.values.rights import statement_for
from citystories.archive.values.text import read_list
from citystories.archive.words import words

_NO_DATE = re.compile(r"0[0./: -]*|9999")
_UNSEARCHED = (
    "rights",
    "language",
    "file",
    "parent",
    "latitude",
    "longitude",
    "position",
    "position_lon_lat",
    "media_url",
)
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
        self.unsearched = {
            column for column in mapping if mapping[column] in _UNSEARCHED + RESTRICTING
        }
        self.restricts = not self.columns.keys().isdisjoint(RESTRICTING)

    def restrictions(self, record: dict[str, str]) -> Restrictions:
        internal, access, sensitive, embargo, deleted = (
            [record.get(column, "").strip() for column in self.columns.get(field, ())]
            for field in RESTRICTING
        )
        return Restrictions(
            any(map(is_marked, internal)) or any(map(says_closed, access)),
            any(map(is_marked, sensitive)),
            max(filter(None, map(read_embargo, embargo)), default=None),
            any(map(is_yes, deleted)),
        )

    def describe(self, record: dict[str, str]) -> Description:
        date = self._date(record)
        dating = (date and read_date(date)) or Dating(None, None)
        rights = self._written(record, "rights")
        statement = statement_for(rights) if rights else None  # a link's address counts too
        latitude, longitude = self._position(record) or (None, None)
        return Description(
            self._text(record, "title"),
            self._text(record, "description"),
            read_languages(self._value(record, "language"))[:40],
            plain_text(rights),
            self._value(record, "creator"),
            "; ".join(read_list(self._value(record, "subjects"))),
            self._value(record, "place"),
            date,
            dating.year_from,
            dating.year_to,
            latitude,
            longitude,
            date_is_approximate=dating.approximate,
            rights_uri=statement.uri if statement else "",
        )

    def unread(self, record: dict[str, str], description: Description) -> Iterator[str]:
        """What to report of a row's position and embargo."""
        if description.latitude is None and (written := self._position_text(record)):
            yield _(
                '"%(text)s" cannot be read as a latitude and a longitude, such as 46.2, -6.15 or '
                "46°12'N 6°09'W. The row goes in without a position."
            ) % {"text": ", ".join(filter(None, written))[:80]}
        for column in self.columns.get("embargo", ()):
            text = record.get(column, "").strip()
            if read_embargo(text) == FOREVER and "9999" not in text:
                yield _(
                    '"%(text)s" cannot be read as the day on which an embargo ends. '
                    "The item is kept back until you lift its embargo."
                ) % {"text": text[:80]}

    def _date(self, record: dict[str, str]) -> str:
        start, end = self._value(record, "date"), self._value(record, "date_end")
        start, end = ("" if _NO_DATE.fullmatch(text) else text for text in (start, end))
        qualifier = self._value(record, "date_qualifier")
        # An export in Dublin Core or IIIF brings back a date that is already put together.
        date = start if not end or start.endswith(end) else f"{start}–{end}"
        if not date or not qualifier or date.startswith(qualifier):
            return date
        return f"{qualifier} {date if start else end}"

    def _position(self, record: dict[str, str]) -> tuple[float, float] | None:
        written = self._position_text(record)
        if written is None:
            return None
        if written[1] or not written[0]:
            return read_position(*written)
        return read_pair(written[0], longitude_first="position_lon_lat" in self.columns)

    def _position_text(self, record: dict[str, str]) -> tuple[str, str] | None:
        """Latitude and longitude as written, or None where the row gives no position."""
        pair = self._written(record, "latitude"), self._written(record, "longitude")
        if not any(pair):
            pair = (
                self._written(record, "position_lon_lat") or self._written(record, "position"),
                "",
            )
        # 0, 0 is in the ocean: it is how databases write "none".
        return pair if "".join(pair).removeprefix("POINT").strip("0.,;() ") else None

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
        everything = words(plain_text(" ".join(dict.fromkeys([identifier, title, *cells]))))
        return f" {' '.join(words(title or identifier))} ", f" {' '.join(everything)} "

    def _text(self, record: dict[str, str], field: str) -> str:
        """Where even "Unknown" is worth showing."""
        cells = (record.get(column, "").strip() for column in self.columns.get(field, ()))
        return plain_text(FIELDS[field].joined_by.join(c for c in cells if c and c != "NA"))

    def _value(self, record: dict[str, str], field: str) -> str:
        return plain_text(self._written(record, field)) if field in self.columns else ""

    def _written(self, record: dict[str, str], field: str) -> str:
        if field not in self.columns:
            return ""
        cells = [record.get(column, "").strip() for column in self.columns[field]]
        return FIELDS[field].joined_by.join([cell for cell in cells if not is_blank(cell)])
