"""Runs a campaign over recorded answers, through the functions that a live one uses."""

import heapq
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlcore.crowd.merger import Merger
from mlcore.crowd.result import Fit
from mlcore.crowd.routing import Terms, worth
from mlcore.crowd.stopping import StoppingRule
from mlcore.crowd.votes import Floats, Ints, Votes

FEWEST_BETWEEN_FITS = 25


class Refit(NamedTuple):
    """What the background job leaves: a fit, and the model's output that went into it."""

    fit: Fit
    model: Floats | None = None
    disagreement: Floats | None = None


@dataclass(frozen=True)
class Replay:
    """The last fit, each item's state and number of answers, and the answers in the order asked."""

    fit: Fit
    states: NDArray[np.str_]
    answers_used: Ints
    revealed: Ints


def replay(
    votes: Votes,
    refit: Callable[[Votes], Refit],
    *,
    rule: StoppingRule,
    budget: float | None = None,
    terms: Terms = Terms(),  # noqa: B008
    growth: float = 1.05,
    seed: int = 0,
) -> Replay:
    """Reveal answers one at a time, always for the open question that is worth most.

    Each answer is drawn at random from those recorded for its item, since who comes to play is
    not for the router to choose. It moves that item's belief through `Merger`; `refit` stands in
    for the background job, runs whenever the answers have grown by the factor `growth`, and may
    reopen questions. The replay ends when nothing is open or `budget` answers per item are spent.
    A question that runs out of answers is disputed.

    Known items are asked like any other, as the blind audit sample is, and their answers count
    against the budget.
    """
    rng = np.random.default_rng(seed)
    fitted, model, disagreement = refit(votes[:0])
    n_items = len(fitted.proba)
    waiting: list[list[int]] = [[] for _ in range(n_items)]
    for row in rng.permutation(len(votes)).tolist():
        waiting[votes.item[row]].append(row)
    heard: list[list[int]] = [[] for _ in range(n_items)]
    tiebreak = rng.permutation(n_items).tolist()
    limit = len(votes) if budget is None else math.floor(budget * n_items + 1e-9)
    priority = partial(worth, unseen_first=not rule.model_may_settle, terms=terms)
    revealed: list[int] = []
    given = np.zeros(n_items)
    while True:
        merger, worker = Merger(fitted.shared), cache(fitted.worker)
        split = np.zeros(n_items) if disagreement is None else disagreement
        states, _ = rule.verdicts(merger, fitted.proba, given)
        value = priority(merger, fitted.proba, given, split).tolist()
        still_open = np.flatnonzero(states == "open").tolist()
        queue = [(-value[item], tiebreak[item], item) for item in still_open if waiting[item]]
        if not queue or len(revealed) >= limit:
            break
        heapq.heapify(queue)
        pause = min(limit, max(len(revealed) * growth, len(revealed) + FEWEST_BETWEEN_FITS))
        while queue and len(revealed) < pause:
            _, place, item = heapq.heappop(queue)
            revealed.append(waiting[item].pop())
            heard[item].append(revealed[-1])
            given[item] += votes.weight[revealed[-1]]
            proba = merger.belief(
                [(votes.value[i], worker(votes.worker[i]), votes.weight[i]) for i in heard[item]],
                None if model is None else model[item],
            )
            if waiting[item] and rule.verdict(merger, proba, given[item])[0] == "open":
                again = priority(merger, proba, given[item], split[item])
                heapq.heappush(queue, (-again, place, item))
        fitted, model, disagreement = refit(votes[np.array(revealed)])
    exhausted = np.array([not rows for rows in waiting], dtype=bool)
    states = np.where((states == "open") & exhausted, "disputed", states)
    used = np.array([len(rows) for rows in heard], dtype=np.intp)
    return Replay(fitted, states, used, np.array(revealed, dtype=np.intp))
