"""Judge volunteers by known answers and by other people, and never by the model."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
from django.db import transaction

from crowd.campaigns import sql
from crowd.campaigns.models import Campaign
from crowd.quality.gold import IS_SUSPECT
from crowd.quality.models import Level, Stage, Standing
from crowd.quality.pausing import pause
from crowd.quality.status import Status, is_exempt, lock_standing, rules_of
from mlcore.standing import WINDOWS, Assessment, Crowd, Floats, Record, assess, mean_of

SOUND = (Level.GOOD, Level.PROVEN)
# The latest answers of a campaign that show how far its people usually agree.
RECENT = 1000


class Given(NamedTuple):
    question: int
    value: str
    known: str | None


class Reader:
    """Reads one campaign's answers as traits, and each different answer only once."""

    def __init__(self, campaign: Campaign, pass_mark: int) -> None:
        self.campaign, game = campaign, campaign.game
        bar = (pass_mark / 100 - game.chance) / (1 - game.chance)
        self.bar = bar * game.reach
        self.traits = cache(lambda text: game.traits([json.loads(text)])[0])
        self.width = game.traits([]).shape[1]

    def table(self, rows: Iterable[Floats]) -> Floats:
        return np.array(list(rows), dtype=np.float64).reshape(-1, self.width)

    def latest(self, participation_id: int, *, compared: bool) -> list[Given]:
        """Their latest answers that have a known answer or, if `compared`, other people's."""
        recent, params = "campaigns_answer", [participation_id, compared]
        if not compared:  # In a request, where the cost must not grow with their answers.
            recent = (
                "(SELECT * FROM campaigns_answer WHERE participation_id = %s"
                f" ORDER BY id DESC LIMIT {WINDOWS[-1]})"
            )
            params.insert(0, participation_id)
        found = sql.rows(
            f"SELECT q.id, a.value, q.known FROM {recent} a"
            " JOIN campaigns_question q ON q.id = a.question_id"
            " JOIN quality_standing s ON s.participation_id = a.participation_id"
            " WHERE a.participation_id = %s AND a.id > s.since AND a.purpose IN ('real', 'gold')"
            " AND a.discount IN ('', 'paused') AND a.influence = ''"
            " AND (q.known IS NOT NULL OR (%s AND (q.answer_count > 1 OR a.discount <> '')))"
            f" AND NOT {IS_SUSPECT} ORDER BY a.id DESC LIMIT {WINDOWS[-1]}",
            *params,
        )
        return [Given(*columns) for columns in found]

    def by_known(self, given: list[Given]) -> Record:
        """Declining to answer gold is answering it with nothing."""
        said = self.table(self.traits(answer.value) for answer in given)
        said[np.isnan(said).all(axis=1)] = 0
        known = self.table(self.traits(answer.known or answer.value) for answer in given)
        is_known = np.array([answer.known is not None for answer in given], dtype=bool)
        return Record(said, known, is_known, np.zeros(len(given)))


