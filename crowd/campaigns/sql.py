"""Plain SQL for the answer loop, where building ORM queries would cost more than running them.

Every statement is written once and runs on SQLite and PostgreSQL. JSON comes back as text.
"""

import json
import time
from collections.abc import Iterable, Iterator, Sequence, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime
from itertools import islice
from typing import Any

import orjson
from django.db import connection, transaction
from django.db.backends.utils import CursorWrapper

from citystories.prepared import preparing_cursor

# Rows in one background transaction: a few milliseconds, so that volunteers never notice.
BATCH, BATCH_SECONDS = 400, 0.02

_shared: ContextVar[CursorWrapper | None] = ContextVar("cursor", default=None)


@contextmanager
def prepared() -> Iterator[None]:
    """For statements that volunteers repeat. They share a cursor, as opening one is as dear."""
    with preparing_cursor() as cursor:
        outer = _shared.set(cursor)
        try:
            yield
        finally:
            _shared.reset(outer)


@contextmanager
def atomic() -> Iterator[None]:
    with transaction.atomic(), prepared():
        yield


def execute(sql: str, params: Sequence[Any]) -> CursorWrapper:
    cursor = _shared.get() or connection.cursor()
    cursor.execute(sql, params)
    return cursor


def rows(sql: str, *params: Any) -> list[tuple[Any, ...]]:
    return list(execute(sql, params).fetchall())


def stream(sql: str, *params: Any) -> Iterator[tuple[Any, ...]]:
    """For more rows than should be in memory at once."""
    with connection.chunked_cursor() as cursor:
        cursor.execute(sql, params)
        while batch := cursor.fetchmany(5000):
            yield from batch


def row(sql: str, *params: Any) -> Any:
    """The first row, or None."""
    return next(iter(rows(sql, *params)), None)


def rows_among(sql: str, ids: Iterable[int]) -> list[tuple[Any, ...]]:
    """For `IN ({})`. Whole numbers are written out, so there is no limit on parameters."""
    listed = ", ".join(f"{pk:d}" for pk in ids)
    return rows(sql.replace("{}", listed)) if listed else []


def marks(values: Sized) -> str:
    """For `IN (…)` in a prepared statement."""
    return ", ".join(["%s"] * len(values))


def run(sql: str, *params: Any) -> int:
    """Execute, and count the rows written."""
    return int(execute(sql, params).rowcount)


def run_in_batches(sql: str, params: Iterable[Sequence[Any]]) -> None:
    """Batches shrink when the machine is busy, since each keeps volunteers waiting."""
    remaining, size = iter(params), BATCH
    while batch := list(islice(remaining, size)):
        with transaction.atomic(), preparing_cursor() as cursor:
            started = time.monotonic()
            cursor.executemany(sql, batch)
            is_slow = time.monotonic() - started > BATCH_SECONDS
        size = max(BATCH // 16, size // 2) if is_slow else min(BATCH, size + BATCH // 16)


def skip_locked() -> str:
    """SQLite has one writer at a time, so it has no row locks to skip."""
    return " FOR UPDATE SKIP LOCKED" if connection.features.has_select_for_update else ""


def moment(value: datetime) -> Any:
    return connection.ops.adapt_datetimefield_value(value)


def loads(text: str | None) -> Any:
    return None if text is None else orjson.loads(text)


def dumps(value: Any) -> str | None:
    return None if value is None else json.dumps(value, separators=(",", ":"))
