"""The concept network: around a concept, those that most often share an item with it."""

from dataclasses import dataclass

import numpy as np

from citystories.explore.concepts import Counts, commonest, concepts_of, label_of, other_terms
from citystories.explore.filters import Filters, term_ids
from citystories.explore.index.describing import CONCEPT
from citystories.explore.index.scratch import one_at_a_time
from citystories.explore.search import Found

NEIGHBOURS, MAX_NEIGHBOURS, MAX_OPEN = 10, 30, 5
HUBS_TRIED, HUB_SAMPLE = 6, 500


@dataclass
class Node:
    value: str
    label: str
    kind: str
    count: int  # hits that have it
    is_open: bool


@dataclass
class Link:
    origin: str
    target: str
    count: int  # hits that have both


@dataclass
class Network:
    nodes: list[Node]  # the centre first
    links: list[Link]
    years: list[int] | None  # what a time slider spans


@one_at_a_time()
def network_of(
    found: Found, *, around: str = "", expand: tuple[str, ...] = (), k: int = NEIGHBOURS
) -> Network:
    """A concept that is expanded adds half as many."""
    table, rows = found.table, found.rows
    totals, others = table.term_counts(rows), [term[0] for term in other_terms(table.revision)]
    years = _years(found)
    around = around or next(iter(found.query.concept), "")
    centres = term_ids(CONCEPT, (around,)) if around else _hub(found, totals, others)
    if not centres or centres[0] >= len(totals) or not totals[centres[0]]:
        alone = Node(around, label_of(around, found.viewer.user), "other", 0, True)
        return Network([alone] if around else [], [], years)

    waiting = term_ids(CONCEPT, expand)
    rows = rows[table.having(rows, centres + waiting)] if waiting else rows
    opened: list[int] = []
    shown, links = list(centres), []
    for term in shown:  # It grows meanwhile. A concept that is no longer in it stays closed.
        if term in centres or term in waiting:
            shared = table.term_counts(rows[table.having(rows, [term])])
            best = commonest(shared, (k + 1) // 2 if opened else k, but=others + shown)
            opened.append(term)
            links += [(term, other, count) for other, count in best.items()]
            shown += best
    named = concepts_of(shown)
    nodes = [
        Node(c.value, c.label, c.kind, int(totals[term]), term in opened)
        for term in shown
        if (c := named.get(term))
    ]
    joined = [(named.get(one), named.get(other), count) for one, other, count in links]
    return Network(nodes, [Link(a.value, b.value, n) for a, b, n in joined if a and b], years)


def _hub(found: Found, totals: Counts, others: list[int]) -> list[int]:
    """The commonest concept, unless it is a dead end and one of the next is not."""
    candidates = list(commonest(totals, HUBS_TRIED, but=others))
    for term in candidates:
        sample = found.rows[:: 1 + totals[term] // HUB_SAMPLE]
        shared = found.table.term_counts(sample[found.table.having(sample, [term])])
        if len(commonest(shared, NEIGHBOURS + 1, but=others)) > NEIGHBOURS:
            return [term]
    return candidates[:1]


def _years(found: Found) -> list[int] | None:
    """Of the collections asked for, so that the slider keeps its scale while it moves."""
    whole = type(found.query)(collection=found.query.collection)
    rows = Filters(whole, found.viewer, found.table).passing(found.table.every_row())
    years = found.table.column("year", rows)
    if not len(years := years[years >= 1000]):
        return None
    # One mistyped year would squeeze all the others into a corner.
    reached = np.cumsum(np.bincount(years))
    return np.searchsorted(reached, [0.002 * len(years), 0.998 * len(years)]).tolist()
