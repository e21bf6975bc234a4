"""Every item's dates, position, restrictions and terms, as arrays in this process's memory."""

import datetime
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from django.db import connection
from numpy.typing import NDArray

from citystories.explore.models import Revision

FACTS = np.dtype(
    [
        ("title", "<u8"),  # a digest; 0 without a title
        ("collection", "<i4"),
        ("shown_from", "<u2"),  # a `day_number`
        ("latitude", "<f4"),  # NaN without a position
        ("longitude", "<f4"),
        ("first", "<i2"),  # the years that it may date from
        ("last", "<i2"),
        ("year", "<i2"),  # where the timeline puts it; UNDATED without one
        ("terms", "<u2"),  # how many
        ("kind", "u1"),
        ("flags", "u1"),
    ]
)
UNDATED, EARLIEST, LATEST = -32768, -32767, 32767
LISTED, HIDDEN, SENSITIVE, PICTURED, CROWD_SAID, CROWD_DATED, CROWD_PLACED = (
    1 << bit for bit in range(7)
)
CHUNK = 4096  # rows at a time, which keeps a request's scratch arrays small

Rows = NDArray[np.int32]  # positions in a `Table`
Mask = NDArray[np.bool_]


def day_number(day: datetime.date) -> int:
    return min(max(0, (day - datetime.date(2000, 1, 1)).days), 2**16 - 1)


def _columns(size: int) -> dict[str, NDArray]:
    kinds = {name: FACTS[name] for name in FACTS.names or ()} | {"start": np.dtype(np.int32)}
    return {name: np.empty(size, kind) for name, kind in kinds.items()}


@dataclass(frozen=True)
class Table:
    """Never changed, so threads share it. A row's terms lie in `pool`, from its `start` on."""

    revision: tuple[int, str] = (0, "")
    columns: dict[str, NDArray] = field(default_factory=lambda: _columns(0))
    ids: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))
    pool: NDArray[np.int32] = field(default_factory=lambda: np.empty(0, np.int32))

    def every_row(self) -> Rows:
        return np.arange(len(self.ids), dtype=np.int32)

    def column(self, name: str, rows: Rows) -> NDArray:
        return self.columns[name].take(rows)

    def flagged(self, flag: int, rows: Rows) -> Mask:
        return self.column("flags", rows) & flag != 0

    def rows_of(self, ids: NDArray[np.int64]) -> Rows:
        """Of those that it holds, in the same order."""
        if not len(self.ids):
            return self.every_row()
        rows = np.searchsorted(self.ids, ids)
        return rows.astype(np.int32)[self.ids.take(rows, mode="clip") == ids]

    def among(self, name: str, rows: Rows, values: list[int]) -> Mask:
        return np.isin(self.column(name, rows), values, kind="sort")

    def _terms(self, rows: Rows) -> Iterator[tuple[int, NDArray[np.intp], NDArray[np.int32]]]:
        """By chunk: its offset in `rows`, where each row's terms end, and all those terms."""
        for offset in range(0, len(rows), CHUNK):
            part = rows[offset : offset + CHUNK]
            sizes = self.column("terms", part).astype(np.intp)
            ends = np.cumsum(sizes)
            places = np.repeat(self.column("start", part) - ends + sizes, sizes) + np.arange(
                ends[-1]
            )
            yield offset, ends, self.pool.take(places)

    def having(self, rows: Rows, terms: list[int], *, from_crowd: bool = False) -> Mask:
        """Which of the rows have any of the terms."""
        found = np.zeros(len(rows), bool)
        codes = [2 * term + bit for term in terms for bit in ([1] if from_crowd else [0, 1])]
        for offset, ends, held in self._terms(rows):
            places = np.flatnonzero(np.isin(held, codes, kind="sort"))
            found[offset + np.searchsorted(ends, places, side="right")] = True
        return found

    def term_counts(self, rows: Rows) -> NDArray[np.intp]:
        """By term id, how many of the rows have it."""
        counts = np.zeros(0, np.intp)
        for _offset, _ends, held in self._terms(rows):
            more = np.bincount(held >> 1, minlength=len(counts))
            more[: len(counts)] += counts
            counts = more
        return counts


_held, _loading = Table(), threading.Lock()


def latest_revision() -> tuple[int, str]:
    with connection.cursor() as cursor:
        cursor.execute("SELECT number, token FROM explore_revision ORDER BY number DESC LIMIT 1")
        return cursor.fetchone() or (0, "")


def table() -> Table:
    """As the index is now. Only what has changed since the last call is read."""
    global _held
    if (held := _held).revision == latest_revision():
        return held
    with _loading:
        if (revision := latest_revision()) != _held.revision:
            number, token = _held.revision
            follows = Revision.objects.filter(number=number, token=token).exists()
            # Rewritten rows leave their old terms in the pool.
            if not follows or len(_held.pool) > 1.5 * _held.columns["terms"].sum() + CHUNK:
                _held = Table()
            _held = _updated(_held, revision)
        return _held


def _updated(old: Table, revision: tuple[int, str]) -> Table:
    ids, new, pool = _read(since=old.revision[0], until=revision[0], offset=len(old.pool))
    listed = new["flags"] & LISTED != 0
    if not len(old.ids) and listed.all():
        return Table(
            revision, new, ids, np.concatenate([old.pool, pool]) if len(old.pool) else pool
        )
    kept = np.ones(len(old.ids), bool)
    kept[old.rows_of(ids)] = False
    places = np.searchsorted(old.ids[kept], ids[listed])

    def merged(before: NDArray, after: NDArray) -> NDArray:
        return np.insert(before[kept], places, after[listed])

    columns = {name: merged(old.columns[name], new[name]) for name in new}
    return Table(revision, columns, merged(old.ids, ids), np.concatenate([old.pool, pool]))


def _read(*, since: int, until: int, offset: int) -> tuple[NDArray, dict[str, NDArray], NDArray]:
    """Straight into arrays of the final size, since memory is what a web process has least of.

    An entry that is rewritten meanwhile is missing, until the next call reads it."""
    changed = "FROM explore_entry WHERE revision > %s AND revision <= %s"
    changed += f" AND length(facts) = {FACTS.itemsize}"  # Others date from before an upgrade.
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT count(*), sum(length(terms)) {changed}", [since, until])
        size, length = cursor.fetchone()
    ids, columns, pool = (
        np.empty(size, np.int64),
        _columns(size),
        np.empty((length or 0) // 4, "<i4"),
    )
    done = pooled = 0
    with connection.chunked_cursor() as cursor:
        cursor.execute(f"SELECT item, facts, terms {changed} ORDER BY item", [since, until])
        while entries := cursor.fetchmany(1000):
            items, packed, terms = zip(*entries, strict=True)
            rows, held = (
                np.frombuffer(b"".join(packed), FACTS),
                np.frombuffer(b"".join(terms), "<i4"),
            )
            part = slice(done, done := done + len(rows))
            ids[part] = items
            for name in FACTS.names or ():
                columns[name][part] = rows[name]
            columns["start"][part] = offset + pooled + np.cumsum(rows["terms"]) - rows["terms"]
            pool[pooled : (pooled := pooled + len(held))] = held
    return ids[:done], {name: column[:done] for name, column in columns.items()}, pool[:pooled]
