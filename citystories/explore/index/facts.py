"""Every item's dates, position, restrictions and terms, as arrays in this process's memory."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from django.db import connection
from numpy.typing import NDArray

from citystories.explore.models import Revision

FACTS = np.dtype(
    [
        ("id", "<i8"),
        ("title", "<u8"),  # a digest; 0 without a title
        ("collection", "<i4"),
        ("shown_from", "<i4"),  # a day's ordinal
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
CHUNK = 8192  # rows at a time, which keeps a request's scratch arrays small

Rows = NDArray[np.intp]  # positions in a `Table`
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Table:
    """Never changed, so threads share it. A row's terms lie in `pool`, from `starts` on."""

    revision: tuple[int, str] = (0, "")
    facts: NDArray[np.void] = field(default_factory=lambda: np.empty(0, FACTS))
    ids: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))
    starts: NDArray[np.int32] = field(default_factory=lambda: np.empty(0, np.int32))
    pool: NDArray[np.int32] = field(default_factory=lambda: np.empty(0, np.int32))

    def column(self, name: str, rows: Rows) -> NDArray:
        return self.facts[name][rows]

    def flagged(self, flag: int, rows: Rows) -> Mask:
        return self.column("flags", rows) & flag != 0

    def rows_of(self, ids: NDArray[np.int64]) -> Rows:
        """Of those that it holds, in the same order."""
        rows = np.searchsorted(self.ids, ids)
        inside = rows < len(self.ids)
        return rows[inside][self.ids[rows[inside]] == ids[inside]]

    def _terms(self, rows: Rows) -> Iterator[tuple[int, NDArray[np.intp], NDArray[np.int32]]]:
        """By chunk: its offset in `rows`, where each row's terms end, and all those terms."""
        for offset in range(0, len(rows), CHUNK):
            part = rows[offset : offset + CHUNK]
            sizes = self.column("terms", part).astype(np.intp)
            ends = np.cumsum(sizes)
            places = np.repeat(self.starts[part] - ends + sizes, sizes) + np.arange(ends[-1])
            yield offset, ends, self.pool[places]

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
            if not follows or len(_held.pool) > 1.5 * _held.facts["terms"].sum() + CHUNK:
                _held = Table()
            _held = _updated(_held, revision)
        return _held


def _updated(old: Table, revision: tuple[int, str]) -> Table:
    packed, pool = bytearray(), bytearray(old.pool.data)
    with connection.chunked_cursor() as cursor:
        cursor.execute(
            "SELECT facts, terms FROM explore_entry WHERE revision > %s", old.revision[:1]
        )
        while entries := cursor.fetchmany(2000):
            for row, terms in entries:
                packed += row
                pool += terms
    new = np.frombuffer(packed, FACTS)
    starts = (len(old.pool) + np.cumsum(new["terms"]) - new["terms"]).astype(np.int32)
    if len(old.ids):
        new, starts = np.concatenate([new, old.facts]), np.concatenate([starts, old.starts])
    _ids, rows = np.unique(new["id"], return_index=True)  # Of two, the first: the new one.
    rows = rows[new["flags"][rows] & LISTED != 0]
    return Table(revision, new[rows], new["id"][rows], starts[rows], np.frombuffer(pool, "<i4"))
