"""Cursors for statements that are repeated often, which PostgreSQL would otherwise plan anew."""

import time
from typing import Any
from weakref import WeakKeyDictionary

from django.db import connection
from django.db.backends.utils import CursorWrapper

# A plan made while a table was empty reads all of it, and would be kept however the table grows.
PLAN_SECONDS = 10
STATEMENTS = 400

_replan_at: WeakKeyDictionary[Any, float] = WeakKeyDictionary()


def preparing_cursor() -> CursorWrapper:
    """Only a statement with the same text is known again, so pass all that varies as parameters."""
    if connection.vendor != "postgresql":
        return connection.cursor()
    from django.db.backends.postgresql.base import ServerBindingCursor

    connection.ensure_connection()
    server = connection.connection
    server.prepare_threshold, server.prepared_max = 1, STATEMENTS  # Usual cursors never prepare.
    usual, server.cursor_factory = server.cursor_factory, ServerBindingCursor
    try:
        cursor = connection.cursor()
    finally:
        server.cursor_factory = usual
    now = time.monotonic()
    if now > _replan_at.setdefault(server, now + PLAN_SECONDS):
        _replan_at[server] = now + PLAN_SECONDS
        cursor.execute("DISCARD PLANS")
    return cursor
