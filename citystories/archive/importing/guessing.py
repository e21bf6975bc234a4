"""Guess which column is which, from names and from contents."""

import re
from collections.abc import Callable
from functools import partial
from itertools import islice

from django.utils.translation import gettext as _

from citystories.archive.fields import (
    FIELDS,
    FILES_COLUMN,
    IDENTIFIER_COLUMN,
    RESTRICTING,
    Mapping,
    columns_by_field,
    field_called,
)
from citystories.archive.importing.errors import ImportRefused, Problem
from citystories.archive.importing.matching import PictureIndex, looks_like_picture, stem
from citystories.archive.models import Collection
from citystories.archive.values import is_blank, read_pair
from citystories.archive.values.positions import is_point
from citystories.archive.words import words
from citystories.tables import Table, name_key

SAMPLE_ROWS = 500
_DERIVED = re.compile(r"thumb|small|vignette|miniature|vorschau|preview", re.IGNORECASE)
_NUMBERED = re.compile(r"(\b(id|no|nr|number|numero|cote)|nummer|signatur|identifier)$")
_CODE = re.compile(r"(?!\d+[.,]\d+$)(?!(1\d|20)\d\d\b)(?=.*\d)\S{1,40}")  # no measure, no date


def checked_mapping(table: Table, given: Mapping) -> Mapping:
    """What the archivist asked for, under the table's own spelling of its columns."""
    mapping: Mapping = {}
    for column, wanted in given.items():
        field = wanted.strip().lower()
        field = "" if field == "none" else field
        if field not in FIELDS:  # `filename` is as good as `file`
            field = field_called(field) or field
        if field and field not in FIELDS:
            raise ImportRefused(
                _('There is no field "%(field)s". Choose from: %(fields)s.')
                % {"field": wanted, "fields": ", ".join([*FIELDS, "none"])}
            )
        mapping[table.columns[table.index(column)]] = field
    check_one_column_each(mapping)
    return mapping


def check_one_column_each(mapping: Mapping) -> None:
    for field, columns in columns_by_field(mapping).items():
        if len(columns) > 1 and not FIELDS[field].joined_by:
            raise ImportRefused(
                _('"%(field)s" takes one column. Choose one of: %(columns)s.')
                % {"field": FIELDS[field].label, "columns": ", ".join(columns)}
            )


def remembered_mapping(table: Table) -> Mapping:
    """That of the newest collection with the same columns. An export has some more."""
    spelling = {name_key(column): column for column in table.columns}
    best: Mapping = {}
    most = 0
    for columns, mapping in Collection.objects.order_by("-pk").values_list("columns", "mapping"):
        keys = set(map(name_key, columns))
        if most < len(keys) >= min(3, len(spelling)) and keys <= spelling.keys():
            most = len(keys)
            best = {spelling[name_key(c)]: f for c, f in mapping.items() if name_key(c) in keys}
    return best


