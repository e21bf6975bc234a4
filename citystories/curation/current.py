"""What an item says today.

An archivist's edit comes first, then the item's own value, and where that is empty, the latest
accepted statement. `filters.py` has the same rule in SQL.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Prefetch

from citystories.archive.models import Item, Statement

EDIT = "edit"  # the origin of every edit
SINGLE_FIELDS = ("title", "description", "year", "place", "note")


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
        dated = _has_own(item, name)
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
    return ", ".join(map(str, value.values()))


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

    def take(self, name: str, value: Any) -> None:
        parts = value if isinstance(value, dict) else {}
        if name == "year":
            self.date = wording(value)
            self.year_from, self.year_to = parts.get("from"), parts.get("to")
        elif name == "place":
            self.place = parts.get("name", "") if parts else value
            self.latitude, self.longitude = parts.get("latitude"), parts.get("longitude")
        else:
            setattr(self, name, str(value))


def published_statements(lookup: str = "statements") -> Prefetch:
    """Prefetch this before calling `current` on a list of items."""
    return Prefetch(lookup, Statement.objects.published().order_by("pk"), to_attr="published")


def published_of(item: Item) -> list[Statement]:
    found = getattr(item, "published", None)
    return list(item.statements.published().order_by("pk")) if found is None else found


def current(item: Item, statements: Iterable[Statement] | None = None) -> Current:
    said = list(published_of(item) if statements is None else statements)
    now = Current(tags=[s.value for s in said if s.field == "tag" and is_edit(s)])
    for name in SINGLE_FIELDS:
        about = [s for s in said if s.field == name]
        standing = [s for s in about if is_edit(s)]
        if not standing and not _has_own(item, name):
            standing = [s for s in about if s.value != "" and name != "note"]
        now.take(name, standing[-1].value if standing else own_value(item, name))
        if standing:
            now.origins[name] = standing[-1]
    return now


def _has_own(item: Item, name: str) -> bool:
    """A date that could not be read as years counts as none."""
    return bool(item.year_from or item.year_to if name == "year" else own_value(item, name))


def with_current(items: Iterable[Item]) -> list[tuple[Item, Current]]:
    return [(item, current(item)) for item in items]
