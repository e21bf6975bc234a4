"""Draw questions whose answer is known, and tell a volunteer how they did on one."""

import random
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet

from citystories.accounts.permissions import may
from crowd.campaigns import leases, sql
from crowd.campaigns.beliefs import COUNTED_ANSWERS
from crowd.campaigns.leases import Held
from crowd.campaigns.models import Campaign, Purpose, Question
from crowd.campaigns.seats import Seat
from crowd.games.protocol import Game, Value
from crowd.quality.models import Level
from crowd.quality.status import Status

# Multiples of the campaign's share of gold.
RATES: dict[str, float] = {
    Level.UNKNOWN: 10 / 3,
    Level.DOUBT: 10 / 3,
    Level.GOOD: 1,
    Level.PROVEN: 0.5,
}
HIGHEST_RATE = 1 / 3

# SQL on the question `q`.
IS_SUSPECT = (
    "EXISTS (SELECT 1 FROM quality_flag f WHERE f.question_id = q.id AND f.is_failed"
    " AND NOT f.is_confirmed)"
)
IS_GOLD = f"q.known IS NOT NULL AND NOT q.is_example AND NOT {IS_SUSPECT}"
IS_SETTLED = "q.state = 'settled' AND q.answer_count > q.guest_count + 1"


class Known(NamedTuple):
    id: int
    value: Value
    explanation: str = ""


def pool_of(campaign: Campaign) -> QuerySet[Question]:
    return campaign.questions.filter(known__isnull=False, is_example=False)


def unseen(seat: Seat, which: str, limit: int, *params: object, order: str = "") -> list[Known]:
    """Questions that meet `which`, and that this person has neither been offered nor labelled."""
    person = seat.volunteer.pk
    found = sql.rows(
        "SELECT q.id, q.known FROM campaigns_question q JOIN archive_item i ON i.id = q.item_id"
        f" WHERE q.campaign_id = %s AND {which} AND {seat.may_see}"
        " AND COALESCE(q.reviewer_id, 0) <> %s AND NOT EXISTS (SELECT 1 FROM campaigns_offer o"
        "  WHERE o.participation_id = %s AND o.question_id = q.id AND o.state <> 'expired')"
        " AND NOT EXISTS (SELECT 1 FROM quality_experttask t WHERE t.question_id = q.id"
        "  AND %s IN (t.first_by_id, t.second_by_id))"
        f" ORDER BY {order or 'q.id'} LIMIT {limit}",
        seat.campaign.pk,
        *params,
        seat.reader,
        person,
        seat.id,
        person,
    )
    return [Known(pk, sql.loads(known)) for pk, known in found]


def fresh_gold(seat: Seat, *, places: int, each: int) -> list[Known]:
    """A shuffled sample, read from random places in the index so that its size does not matter."""
    end = "(SELECT id FROM campaigns_question WHERE campaign_id = %s AND known IS NOT NULL"
    low, high = sql.row(
        f"SELECT {end} ORDER BY id LIMIT 1), {end} ORDER BY id DESC LIMIT 1)",
        seat.campaign.pk,
        seat.campaign.pk,
    )
    sample: dict[int, Known] = {}
    for _place in range(places if low else 0):
        start = random.randint(low, high)
        found = unseen(seat, f"{IS_GOLD} AND q.id >= %s", each, start)
        if len(found) < each:
            found += unseen(seat, f"{IS_GOLD} AND q.id < %s", each - len(found), start)
        sample |= {known.id: known for known in found}
        if len(found) < each:
            break  # That was all of it.
    usable = [known for known in sample.values() if says_something(seat.campaign.game, known)]
    return random.sample(usable, len(usable))


def says_something(game: Game, known: Known) -> bool:
    """A known answer may be about categories that have since been retired."""
    return not np.isnan(game.traits([known.value])).all()


def settled_stand_ins(seat: Seat, count: int) -> list[Known]:
    """Questions that other people have settled, for a retry or practice once gold has run out.

    Never where staff have fixed how many answers are given.
    """
    if seat.campaign.fixed_answers or seat.campaign.budget is not None:
        return []
    if seat.campaign.game.is_free_text:
        return []
    found = unseen(seat, IS_SETTLED, count, order="q.confidence DESC")
    answers = [right_answer(seat.campaign.game, known.id) for known in found]
    usable = [known for known in answers if known]
    return random.sample(usable, len(usable))


def right_answer(game: Game, question_id: int) -> Known | None:
    """The known answer; or else what most people said, in which the model has no part."""
    known, explanation = sql.row(
        "SELECT known, explanation FROM campaigns_question WHERE id = %s", question_id
    )
    if known is not None:
        return Known(question_id, sql.loads(known), explanation)
    found = sql.rows(
        f"SELECT a.value FROM {COUNTED_ANSWERS} AND a.question_id = %s AND a.purpose = 'real'"
        " AND a.influence = '' AND (u.role <> 'guest' OR p.is_qualified)",
        question_id,
    )
    values = [sql.loads(value) for (value,) in found]
    return Known(question_id, game.result(game.tally(values))) if len(values) > 1 else None


def gold_rate(status: Status) -> float:
    return min(HIGHEST_RATE, RATES[status.level] * status.gold_share / 100)


def perhaps_gold(status: Status) -> Held | None:
    """A coin is tossed for every offer, so nothing that came before tells which one is gold."""
    seat = status.seat
    if random.random() >= gold_rate(status):
        return None
    found = fresh_gold(seat, places=1, each=4)
    if not found:
        # Staff have seen the gold because they labelled it, and more would not help.
        if status.gold_seen is None and not may(seat.volunteer, "curate"):
            status.change(gold_seen=pool_of(seat.campaign).count())
        return None
    if status.gold_seen is not None:
        status.change(gold_seen=None)
    return leases.make_offer(seat, found[0].id, Purpose.GOLD) if leases.has_work(seat) else None
