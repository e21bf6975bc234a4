"""Read all that a campaign has collected, in the form that a game's refit takes."""

import json
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, cycle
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


class Group(NamedTuple):
    """Answers to one question. Two lists, as a pair for each answer takes five times the memory."""

    who: list[int]
    said: list[Said]


@dataclass(frozen=True)
class Parsed(Sequence[Any]):
    """JSON texts, each parsed when it is read: as objects, all of them take five times as much."""

    texts: list[str | None]

    def __len__(self) -> int:
        return len(self.texts)

    def __iter__(self) -> Iterator[Any]:
        return map(sql.loads, self.texts)

    def __getitem__(self, at: int | slice) -> Any:
        return Parsed(self.texts[at]) if isinstance(at, slice) else sql.loads(self.texts[at])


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
        for columns in sql.stream(
            f"SELECT {', '.join(Row._fields)} FROM campaigns_question WHERE campaign_id = %s"
            " ORDER BY id",
            campaign.pk,
        )
    ]
    real, tests, volunteers = read_answers(campaign)
    nobody = Group([], [])
    groups = [real.get(question.id, nobody) for question in questions]
    sources = list(range(len(questions)))
    for index, question in enumerate(questions):
        # Gold collects far more answers than a real question. Scored in one piece it would always
        # come out right, and calibrate nothing; so it is cut into questions of the usual size.
        for group in cut(tests.get(question.id, nobody) if question.known else nobody):
            if groups[index].who or question.known_source == Question.Known.AUDIT:
                groups.append(group)
                sources.append(index)
            else:
                groups[index] = group

    weights, tallies = array("d"), []
    silence: tuple[list[float], Tally] = ([], Tally())
    for group in groups:
        weight, tally = weigh(campaign.game, group.said) if group.said else silence
        weights.extend(weight)
        tallies.append(tally)
    own = [index < len(questions) for index in range(len(groups))]
    rows = [questions[source] for source in sources]
    known = [sql.loads(question.known) for question in questions]
    evidence = Evidence(
        question=np.repeat(np.arange(len(groups)), [len(group.who) for group in groups]),
        volunteer=np.fromiter(chain.from_iterable(group.who for group in groups), np.int64),
        values=[said.value for group in groups for said in group.said],
        weight=np.asarray(weights),
        priors=Parsed([row.prior if mine else None for row, mine in zip(rows, own, strict=True)]),
        known=[known[source] for source in sources],
        audit=np.array([row.known_source == Question.Known.AUDIT for row in rows], dtype=bool)
        & np.array(own, dtype=bool),
        topic=np.array([row.topic for row in rows], dtype=np.int64),
        people=np.array([tally.people for tally in tallies], dtype=float),
        disagreement=np.array([row.disagreement for row in rows], dtype=float),
        volunteer_count=len(volunteers),
        contexts=[sql.loads(row.context) for row in rows],
        saw_model=np.fromiter((said.saw_model for group in groups for said in group.said), bool),
    )
    return Snapshot(questions, tallies, volunteers, evidence, through)


def read_answers(campaign: Campaign) -> tuple[dict[int, Group], dict[int, Group], list[int]]:
    """Real answers and answers to gold, by question; and the participations that they number."""
    real: dict[int, Group] = defaultdict(lambda: Group([], []))
    tests: dict[int, Group] = defaultdict(lambda: Group([], []))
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
        group = (real if purpose == Purpose.REAL else tests)[question]
        group.who.append(numbers.setdefault(participation, len(numbers)))
        group.said.append(said(*columns))
    return real, tests, list(numbers)


def cut(answers: Group) -> list[Group]:
    groups, start, sizes = [], 0, cycle(GROUP_SIZES)
    while start < len(answers.who):
        part = slice(start, start := start + next(sizes))
        groups.append(Group(answers.who[part], answers.said[part]))
    return groups
