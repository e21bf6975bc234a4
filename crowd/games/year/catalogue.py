"""What the catalogue, or an archivist's edit of it, knows of each item's year."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import QuerySet

from citystories.archive.models import Item, Statement
from citystories.archive.values.dates import Dating, read_date

# An item is dated if so many years hold it. "ca. 1915" may be off by as many as ABOUT.
NARROW, ABOUT = 5, 10


class Bounds(NamedTuple):
    first: int | None
    last: int | None

    @property
    def is_narrow(self) -> bool:
        return bool(self.first and self.last and self.last - self.first < NARROW)


def bounds_of(items: QuerySet[Item]) -> Iterator[tuple[int, Bounds]]:
    """By item. What volunteers found has no part in it, or a campaign would grade by itself."""
    edits = Statement.objects.published().filter(scheme="edited_year", item__in=items.values("pk"))
    edited = {
        pk: read_edit(value) for pk, value in edits.order_by("pk").values_list("item", "value")
    }
    for pk, *own in items.values_list("pk", "year_from", "year_to", "date_is_approximate"):
        first, last, is_approximate = edited.get(pk, own)
        slack = ABOUT if is_approximate else 0
        yield pk, Bounds(first and first - slack, last and last + slack)


def read_edit(value: object) -> Dating:
    if not isinstance(value, dict):  # The date was cleared, or is not one that can be read.
        return Dating(None, None)
    worded = read_date(value.get("text", ""))
    return Dating(value["from"], value["to"], bool(worded and worded.approximate))
