"""What an item says today.

An archivist's edit comes first, then the item's own value, and where that is empty, the latest
accepted statement. `filters.py` has the same rule in SQL.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Prefetch

from citystories.archive.models import Item, Statement, value_text

EDIT = "edit"  # the origin of every edit
SINGLE_FIELDS = ("title", "description", "year", "place", "note")
# What is filled in as a whole: its field, and its attributes. A place may have a name from the
# catalogue and a position from elsewhere.
_PARTS = {
    "title": ("title", ("title",)),
    "description": ("description", ("description",)),
    "year": ("year", ("date", "year_from", "year_to")),
    "place": ("place", ("place",)),
    "position": ("place", ("latitude", "longitude")),
    "note": ("note", ("note",)),
}


def is_edit(statement: Statement) -> bool:
    return statement.scheme == f"edited_{statement.field}"


def year_value(first: int | None, last: int | None, text: str) -> dict[str, Any]:
    """The wording is kept where it says more than the years: "ca. 1915", "3 August 1910"."""
    years = {"from": first, "to": last}
    return years if text in ("", _years_text(years)) else {**years, "text": text}


def place_value(name: str, latitude: float | None, longitude: float | None) -> str | dict[str, Any]:
    if latitude is None:
        return name
    return {**({"name": name} if name else {}), "latitude": latitude, "longitude": longitude}


def own_value(item: Item, name: str) -> Any:
    """The catalogue's value, written as a statement's. Empty is ""."""
    if name == "year":
        dated = item.year_from or item.year_to
        return year_value(item.year_from, item.year_to, item.date) if dated else item.date
    if name == "place":
        return place_value(item.place, item.latitude, item.longitude)
    return getattr(item, name, "")


def wording(value: Any) -> str:
    """Any value, as a page shows it."""
    if not isinstance(value, dict):
        return str(value)
    if "from" in value:
        return value.get("text") or _years_text(value)
    if "latitude" in value:
        position = f"{value['latitude']:.4f}, {value['longitude']:.4f}"
        return f"{value['name']} ({position})" if value.get("name") else position
    return value_text(value)


def _years_text(years: dict[str, Any]) -> str:
    return "–".join(str(year or "…") for year in dict.fromkeys([years["from"], years["to"]]))


@dataclass
class Current:
    title: str = ""
    description: str = ""
    date: str = ""
    year_from: int | None = None
    year_to: int | None = None
    place: str = ""
    latitude: float | None = None
    longitude: float | None = None
    note: str = ""
    tags: list[str] = field(default_factory=list)  # the archivists' own
    origins: dict[str, Statement] = field(default_factory=dict)  # where not the item's own


def published_statements(lookup: str = "statements") -> Prefetch:
    """Prefetch this before calling `current` on a list of items."""
    return Prefetch(lookup, Statement.objects.published().order_by("pk"), to_attr="published")


def published_of(item: Item) -> list[Statement]:
    found = getattr(item, "published", None)
    return list(item.statements.published().order_by("pk")) if found is None else found


def current(item: Item, statements: Iterable[Statement] | None = None) -> Current:
    said = list(published_of(item) if statements is None else statements)
    now = Current(tags=[s.value for s in said if s.field == "tag" and is_edit(s)])
    for part, (name, attributes) in _PARTS.items():
        about = [s for s in said if s.field == name]
        standing = [s for s in about if is_edit(s)]
        values = _values(name, own_value(item, name))
        if not standing and name != "note" and not _says(values, attributes):
            standing = [s for s in about if _says(_values(name, s.value), attributes)]
        if standing:
            now.origins[part], values = standing[-1], _values(name, standing[-1].value)
        for attribute in attributes:
            setattr(now, attribute, values[attribute])
    return now


def _values(name: str, value: Any) -> dict[str, Any]:
    """A statement's value, under the names that `Current` has."""
    parts = value if isinstance(value, dict) else {"name": value}
    if name == "year":
        return {"date": wording(value), "year_from": parts.get("from"), "year_to": parts.get("to")}
    if name == "place":
        position = {key: parts.get(key) for key in ("latitude", "longitude")}
        return {"place": parts.get("name", ""), **position}
    return {name: str(value)}


def _says(values: dict[str, Any], attributes: tuple[str, ...]) -> bool:
    """A date that could not be read as years counts as none."""
    return any(values[name] not in ("", None) for name in attributes if name != "date")


def with_current(items: Iterable[Item]) -> list[tuple[Item, Current]]:
    return [(item, current(item)) for item in items]
