"""How moves take turns on PostgreSQL. On SQLite all writers do so anyway."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from crowd.campaigns import sql

LOCKS = 8  # Keeps this app's advisory locks apart from any other's.


def take_turn(campaign_id: int) -> None:
    """Before any other lock: of two who begin together, the second must see the first."""
    if connection.vendor == "postgresql":
        sql.run("SELECT pg_advisory_xact_lock(%s::int, %s::int)", LOCKS, campaign_id)


def lock_players(pk: int) -> None:
    """A player, their partner and their friend, in one order. It follows the player's seat."""
    if connection.vendor != "postgresql":
        return
    circle, locked = "SELECT participation_id, partner_id, friend_id FROM pairs_player", None
    # Someone may have joined them while this waited.
    while (found := sql.row(f"{circle} WHERE participation_id = %s", pk)) != locked:
        sql.rows_among(
            f"{circle} WHERE participation_id IN ({{}}) ORDER BY 1 FOR NO KEY UPDATE",
            filter(None, found or ()),
        )
        locked = found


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
