"""Read all that a campaign has collected, in the form that a game's refit takes."""

import json
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np

from crowd.campaigns import sql
from crowd.campaigns.beliefs import COUNTED_ANSWERS, SAID, Said, Tally, weigh
from crowd.campaigns.models import Campaign, Purpose, Question
from crowd.games.protocol import Evidence

# As many answers as a real question usually gets.
GROUP_SIZES = (2, 3, 1)


class Row(NamedTuple):
    """A question as it was read. JSON columns are still text."""

    id: int
    version: int
    state: str
    belief: str | None
    answer_count: int
    guest_count: int
    wanted: int
    priority: float
    skips: int
    min_answers: int
    topic: int
    disagreement: float
    prior: str | None
    known: str | None
    known_source: str
    context: str | None
    ruling: str | None


@dataclass(frozen=True)
class Snapshot:
    questions: list[Row]  # in the evidence's order, which may go on past them
    tallies: list[Tally]
    participations: list[int]
    evidence: Evidence
    last_answer: int


def last_answer(campaign: Campaign) -> int:
    return campaign.answers.order_by("-pk").values_list("pk", flat=True).first() or 0


def read_evidence(campaign: Campaign) -> Snapshot:
    # Questions are read before answers: an answer that lands between the two has then changed its
    # question's version, and nothing is written over that question.
    through = last_answer(campaign)
    questions = [
        Row(*columns)
        for columns in sql.rows(
            f"SELECT {', '.join(Row._fields)} FROM campaigns_question WHERE campaign_id = %s"
            " ORDER BY id",
            campaign.pk,
        )
    ]
    real, tests, volunteers = read_answers(campaign)
    groups = [real.get(question.id, []) for question in questions]
    sources = list(range(len(questions)))
    for index, question in enumerate(questions):
        # Gold collects far more answers than a real question. Scored in one piece it would always
        # come out right, and calibrate nothing; so it is cut into questions of the usual size.
        for group in cut(tests.get(question.id, []) if question.known else []):
            if groups[index] or question.known_source == Question.Known.AUDIT:
                groups.append(group)
                sources.append(index)
            else:
                groups[index] = group

    nobody: tuple[list[float], Tally] = ([], Tally())
    weighed = [weigh(campaign.game, [s for _, s in group]) if group else nobody for group in groups]
    own = [index < len(questions) for index in range(len(groups))]
    rows = [questions[source] for source in sources]
    evidence = Evidence(
        question=np.repeat(np.arange(len(groups)), [len(group) for group in groups]),
        volunteer=np.array([who for group in groups for who, _ in group], dtype=np.int64),
        values=[said.value for group in groups for _, said in group],
        weight=np.array([weight for weights, _ in weighed for weight in weights], dtype=float),
        priors=[sql.loads(r.prior) if mine else None for r, mine in zip(rows, own, strict=True)],
        known=[sql.loads(row.known) for row in rows],
        audit=np.array([row.known_source == Question.Known.AUDIT for row in rows], dtype=bool)
        & np.array(own, dtype=bool),
        topic=np.array([row.topic for row in rows], dtype=np.int64),
        people=np.array([tally.people for _, tally in weighed], dtype=float),
        disagreement=np.array([row.disagreement for row in rows], dtype=float),
        volunteer_count=len(volunteers),
        contexts=[sql.loads(row.context) for row in rows],
        saw_model=np.array([said.saw_model for group in groups for _, said in group], dtype=bool),
    )
    return Snapshot(questions, [tally for _, tally in weighed], volunteers, evidence, through)


Group = list[tuple[int, Said]]


def read_answers(campaign: Campaign) -> tuple[dict[int, Group], dict[int, Group], list[int]]:
    """Real answers and answers to gold, by question; and the participations that they number."""
    real: dict[int, Group] = defaultdict(list)
    tests: dict[int, Group] = defaultdict(list)
    numbers: dict[int, int] = {}

    @cache
    def said(value: str, *marks: Any) -> Said:
        return Said(json.loads(value), *map(bool, marks))

    for question, participation, purpose, *columns in sql.stream(
        f"SELECT a.question_id, p.id, a.purpose, {SAID} FROM {COUNTED_ANSWERS}"
        " AND a.campaign_id = %s AND a.purpose <> 'practice'"
        " AND (a.purpose = 'real' OR a.influence = '') ORDER BY a.id",
        campaign.pk,
    ):
        who = numbers.setdefault(participation, len(numbers))
        (real if purpose == Purpose.REAL else tests)[question].append((who, said(*columns)))
    return real, tests, list(numbers)


def cut(answers: Group) -> list[Group]:
    groups, start, sizes = [], 0, cycle(GROUP_SIZES)
    while start < len(answers):
        groups.append(answers[start : (start := start + next(sizes))])
    return groups