class Guess:
    """Completes a mapping. `problems` says why a likely column was passed over."""

    def __init__(self, table: Table, pictures: PictureIndex, settled: Mapping) -> None:
        self.table, self.pictures = table, pictures
        self.mapping = dict(settled)
        self.problems: list[Problem] = []
        rows = [row.cells for row in islice(table.rows, SAMPLE_ROWS)]
        self.sample = {
            column: [cells[position].strip() for cells in rows]
            for position, column in enumerate(table.columns)
        }
        self.remembered = remembered_mapping(table)
        self._as_remembered()
        for field in FIELDS:
            if field not in ("identifier", "file"):
                self._by_name(field)
        self._order_of_degrees(settled)
        self._files()
        self._identifier()
        self._title()

    def _free(self) -> list[str]:
        return [column for column in self.table.columns if column not in self.mapping]

    def _named(self, field: str) -> list[str]:
        ranks = [(FIELDS[field].rank(column), column) for column in self._free()]
        return [column for _rank, column in sorted(pair for pair in ranks if pair[0] is not None)]

    def _share(self, column: str, test: Callable[[str], object]) -> float:
        cells = [cell for cell in self.sample[column] if not is_blank(cell)]
        return sum(1 for cell in cells if test(cell)) / len(cells) if cells else 0

    def _as_remembered(self) -> None:
        """Only the identifier has to prove itself again, and a restriction is never forgotten."""
        chosen = set(self.mapping.values()) - {""}
        for column, field in self.remembered.items():
            lifts = not field and field_called(column) in RESTRICTING
            if field not in chosen and field != "identifier" and not lifts:
                self.mapping.setdefault(column, field)

    def _order_of_degrees(self, settled: Mapping) -> None:
        """A number beyond 90 is a longitude. Without one, `POINT(…)` could be either way."""
        columns = columns_by_field(self.mapping)
        for column in columns.get("position", []) + columns.get("position_lon_lat", []):
            if column in settled:
                continue
            as_written = self._share(column, read_pair)
            swapped = self._share(column, partial(read_pair, longitude_first=True))
            if abs(as_written - swapped) > 0.05:
                self.mapping[column] = "position" if as_written > swapped else "position_lon_lat"
            elif column not in self.remembered and self._share(column, is_point) > 0.5:
                self.mapping[column] = ""
                cause = _(
                    '"%(column)s" could have the latitude or the longitude first, so no positions '
                    'were read. Map it to "%(one)s" (position) or "%(other)s" (position_lon_lat).'
                ) % {
                    "column": column,
                    "one": FIELDS["position"].label,
                    "other": FIELDS["position_lon_lat"].label,
                }
                self.problems.append(Problem(self.table.name, None, cause))

    def _by_name(self, field: str) -> None:
        if field in self.mapping.values() and field not in RESTRICTING:
            return
        columns = self._named(field)
        if field in ("title", "description"):
            columns = [c for c in columns if self._share(c, looks_like_picture) < 0.5]
        if field in ("latitude", "longitude"):  # a "Breite" is more often a print's width
            degrees = re.compile(r"[.,]\d{3}").search
            columns = [
                c
                for c in columns
                if words(c) not in (["breite"], ["lange"]) or self._share(c, degrees) > 0.5
            ]
        several = ("place", "subjects", "rights", *RESTRICTING[:-1])
        for column in columns if field in several else columns[:1]:
            self.mapping[column] = field

    def _files(self) -> None:
        if FILES_COLUMN in self._free():
            self.mapping[FILES_COLUMN] = "file"
        if "file" in self.mapping.values():
            return

        def names_a_file(cell: str) -> bool:
            return looks_like_picture(cell.rstrip(" ;|,")) or stem(cell) in self.pictures.by_stem

        named = self._named("file")
        columns = [c for c in named if self._share(c, names_a_file) >= 0.3]
        unnamed = [c for c in self._free() if self._share(c, looks_like_picture) >= 0.5]
        unnamed = [c for c in unnamed if c not in ("other_identifiers", "relation", "hasFormat")]
        columns += sorted(set(unnamed) - set(columns), key=lambda c: (bool(_DERIVED.search(c)), c))
        chosen = columns[:1]
        for column in columns[1:]:  # the back of a card counts; another path to the front does not
            repeats = any(
                cell and stem(cell) == stem(other)
                for earlier in chosen
                for cell, other in zip(self.sample[column], self.sample[earlier], strict=True)
            )
            if not repeats and not _DERIVED.search(column):
                chosen.append(column)
        self.mapping.update(dict.fromkeys(chosen, "file"))

    def _identifier(self) -> None:
        if "identifier" in self.mapping.values():
            return
        named = [c for c in self._free() if self.remembered.get(c) == "identifier"]
        named += self._named("identifier")
        named += [
            c for c in self._free() if _NUMBERED.search(" ".join(words(c))) and c not in named
        ]
        others = [c for c in self._free() if c not in named]
        by_content = [
            c
            for c in others
            if self._share(c, lambda cell: stem(cell) in self.pictures.by_stem) > 0.5
        ]
        if "file" not in self.mapping.values():  # file names make better identifiers than a hunch
            by_content += [
                c
                for c in others
                if not c.startswith("column ") and self._share(c, _CODE.fullmatch) == 1
            ][:1]
        candidates = list(dict.fromkeys(named + by_content))[:6]
        if not candidates:
            return
        usable, repeats = self._survey(candidates)
        if usable:
            self.mapping[usable[0]] = "identifier"
        elif named and named[0] in repeats:
            row, first = repeats[named[0]]
            cause = _(
                '"%(column)s" has the same value as in row %(first)d, so this column was not '
                "taken as the identifier. Make it unique, or map it yourself."
            ) % {"column": named[0], "first": first}
            self.problems.append(Problem(self.table.name, row, cause))

    def _survey(self, columns: list[str]) -> tuple[list[str], dict[str, tuple[int, int]]]:
        """Read the whole table: the columns fit to identify, and where the others first repeat."""
        table = self.table
        parent = next((table.find(c) for c, f in self.mapping.items() if f == "parent"), None)
        seen: dict[str, dict[str, int]] = {column: {} for column in columns}
        live = {column: table.columns.index(column) for column in columns}
        repeats: dict[str, tuple[int, int]] = {}
        parents: set[str] = set()
        items = 0
        for number, cells in table.rows:
            if parent is not None and not is_blank(cells[parent].strip()):
                parents.add(cells[parent].strip())
                continue  # a child row may share its parent's number, or have none
            items += 1
            for column, position in list(live.items()):
                value = cells[position].strip()
                if value and seen[column].setdefault(value, number) != number:
                    repeats[column] = number, seen.pop(column)[value]
                    del live[column]
        # A few gaps are bad rows, to be reported; many mean that it is not the identifier.
        usable = [c for c in live if seen[c] and items - len(seen[c]) <= max(2, items // 10)]
        if not items:  # every row names a parent that is elsewhere
            usable = [c for c in live if all(self.sample[c]) and self._is_varied(c)]
        usable.sort(key=lambda c: (c != IDENTIFIER_COLUMN, -len(parents & seen[c].keys())))
        return usable, repeats

    def _is_varied(self, column: str) -> bool:
        return len(set(self.sample[column])) == len(self.sample[column])

    def _title(self) -> None:
        """Under names that say nothing, the first column of varied phrases is the title."""
        if "title" in self.mapping.values() or "description" in self.mapping.values():
            return
        for column in self._free():
            cells = [cell for cell in self.sample[column] if cell]
            phrases = self._share(column, re.compile(r"[^\W\d]{2}\S* \S*[^\W\d]{2}").search)
            if phrases > 0.6 and len(set(cells)) * 2 > len(self.sample[column]):
                self.mapping[column] = "title"
                return
