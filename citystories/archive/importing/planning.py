"""Decide once, before the first item, how a table is to be read."""

import textwrap
from itertools import islice
from typing import NotRequired, TypedDict

from django.utils.translation import gettext as _

from citystories.archive.exports import added_columns
from citystories.archive.fields import FIELDS, IDENTIFIER_COLUMN, Mapping, columns_by_field
from citystories.archive.importing.errors import Problem
from citystories.archive.importing.guessing import Guess, checked_mapping
from citystories.archive.importing.matching import PictureIndex
from citystories.archive.models import Collection
from citystories.tables import Table, name_key


class Column(TypedDict):
    name: str  # as the collection spells it
    field: str
    example: str
    kept: bool  # false for a column that this collection's own export added


class Plan(TypedDict):
    columns: list[Column]  # in the table's order; none for pictures alone
    earlier: Mapping  # of the collection's columns that this table lacks
    # Set when the identifier column changes: the old one, or "" if the items had none.
    formerly: NotRequired[str]
    known: NotRequired[list[str]]  # then also: the columns that the collection had already
    notes: list[str]
    fingerprint: str  # of the sources, since a cursor means nothing once they change


def plan_table(
    table: Table, pictures: PictureIndex, collection: Collection, given: Mapping
) -> tuple[Plan, list[Problem]]:
    """What staff chose comes first, then what the collection's last import used, then a guess."""
    spelling = _spelling(table.columns, collection.columns)
    added = added_columns(collection, among=table.columns) if collection.pk else []
    settled = checked_mapping(table, given)
    if IDENTIFIER_COLUMN in table.columns and "identifier" not in settled.values():
        settled.setdefault(IDENTIFIER_COLUMN, "identifier")
    chosen = set(settled.values())
    for column, name in spelling.items():
        field = collection.mapping.get(name)
        taken = field and not FIELDS[field].joined_by and field in settled.values()
        if field == "" or (field and field not in chosen and not taken):
            settled.setdefault(column, field)
    guess = Guess(table, pictures, dict.fromkeys(added, "") | settled)

    first_rows = [row.cells for row in islice(table.rows, 50)]
    columns = [
        Column(
            name=spelling[column],
            field=guess.mapping.get(column, ""),
            example=next((row[n].strip()[:120] for row in first_rows if row[n].strip()), ""),
            kept=column not in added,
        )
        for n, column in enumerate(table.columns)
    ]
    earlier = {c: f for c, f in collection.mapping.items() if c not in spelling.values()}
    # An unmapped column is remembered as such only if staff said so.
    earlier |= {spelling[c]: "" for c, field in settled.items() if not field and c not in added}
    before = columns_by_field(collection.mapping).get("identifier", [])
    if IDENTIFIER_COLUMN in added:  # it stands in for this once
        earlier |= dict.fromkeys(before, "identifier")
    plan = Plan(columns=columns, earlier=earlier, notes=[], fingerprint="")
    now = columns_by_field(table_mapping(plan)).get("identifier", [])
    if collection.columns and now and now[0] not in (*before, IDENTIFIER_COLUMN):
        plan["formerly"] = next((c for c in before if c in spelling.values()), "")
        plan["known"] = [name for name in spelling.values() if name in collection.columns]
    plan["notes"] = _notes(table, plan, collection, added)
    return plan, guess.problems


def table_mapping(plan: Plan) -> Mapping:
    return {column["name"]: column["field"] for column in plan["columns"] if column["field"]}


def kept_mapping(plan: Plan) -> Mapping:
    return {c["name"]: c["field"] for c in plan["columns"] if c["field"] and c["kept"]}


def _spelling(columns: list[str], known: list[str]) -> dict[str, str]:
    """`TITLE` in today's file is the `Title` of last year's."""
    absent = {name_key(name): name for name in known if name not in columns and name_key(name)}
    return {c: c if c in known else absent.pop(name_key(c), c) for c in columns}


def _notes(table: Table, plan: Plan, collection: Collection, added: list[str]) -> list[str]:
    notes = []
    if table.encoding == "cp1252":
        notes.append(
            _(
                "The file is not UTF-8 and was read as Western European text. If letters look "
                'wrong, save it as "CSV UTF-8" or XLSX and import it again.'
            )
        )
    if table.other_sheets:
        notes.append(
            _('Only the largest sheet, "%(sheet)s", was read. Other sheets: %(count)d.')
            % {"sheet": table.sheet, "count": len(table.other_sheets)}
        )
    if added:
        notes.append(
            _("Columns that an export of this collection added were left out: %(columns)s.")
            % {"columns": textwrap.shorten(", ".join(added), 100, placeholder=" …")}
        )
    now = columns_by_field(table_mapping(plan)).get("identifier", [])
    before = columns_by_field(collection.mapping).get("identifier", [])
    if not now:
        notes.append(
            _(
                "No column identifies the rows, so each item is known by its picture's name or, "
                "without one, by its content; then an edited row comes in as a new item. "
                "Add a column of unique identifiers to avoid that."
            )
        )
    elif before and "formerly" in plan:
        notes.append(
            _(
                'Items were identified by "%(before)s" and now are by "%(now)s". '
                "Check that the numbers of new and changed items are as you expect."
            )
            % {"before": before[0], "now": now[0]}
        )
    return notes
