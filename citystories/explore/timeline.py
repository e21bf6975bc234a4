"""The hits by century, decade or year, where items of one title lie together as a stack."""

from dataclasses import dataclass

import numpy as np

from citystories.explore.cards import Card, cards_of
from citystories.explore.index.facts import PICTURED, UNDATED, Rows, Table
from citystories.explore.search import Found

MOST_PERIODS = 12  # as decades or years, before the next larger unit is taken
STACKS, STACKS_OF_ONE_YEAR, MOST_STACKS = 6, 60, 120


@dataclass
class Stack:
    count: int
    item: Card  # Its id is the parameter `titled` that finds them all.


@dataclass
class Period:
    first: int
    last: int
    count: int
    titles: int
    stacks: list[Stack]

    @property
    def value(self) -> str:
        return f"{self.first}-{self.last}"


@dataclass
class Timeline:
    step: int
    periods: list[Period]
    undated: int
    wider: str | None  # the `period` that zooms out


def timeline_of(found: Found) -> Timeline:
    table = found.table
    rows = found.rows[table.column("year", found.rows) != UNDATED]
    years = table.column("year", rows)
    undated, window = len(found) - len(rows), found.query.period_years
    if not len(rows):
        return Timeline(1, [], undated, _wider(window))
    first, last = window or (int(years.min()), int(years.max()))
    step = next((s for s in (1, 10) if last // s - first // s < MOST_PERIODS), 100)
    starts = years // step * step
    held = np.flatnonzero(np.bincount(starts)).tolist()
    each = STACKS_OF_ONE_YEAR if first == last else min(STACKS, MOST_STACKS // len(held))
    piles = {start: _stacks(table, rows[starts == start], each) for start in held}
    cards = cards_of(found, (pk for *_sizes, stacks in piles.values() for pk in stacks))
    periods = [
        Period(
            start,
            start + step - 1,
            count,
            titles,
            [Stack(n, cards[pk]) for pk, n in stacks.items() if pk in cards],
        )
        for start, (count, titles, stacks) in piles.items()
    ]
    return Timeline(step, periods, undated, _wider(window))


def _stacks(table: Table, rows: Rows, how_many: int) -> tuple[int, int, dict[int, int]]:
    """How many items and titles, and the highest stacks: the top item's id, and the height."""
    pictured = table.flagged(PICTURED, rows)
    rows = np.concatenate([rows[pictured], rows[~pictured]])
    titles = table.column("title", rows)
    titles[titles == 0] = table.ids[rows[titles == 0]]  # Those without one have nothing in common.
    _titles, tops, heights = np.unique(titles, return_index=True, return_counts=True)
    best = np.lexsort([-heights, tops >= pictured.sum()])[:how_many]
    best = best[np.argsort(table.column("year", rows[tops[best]]), kind="stable")]
    ids = table.ids[rows[tops[best]]].tolist()
    return len(rows), len(tops), dict(zip(ids, heights[best].tolist(), strict=True))


def _wider(window: tuple[int, int] | None) -> str | None:
    if not window:
        return None
    first, last = window
    for step in (10, 100):
        if first // step == last // step and last - first + 1 < step:
            return f"{first // step * step}-{first // step * step + step - 1}"
    return ""
