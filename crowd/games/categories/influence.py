"""Answers that were given with the model's guess in view count for their own question alone."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from itertools import compress

import numpy as np

from crowd.games.protocol import Evidence, Reliability, Vote


def blind_part(evidence: Evidence) -> Evidence:
    if evidence.saw_model is None or not evidence.saw_model.any():
        return evidence
    blind = ~evidence.saw_model
    return replace(
        evidence,
        question=evidence.question[blind],
        volunteer=evidence.volunteer[blind],
        values=list(compress(evidence.values, blind)),
        weight=evidence.weight[blind],
        saw_model=None,
    )


def influenced_questions(
    evidence: Evidence, reliability: Callable[[int], Reliability]
) -> Iterable[tuple[int, list[Vote]]]:
    """Each question that has such an answer and no known one, with all of its answers."""
    if evidence.saw_model is None:
        return ()
    touched = np.isin(evidence.question, evidence.question[evidence.saw_model])
    votes, of = defaultdict(list), cache(reliability)
    for row in np.flatnonzero(touched).tolist():
        if evidence.known[question := int(evidence.question[row])] is None:
            who, weight = int(evidence.volunteer[row]), float(evidence.weight[row])
            votes[question].append(Vote(evidence.values[row], of(who), weight))
    return votes.items()
