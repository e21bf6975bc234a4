"""The columns of a tabular export: the catalogue's own, untouched, and then what was added."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import orjson
from django.db.models import Count, Q

from citystories import tables
from citystories.archive.exports.batches import (
    DESCRIBING,
    LIVE,
    RESTRICTING,
    Values,
    exported_items,
    restrictions,
)
from citystories.archive.fields import FILES_COLUMN, IDENTIFIER_COLUMN, columns_by_field
from citystories.archive.models import Collection, Item, Statement, value_text
from citystories.tables.writing import Cell

SUFFIXES: tuple[str, ...] = (
    "",
    "_confidence",
    "_source",
    "_review_status",
    "_verified",
    "_soft_labels",
)
_MARKS = {
    "internal": Q(status=Item.Status.HIDDEN),
    "sensitive": Q(is_sensitive=True),
    "embargo": Q(embargo_until__isnull=False),
}
_FILLED = {name: ~Q(**{name: ""}) for name in DESCRIBING}
_FILLED |= dict.fromkeys(["latitude", "longitude"], Q(latitude__isnull=False))


@dataclass(frozen=True)
class Layout:
    original: list[str]
    schemes: dict[str, list[str]]
    identifier: str  # added only where the original columns do not say which item a row is
    files: str  # added only where they do not say which pictures it has
    marks: dict[str, str]  # a column for each restriction in use
    fields: dict[str, str]  # where the values of an item without a row go, such as an upload's

    @cached_property
    def columns(self) -> list[str]:
        added = [name for names in self.schemes.values() for name in names]
        own = [name for name in (self.identifier, self.files) if name]
        described = list(dict.fromkeys([*self.original, *self.fields.values()]))
        ordered = described + added + own if self.original else own + described + added
        return list(dict.fromkeys([*ordered, *self.marks.values()]))

    @property
    def needs(self) -> list[str]:
        return ["identifier", "record", *self.fields, *(RESTRICTING if self.marks else ())]

    def own_cells(self, item: Values) -> dict[str, str]:
        """What an import needs, beside the item's row, to make the same item."""
        cells = {}
        if self.identifier:
            cells[self.identifier] = item["identifier"]
        if self.files:
            cells[self.files] = "; ".join(file["name"] for file in item["media"])
        if not item["record"]:
            cells |= {c: str(item[f]) for f, c in self.fields.items() if item[f] is not None}
        if self.marks:
            cells |= {self.marks[m]: t for m, t in restrictions(item).items() if m in self.marks}
        return cells

    def row(self, item: Values) -> list[Cell]:
        cells = item["record"] | self.own_cells(item)
        by_scheme = defaultdict(list)
        for statement in item["statements"]:
            by_scheme[statement["scheme"]].append(statement)
        for scheme in by_scheme.keys() & self.schemes.keys():
            cells.update(zip(self.schemes[scheme], _result(by_scheme[scheme]), strict=False))
        return [cells.get(column, "") for column in self.columns]


def layout_of(collection: Collection) -> Layout:
    original, mapped = collection.columns, columns_by_field(collection.mapping)
    items = exported_items(collection)
    rowless = Q(record={}) if original else Q()
    used = items.aggregate(**{f"any_{name}": Count("pk", filter=q) for name, q in _MARKS.items()})
    bare = items.filter(rowless).aggregate(
        Count("pk"), **{f"any_{name}": Count("pk", filter=q) for name, q in _FILLED.items()}
    )
    marks = {name: f"citystories_{name}" for name in _MARKS if used[f"any_{name}"]}
    fields = {name: mapped.get(name, [name])[0] for name in _FILLED if bare[f"any_{name}"]}

    identifier, files = "identifier", "filename"
    if original:
        identifying = mapped.get("identifier", [])
        identifier = IDENTIFIER_COLUMN if bare["pk__count"] or len(identifying) != 1 else ""
        files = FILES_COLUMN if bare["pk__count"] or "parent" in mapped else ""

    taken = {tables.name_key(n) for n in [*original, identifier, files, *fields.values()] if n}
    schemes = {}
    in_use = Statement.objects.filter(LIVE, item__collection=collection)
    circled = in_use.filter(field="place", value__has_key="radius")
    with_radius = set(circled.values_list("scheme", flat=True).distinct())
    for scheme in in_use.order_by("scheme").values_list("scheme", flat=True).distinct():
        # An archivist's or a giver's own word needs no columns on how far to trust it.
        suffixes = SUFFIXES[:1] if scheme.startswith(("edited_", "given_")) else SUFFIXES
        if scheme in with_radius and suffixes == SUFFIXES:
            suffixes = (*SUFFIXES, "_radius_m")
        names, copy = [f"{scheme}{suffix}" for suffix in suffixes], 1
        while taken.intersection(map(tables.name_key, names)):
            copy += 1
            names = [f"{scheme}_{copy}{suffix}" for suffix in suffixes]
        taken.update(map(tables.name_key, names))
        schemes[scheme] = names
    return Layout(original, schemes, identifier, files, marks, fields)


def added_columns(collection: Collection, *, among: list[str]) -> list[str]:
    """Those of a table's columns that this collection's export put there.

    Imported as catalogue values, they would publish suggestions that nobody has reviewed.
    """
    layout = layout_of(collection)
    own = [IDENTIFIER_COLUMN, FILES_COLUMN, *layout.marks.values()]
    groups = [*layout.schemes.values(), *([name] for name in own if name not in layout.original)]
    return [name for group in groups if set(group) <= set(among) for name in group]


def _result(statements: list[Values]) -> list[Cell]:
    """One scheme's cells. Once a value is accepted, suggestions beside it no longer count."""
    if accepted := [s for s in statements if s["status"] == "accepted"]:
        statements = accepted
    values, sources, shares = {}, {}, {}
    confidence, bulk, disputed, verified = None, False, False, True
    for statement in statements:
        if statement["field"] == "region":
            box = " ".join(map(str, statement["value"]["box"]))
            values[f"{value_text(statement['value'])} [{box}]"] = True
        elif statement["value"] != "":
            values[value_text(statement["value"])] = True
        sources[statement["source"]] = True
        shares.update(statement["shares"])
        own = statement["confidence"]
        if own is not None and (confidence is None or own < confidence):
            confidence = own
        bulk, disputed = bulk or statement["bulk"], disputed or statement["disputed"]
        verified = verified and statement["verified"]
    if accepted:
        status = "accepted in bulk" if bulk else "accepted"
    else:
        status = "disputed" if disputed else "suggested"
    return [
        "; ".join(values),
        confidence and round(confidence, 4),
        "; ".join(sources),
        status,
        "" if confidence is None else "yes" if verified else "no",
        orjson.dumps(shares, option=orjson.OPT_SORT_KEYS).decode() if shares else "",
        statements[-1]["value"].get("radius", "")
        if isinstance(statements[-1]["value"], dict)
        else "",
    ]
