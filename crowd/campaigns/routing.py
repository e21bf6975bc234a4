"""Which question to offer: a short list by stored priority, ranked for this volunteer."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from citystories.archive.values.languages import read_languages
from citystories.knowledge.places.gazetteer import Position, kilometres
from crowd.campaigns import sql
from crowd.campaigns.cells import cells_near
from crowd.campaigns.seats import Seat
from mlcore.crowd import rank

SHORT_LIST = 8
# More answers by unproven guests add nothing, since together they weigh one.
GUESTS_PER_QUESTION = 3
# The search restarts from the top once per this many of a volunteer's answers so far.
RESTART_SHARE = 32
NEAR_KM = 50


class Candidate(NamedTuple):
    id: int
    priority: float
    topic: int
    language: str
    latitude: float | None
    longitude: float | None
    cell: int | None


def candidates(seat: Seat) -> list[Candidate]:
    """Open questions that this volunteer has not met, the best for them first.

    What a regular has answered may stay open, at the top of the order. Their search therefore goes
    on from where it last ended, and restarts so rarely that passing over their own answers costs a
    constant amount per answer.
    """
    seat.cursor_uses += 1
    if seat.cursor_uses > seat.answered // RESTART_SHARE:
        seat.cursor, seat.cursor_uses = None, 0
    found = short_list(seat)
    if not found and seat.cursor is not None:
        seat.cursor, seat.cursor_uses = None, 0
        found = short_list(seat)
    return ranked(seat, found)


def short_list(seat: Seat) -> list[Candidate]:
    """The best of all. Where answers take knowledge, also the best of each cell near home."""
    guests = min(GUESTS_PER_QUESTION, seat.campaign.fixed_answers or seat.campaign.max_answers)
    cursor = 1e9 if seat.cursor is None else seat.cursor
    params = [seat.campaign.pk, cursor, seat.reader, not seat.is_pooled, guests, seat.id]
    columns = "q.id, q.priority, q.topic, i.language, i.latitude, i.longitude, q.cell"
    tables = "campaigns_question q JOIN archive_item i ON i.id = q.item_id"
    on_offer = (
        f"{tables} WHERE q.campaign_id = %s AND q.leased < q.wanted AND q.priority <= %s"
        f" AND {seat.may_see} AND (%s OR q.guest_count < %s) AND NOT EXISTS ("
        "  SELECT 1 FROM campaigns_offer o"
        "  WHERE o.participation_id = %s AND o.question_id = q.id AND o.state <> 'expired')"
    )
    query = f"SELECT {columns} FROM {on_offer} ORDER BY q.priority DESC LIMIT {SHORT_LIST}"
    if cells := home_cells(seat):
        best = (
            f"SELECT q.id FROM {on_offer} AND q.cell = c.column1 ORDER BY q.priority DESC LIMIT 1"
        )
        listed = ", ".join(["(%s)"] * len(cells))
        query = (
            f"SELECT * FROM ({query}) anywhere UNION SELECT {columns} FROM {tables}"
            f" WHERE q.id IN (SELECT ({best}) FROM (VALUES {listed}) c) ORDER BY 2 DESC"
        )
        params = [*params, *params, *cells]
    return [Candidate(*row) for row in sql.rows(query, *params)]


def home_of(seat: Seat) -> Position | None:
    north, east = seat.volunteer.latitude, seat.volunteer.longitude
    return None if north is None or east is None else (north, east)


def home_cells(seat: Seat) -> dict[int | None, int]:
    home = home_of(seat)
    return cells_near(home) if home and seat.campaign.game.takes_knowledge else {}


def ranked(seat: Seat, found: list[Candidate]) -> list[Candidate]:
    person, topics = seat.volunteer, seat.campaign.topics
    home, cells = home_of(seat), home_cells(seat)
    if nearby := [candidate for candidate in found if candidate.cell in cells]:
        # Knowing the place is worth more than any other reason to ask them.
        nearby.sort(key=lambda candidate: cells[candidate.cell])
        return nearby + [candidate for candidate in found if candidate.cell not in cells]
    if len(found) < 2 or not (topics or person.languages or home):
        return found
    liked = {interest.casefold() for interest in person.interests}
    order = rank(
        np.array([candidate.priority for candidate in found]),
        skill=by_topic(found, topic_skill(seat)),
        taste=by_topic(found, sql.loads(seat.tastes)),
        repeat=np.array([c.topic == seat.last_topic != -1 for c in found], dtype=float),
        interest=by_topic(found, [topic.casefold() in liked for topic in topics])
        if liked
        else None,
        language=np.array([reads(person.languages, c.language) for c in found], dtype=float)
        if person.languages
        else None,
        nearness=np.array([nearness(home, c) for c in found]) if home else None,
    )
    return [found[index] for index in order]


def topic_skill(seat: Seat) -> list[float]:
    """What their answers here show and, where they have played them, what the play-cards show."""
    topics, cards = seat.campaign.topics, seat.volunteer.card_skill
    learned = dict(enumerate(sql.loads(seat.topic_skill) or []))
    skills = [learned.get(number, 0.5) for number in range(len(topics))]
    return [
        (skill + cards.get(topic.casefold(), skill)) / 2
        for topic, skill in zip(topics, skills, strict=True)
    ]


def by_topic(found: list[Candidate], values: Sequence[float] | None) -> np.ndarray:
    """Each candidate's entry in a list by topic; the list's mean where it has none."""
    values = values or [0.5]
    usual = sum(values) / len(values)
    return np.array(
        [values[c.topic] if 0 <= c.topic < len(values) else usual for c in found], float
    )


def reads(languages: list[str], language: str) -> bool:
    codes = [code.partition("-")[0] for code in read_languages(language).split("; ") if code]
    return not codes or any(code in languages for code in codes)


def nearness(home: Position, candidate: Candidate) -> float:
    """1 at the volunteer's home, a half at NEAR_KM, and 0 for an item with no position."""
    if candidate.latitude is None or candidate.longitude is None:
        return 0.0
    return NEAR_KM / (NEAR_KM + kilometres(home, (candidate.latitude, candidate.longitude)))
