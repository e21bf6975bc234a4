"""How moves take turns in the database."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from crowd.campaigns import sql

LOCKS = 8  # Keeps this app's advisory locks apart from any other's.


def take_turn(campaign_id: int) -> None:
    """A move writes to two players, so a campaign's moves take turns, as all do on SQLite."""
    if connection.vendor == "postgresql":
        sql.run("SELECT pg_advisory_xact_lock(%s::int, %s::int)", LOCKS, campaign_id)


@contextmanager
def unflushed_transaction() -> Iterator[None]:
    """No wait for the disk while others wait for the lock. A power cut may cost the last words."""
    if connection.vendor == "postgresql" or connection.in_atomic_block:
        with transaction.atomic():
            if connection.vendor == "postgresql":
                sql.run("SET LOCAL synchronous_commit = off")
            yield
        return
    (usual,) = sql.row("PRAGMA synchronous")
    sql.run("PRAGMA synchronous = NORMAL")
    try:
        with transaction.atomic():
            yield
    finally:
        sql.run(f"PRAGMA synchronous = {usual:d}")
