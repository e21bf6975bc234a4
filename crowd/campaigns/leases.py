"""Offers as leases: a question is out with no more people than it still needs."""

import random
import time
from typing import NamedTuple

from django.db import transaction

from crowd.campaigns import sql
from crowd.campaigns.models import Campaign, Offer, Purpose, new_secret
from crowd.campaigns.routing import candidates
from crowd.campaigns.seats import Seat, take_seat

LEASE_SECONDS = 300


class Held(NamedTuple):
    """An offer, as the answer loop reads it."""

    id: int
    token: str
    question_id: int
    purpose: str
    state: str
    revision: int
    issued_at: float
    guess: str | None  # JSON
    shows_guess: bool

    @property
    def is_in_round(self) -> bool:
        return self.purpose in (Purpose.QUIZ, Purpose.PRACTICE)

    @property
    def holds_lease(self) -> bool:
        return self.purpose == Purpose.REAL and self.state == Offer.State.OPEN


HELD = ", ".join(Held._fields)


def offer_by_token(token: str) -> Held:
    return Held(*sql.row(f"SELECT {HELD} FROM campaigns_offer WHERE token = %s", token))


def in_hand(seat: Seat) -> list[Held]:
    """The volunteer's open offers, oldest first. Being here, they keep them a while longer."""
    found = sql.rows(
        "UPDATE campaigns_offer SET expires_at = %s"
        f" WHERE participation_id = %s AND state = 'open' RETURNING {HELD}",
        time.time() + LEASE_SECONDS,
        seat.id,
    )
    return sorted((Held(*columns) for columns in found), key=lambda offer: offer.issued_at)


def make_offer(seat: Seat, question_id: int, purpose: str) -> Held:
    """Put a question to a volunteer. An offer that they let expire comes back under its token."""
    now = time.time()
    # One coin for gold and real questions. An offer that comes back keeps its first toss.
    transparency = seat.campaign.game.transparency * (purpose in (Purpose.REAL, Purpose.GOLD))
    columns = sql.row(
        "INSERT INTO campaigns_offer (token, participation_id, question_id, purpose, state,"
        " revision, issued_at, expires_at, transparency, shows_guess, guess)"
        " VALUES (%s, %s, %s, %s, 'open', %s, %s, %s, %s, %s,"
        " (SELECT prior FROM campaigns_question WHERE id = %s AND %s))"
        " ON CONFLICT (participation_id, question_id) DO UPDATE SET state = 'open',"
        " purpose = excluded.purpose, revision = excluded.revision,"
        f" issued_at = excluded.issued_at, expires_at = excluded.expires_at RETURNING {HELD}",
        new_secret(),
        seat.id,
        question_id,
        str(purpose),
        seat.campaign.revision,
        now,
        now + LEASE_SECONDS,
        transparency,
        bool(transparency) and random.random() < 0.5,
        question_id,
        bool(transparency),
    )
    return Held(*columns)


def lease_next(seat: Seat) -> Held | None:
    """Lease the best real question for this volunteer, if one is left."""
    offer = lease_on_credit(seat)
    return offer if offer and not pay_for(seat, [offer]) else None


def lease_on_credit(seat: Seat) -> Held | None:
    """As `lease_next`, but `pay_for` has to follow in the same transaction."""
    if not has_budget(seat.campaign):
        return None
    for _attempt in range(3):
        found = candidates(seat)
        for candidate in found:
            if take(candidate.id):
                seat.cursor, seat.last_topic = candidate.priority, candidate.topic
                return make_offer(seat, candidate.id, Purpose.REAL)
        if not found:
            break
    return None


def pay_for(seat: Seat, offers: list[Held]) -> list[Held]:
    """Count new leases against the budget. Takes back, and gives, those that it has no room for.

    The count is one row, which stays locked for everyone until the commit: call this last.
    """
    leases = [offer for offer in offers if offer.holds_lease]
    over = spend(seat.campaign, len(leases))
    refused = leases[-over:] if over else []
    for offer in refused:
        release(seat, offer)
    return refused


def take(question_id: int, *, spare: int = 0) -> bool:
    """Count one more offer as out, if the question wants it, or wants only `spare` fewer."""
    # The condition is the lease. Skipping a locked row, instead of waiting for it, keeps two
    # volunteers who each hold the other's next question from a deadlock.
    return bool(
        sql.run(
            "UPDATE campaigns_question SET leased = leased + 1 WHERE id = (SELECT id FROM"
            " campaigns_question WHERE id = %s AND wanted > 0 AND leased < wanted + %s"
            f"{sql.skip_locked()})",
            question_id,
            spare,
        )
    )


def has_work(seat: Seat) -> bool:
    """Whether a real question is left for this volunteer. Without one, nobody is tested."""
    return has_budget(seat.campaign) and bool(candidates(seat))


def has_budget(campaign: Campaign) -> bool:
    if campaign.budget is None:
        return True
    (spent,) = sql.row("SELECT spent FROM campaigns_campaign WHERE id = %s", campaign.pk)
    return bool(spent < campaign.budget)


def spend(campaign: Campaign, answers: int) -> int:
    """Count answers against the budget, where there is one. Gives by how many it is overdrawn."""
    if campaign.budget is None or not answers:
        return 0
    (over,) = sql.row(
        "UPDATE campaigns_campaign SET spent = spent + %s WHERE id = %s RETURNING spent - budget",
        answers,
        campaign.pk,
    )
    return max(0, int(over or 0))


def set_state(offer: Held, state: str) -> None:
    sql.run("UPDATE campaigns_offer SET state = %s WHERE id = %s", str(state), offer.id)


def release(seat: Seat, offer: Held) -> None:
    """Take back an open offer. It can still be answered late, or be offered to them again."""
    set_state(offer, Offer.State.EXPIRED)
    if offer.holds_lease:
        sql.run(
            "UPDATE campaigns_question SET leased = leased - 1 WHERE id = %s", offer.question_id
        )
        spend(seat.campaign, -1)


def release_expired() -> None:
    overdue = Offer.objects.filter(state=Offer.State.OPEN, expires_at__lt=time.time())
    for offer in overdue.select_related("participation__volunteer"):
        with transaction.atomic():
            seat = take_seat(volunteer=offer.participation.volunteer, token=offer.token)
            if overdue.filter(pk=offer.pk).exists():  # They may have come back meanwhile.
                release(seat, offer_by_token(offer.token))