class Panel:
    """What people said about some questions. Guests who have passed no quiz may be one person."""

    def __init__(self, reader: Reader, questions: Collection[int]) -> None:
        self.reader = reader
        self.said: dict[int, list[tuple[int, Floats]]] = defaultdict(list)
        self.levels: dict[int, str] = {}
        for question, who, value, level in sql.rows_among(
            "SELECT a.question_id, p.id, a.value, s.level FROM campaigns_answer a"
            " JOIN campaigns_participation p ON p.id = a.participation_id"
            " JOIN accounts_user u ON u.id = p.volunteer_id"
            " JOIN quality_standing s ON s.participation_id = p.id"
            " WHERE a.question_id IN ({}) AND a.discount = '' AND a.purpose = 'real'"
            " AND a.influence = '' AND s.stage = 'playing'"
            " AND (u.role <> 'guest' OR p.is_qualified) ORDER BY a.id",
            questions,
        ):
            self.said[question].append((who, reader.traits(value)))
            self.levels[who] = level

    def assess(self, answers: dict[int, list[Given]], *, among: set[int]) -> dict[int, Assessment]:
        heard = {
            question: [vote for vote in votes if vote[0] in among]
            for question, votes in self.said.items()
        }
        # One pair from each, since questions on which people differ collect the most answers.
        shared = [(question, votes) for question, votes in heard.items() if len(votes) > 1]
        first, second = (
            self.reader.table(
                votes[(question + step) % len(votes)][1] for question, votes in shared
            )
            for step in (0, 1)
        )
        crowd = Crowd.of(first, second)
        return {
            person: assess(self.record(person, given, heard, crowd), bar=self.reader.bar)
            for person, given in answers.items()
        }

    def record(
        self,
        person: int,
        given: list[Given],
        heard: dict[int, list[tuple[int, Floats]]],
        crowd: Crowd,
    ) -> Record:
        kept, others, people = [], [], []
        for answer in given:
            votes = [traits for who, traits in heard.get(answer.question, ()) if who != person]
            if answer.known is not None:
                kept.append(answer)
            elif votes:
                kept.append(answer)
                others.append(sum(votes[1:], votes[0]) / len(votes))
                people.append(len(votes))
        record, mean = self.reader.by_known(kept), self.reader.table(others)
        compared = ~record.is_known
        record.truth[compared] = crowd.truth(mean, np.array(people, dtype=float))
        differing = mean_of(np.abs(record.said[compared] - mean), 1)
        record.straying[compared] = differing - crowd.disagreement
        return record


def assess_people(campaign: Campaign, people: Collection[int]) -> dict[int, Assessment]:
    """By participation. Nobody fails for differing from people who are themselves unproven."""
    if not people:
        return {}
    reader = Reader(campaign, rules_of(campaign).pass_mark)
    answers = {person: reader.latest(person, compared=True) for person in people}
    recent = campaign.answers.order_by("-pk").values_list("question", flat=True)[:RECENT]
    panel = Panel(reader, {*recent, *(a.question for given in answers.values() for a in given)})
    found = panel.assess(answers, among=set(panel.levels))
    if under := {who: answers[who] for who in found if found[who].level in ("doubt", "failing")}:
        levels = panel.levels | {who: found[who].level for who in found}
        sound = {who for who, level in levels.items() if level in SOUND}
        for who, second in panel.assess(under, among=sound).items():
            found[who] = found[who]._replace(level="doubt") if second.level == "unknown" else second
    return found


def conclude(campaign: Campaign, standing: Standing, found: Assessment) -> None:
    """Write an assessment to a locked standing, and pause whoever it shows to be under the bar."""
    chance, reach = campaign.game.chance, campaign.game.reach
    measured = chance + (1 - chance) * found.measured / reach
    Standing.objects.filter(pk=standing.pk).update(
        level=Level.DOUBT if found.level == "failing" else found.level,
        informedness=min(found.informedness / reach, 0.95),
        accuracy=None if found.level == "unknown" else min(max(measured, 0), 1),
        known_count=found.known,
        compared_count=found.compared,
        news=0,
    )
    if found.level == "failing" and not is_exempt(standing.participation.volunteer):
        pause(participation_id=standing.pk, by=None)


def review_people(campaign: Campaign, people: Collection[int]) -> None:
    sheets = dict(Standing.objects.filter(pk__in=people).values_list("pk", "since"))
    for person, found in assess_people(campaign, sheets).items():
        with transaction.atomic():
            standing = lock_standing(person)
            # They may have been paused, or given a clean sheet, meanwhile.
            if standing.stage == Stage.PLAYING and standing.since == sheets[person]:
                conclude(campaign, standing, found)


def after_gold(status: Status, *, was_right: bool) -> None:
    """In the request, by known answers alone. The background review adds other people."""
    if status.stage != Stage.PLAYING or (was_right and status.level != Level.UNKNOWN):
        return
    seat, reader = status.seat, Reader(status.seat.campaign, status.pass_mark)
    found = assess(reader.by_known(reader.latest(seat.id, compared=False)), bar=reader.bar)
    if found.level == "failing" or (status.level == Level.UNKNOWN != found.level):
        conclude(seat.campaign, lock_standing(seat.id), found)
        status.reload()
