"""The hits by century, decade or year, where items of one title lie together as a stack."""

from dataclasses import dataclass

import numpy as np

from citystories.explore.cards import Card, cards_of
from citystories.explore.index.facts import PICTURED, UNDATED, Rows, Table
from citystories.explore.index.scratch import one_at_a_time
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


@one_at_a_time()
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
    titles, pictured = table.column("title", rows), table.flagged(PICTURED, rows)
    ordered = np.sort(titles)
    later = ordered[1:][(ordered[1:] == ordered[:-1]) & (ordered[1:] != 0)]
    shared, more = np.unique(later, return_counts=True)
    heights, free = {}, np.ones(len(rows), bool)
    for pile in np.argsort(-more, kind="stable")[:how_many]:
        same = titles == shared[pile]
        top = np.argmax(same & pictured) if (same & pictured).any() else np.argmax(same)
        heights[rows[top]], free = int(more[pile]) + 1, free & ~same
    for single in (rows[free & pictured], rows[free & ~pictured]):
        if room := min(len(single), how_many - len(heights)):
            heights |= dict.fromkeys(single[np.arange(room) * len(single) // room], 1)
    by_year = sorted(heights, key=lambda row: (table.columns["year"][row], row))
    stacks = {int(table.ids[row]): heights[row] for row in by_year}
    return len(rows), len(rows) - len(later), stacks


def _wider(window: tuple[int, int] | None) -> str | None:
    if not window:
        return None
    first, last = window
    for step in (10, 100):
        if first // step == last // step and last - first + 1 < step:
            return f"{first // step * step}-{first // step * step + step - 1}"
    return ""
