"""Store an answer, a skip or an undo, and move the question. All within the volunteer's seat."""

import time
from typing import NamedTuple

from django.utils import timezone

from crowd.campaigns import sql
from crowd.campaigns.beliefs import reconsider
from crowd.campaigns.leases import LEASE_SECONDS, Held, set_state, spend
from crowd.campaigns.models import Answer, Offer, Purpose
from crowd.campaigns.seats import Seat
from crowd.games.protocol import Game, Value

FAST = "fast"


class Stored(NamedTuple):
    id: int
    discount: str
    value: Value


def store_answer(
    seat: Seat,
    offer: Held,
    value: Value,
    *,
    ambiguous: bool = False,
    certain: bool = False,
    reason: str = "",
    seconds: float | None = None,
    min_seconds: float | None = None,
    discount: str = "",
) -> Stored:
    """`seconds` is how long the page showed the photo; it cannot exceed the offer's age.

    `min_seconds` replaces the campaign's, for photos that are answered many at once.
    """
    age = max(0.0, time.time() - offer.issued_at)
    seconds = age if seconds is None else min(seconds, age)
    if seconds < (seat.campaign.min_seconds if min_seconds is None else min_seconds):
        discount = FAST
    (pk,) = sql.row(
        "INSERT INTO campaigns_answer (campaign_id, question_id, participation_id, purpose, value,"
        " is_ambiguous, is_certain, influence, reason, seconds, discount, created_at)"
        " VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s) RETURNING id",
        seat.campaign.pk,
        offer.question_id,
        seat.id,
        offer.purpose,
        sql.dumps(value),
        ambiguous,
        certain,
        influence_on(value, offer, seat.campaign.game),
        reason,
        seconds,
        discount,
        sql.moment(timezone.now()),
    )
    set_state(offer, Offer.State.ANSWERED)
    seat.answered += 1
    if offer.purpose == Purpose.REAL:
        reconsider(seat.campaign, offer.question_id, leased=-offer.holds_lease)
        spend(seat.campaign, (not discount) - offer.holds_lease)
    return Stored(pk, discount, value)


def vouch(seat: Seat, offer: Held, reason: str) -> None:
    """Say afterwards, where a clock left no time for it, that an answer is known for certain."""
    if stored := live_answer(seat, offer):
        Answer.objects.filter(pk=stored.id).update(is_certain=True, reason=reason)
        if offer.purpose == Purpose.REAL:
            reconsider(seat.campaign, offer.question_id)


def influence_on(value: Value, offer: Held, game: Game) -> str:
    if not offer.shows_guess or offer.guess is None:
        return ""
    followed = game.agrees(value, game.result(sql.loads(offer.guess)))
    return str(Answer.Influence.FOLLOWED if followed else Answer.Influence.DIFFERED)


def live_answer(seat: Seat, offer: Held) -> Stored | None:
    found = sql.row(
        "SELECT id, discount, value FROM campaigns_answer"
        " WHERE participation_id = %s AND question_id = %s AND NOT (discount = 'undone')",
        seat.id,
        offer.question_id,
    )
    return Stored(found[0], found[1], sql.loads(found[2])) if found else None


def store_skip(seat: Seat, offer: Held) -> None:
    set_state(offer, Offer.State.SKIPPED)
    if offer.holds_lease:
        reconsider(seat.campaign, offer.question_id, leased=-1, skips=int(not seat.is_pooled))
        spend(seat.campaign, -1)


def take_back(seat: Seat, offer: Held) -> Stored | None:
    """Reopen an answered or skipped offer, ahead of the others. Gives the answer that it undid."""
    answer = live_answer(seat, offer)
    if answer:
        sql.run("UPDATE campaigns_answer SET discount = 'undone' WHERE id = %s", answer.id)
        seat.answered -= 1
    sql.run(
        "UPDATE campaigns_offer SET state = 'open', expires_at = %s WHERE id = %s",
        time.time() + LEASE_SECONDS,
        offer.id,
    )
    if offer.purpose == Purpose.REAL:
        reconsider(seat.campaign, offer.question_id, leased=1)
        if answer is None or answer.discount:
            spend(seat.campaign, 1)
    return answer


def is_latest(seat: Seat, offer: Held) -> bool:
    """A skip can always be taken back; an answer only until the next one."""
    latest = sql.row(
        "SELECT question_id FROM campaigns_answer WHERE participation_id = %s"
        " AND discount <> 'undone' ORDER BY id DESC LIMIT 1",
        seat.id,
    )
    return offer.state == Offer.State.SKIPPED or latest == (offer.question_id,)
