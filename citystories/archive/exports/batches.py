"""A collection's items with their files and statements, a few hundred at a time."""

from collections.abc import Iterator, Sequence
from typing import Any

import orjson
from django.db import connection
from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast

from citystories.archive.models import Collection, Item, Media, Statement

Values = dict[str, Any]
BATCH = 900
DESCRIBING = ("title", "description", "creator", "subjects", "place", "date", "language", "rights")
RESTRICTING = ("status", "is_sensitive", "embargo_until")
STATEMENT_FIELDS = (
    *("field", "scheme", "value", "source", "confidence", "status"),
    *("bulk", "disputed", "verified", "shares"),
)
LIVE = Q(status__in=[Statement.Status.SUGGESTED, Statement.Status.ACCEPTED])
PUBLISHED = Q(status=Statement.Status.ACCEPTED, embargoed=False)
_JSON = {"record", "children", "value", "shares"}


def exported_items(collection: Collection) -> QuerySet[Item]:
    return collection.items.filter(status__in=[Item.Status.SHOWN, Item.Status.HIDDEN])


def batches(
    collection: Collection, fields: Sequence[str], statements: Q, media: Sequence[str] = ()
) -> Iterator[list[Values]]:
    """By ranges of keys: a cursor held open for a slow download would pin the database's log.

    Each item has `fields`, `statements`, and `media` with the fields named, if any are.
    """
    items = exported_items(collection).order_by("pk")
    last = 0
    while batch := dict(_read(items.filter(pk__gt=last)[:BATCH], "pk", fields)):
        span = {"item__gte": min(batch), "item__lte": max(batch)}
        last = max(batch)
        for item in batch.values():
            item["media"], item["statements"] = [], []
        for key, file in _read(Media.objects.filter(**span), "item", media) if media else ():
            if key in batch:
                batch[key]["media"].append(file)
        said = Statement.objects.filter(statements, **span).order_by("item", "pk")
        for key, statement in _read(said, "item", STATEMENT_FIELDS):
            if key in batch:
                batch[key]["statements"].append(statement)
        yield list(batch.values())


def restrictions(item: Values) -> dict[str, str]:
    """What keeps an item back, in words that an import reads."""
    marks = {}
    if item["status"] == "hidden":
        marks["internal"] = "yes"
    if item["is_sensitive"]:
        marks["sensitive"] = "yes"
    if item["embargo_until"]:
        marks["embargo"] = str(item["embargo_until"])
    return marks


def _read(rows: QuerySet[Any], key: str, fields: Sequence[str]) -> Iterator[tuple[int, Values]]:
    """Past the ORM's converters and its JSON parser, which took most of an export's time."""
    columns = [Cast(name, TextField()) if name in _JSON else name for name in fields]
    as_json = _JSON.intersection(fields)
    with connection.cursor() as cursor:
        cursor.execute(*rows.values_list(*columns, key).query.sql_with_params())
        found = cursor.fetchall()
    for row in found:
        values = dict(zip(fields, row, strict=False))
        for name in as_json:
            values[name] = orjson.loads(values[name])
        yield row[-1], values
