"""A volunteer's moves: ask for a question, answer, skip, undo. Each is one short transaction.

Every move may be repeated: a double tap or a retry finds its work done and gets the same reply.
"""

from dataclasses import dataclass, field
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from citystories.accounts.models import User
from crowd.campaigns import answers, leases
from crowd.campaigns.leases import Held
from crowd.campaigns.models import Campaign, Offer
from crowd.campaigns.seats import Seat, take_seat
from crowd.play.cards import Card, cards
from crowd.play.photos import withdraw_if_missing
from crowd.rewards import ledger

POINTS = 10


@dataclass
class Outcome:
    hand: list[Card] = field(default_factory=list)  # the next offer, and perhaps the one after
    points: int = 0
    total: int = 0
    counted: bool = True


def deal(*, campaign: Campaign, volunteer: User, hand: int = 1) -> Outcome:
    """`hand` is 2 for a page, which loads the next photo while this one is looked at."""
    with transaction.atomic():
        seat = admitted(take_seat(volunteer=volunteer, campaign=campaign))
        return Outcome(fill_hand(seat, hand), total=total_of(seat))


def answer(
    *,
    token: str,
    volunteer: User,
    value: Any,
    ambiguous: bool = False,
    reason: str = "",
    seconds: float | None = None,
    hand: int = 1,
) -> Outcome:
    with transaction.atomic():
        seat = admitted(take_seat(volunteer=volunteer, token=token))
        offer = leases.offer_by_token(token)
        if offer.state == Offer.State.ANSWERED and (earlier := answers.live_answer(seat, offer)):
            points = ledger.earned_by(earlier.id)
            return Outcome(fill_hand(seat, hand), points, total_of(seat), not earlier.discount)
        value = seat.campaign.game.clean(value, revision=offer.revision, unsure=ambiguous)
        stored = answers.store_answer(
            seat, offer, value, ambiguous=ambiguous, reason=reason, seconds=seconds
        )
        points = 0 if stored.discount else POINTS
        total = pay(seat, stored.id, "answer", points)
        return Outcome(fill_hand(seat, hand), points, total, not stored.discount)


def skip(*, token: str, volunteer: User, broken: bool = False, hand: int = 1) -> Outcome:
    """`broken` reports that the photo did not load."""
    with transaction.atomic():
        seat = admitted(take_seat(volunteer=volunteer, token=token))
        offer = leases.offer_by_token(token)
        if offer.state in (Offer.State.OPEN, Offer.State.EXPIRED):
            answers.store_skip(seat, offer)
            if broken:
                withdraw_if_missing(offer.question_id)
        return Outcome(fill_hand(seat, hand), total=total_of(seat))


def undo(*, token: str, volunteer: User, hand: int = 1) -> Outcome:
    """Take back the latest answer or skip. Its question is the next one again."""
    with transaction.atomic():
        seat = admitted(take_seat(volunteer=volunteer, token=token))
        offer, points = leases.offer_by_token(token), 0
        if offer.state in (Offer.State.ANSWERED, Offer.State.SKIPPED):
            if not seat.campaign.is_running or not answers.is_latest(seat, offer):
                raise ValidationError(_("Only your latest answer can be taken back."))
            if undone := answers.take_back(seat, offer):
                points = -ledger.earned_by(undone.id)
                pay(seat, undone.id, "undone", points)
        return Outcome(fill_hand(seat, hand), points, total_of(seat))


def admitted(seat: Seat) -> Seat:
    if not seat.is_admitted:
        raise PermissionDenied(_("This campaign is not open to you."))
    if seat.campaign.lacks_topic(seat.volunteer):
        raise PermissionDenied(
            _("Qualify for “%s” with the play-cards first.") % seat.campaign.required_topic
        )
    return seat


def fill_hand(seat: Seat, size: int) -> list[Card]:
    campaign, hand = seat.campaign, list[Held]()
    for offer in leases.in_hand(seat):
        if campaign.is_running and offer.revision == campaign.revision:
            hand.append(offer)
        else:
            leases.release(seat, offer)
    while campaign.is_running and len(hand) < size and (new := leases.lease_next(seat)):
        hand.append(new)
    seat.save()
    return cards(campaign, [offer.token for offer in hand[:size]])


def pay(seat: Seat, answer_id: int, reason: str, points: int) -> int:
    return ledger.award(
        volunteer_id=seat.volunteer.pk,
        campaign_id=seat.campaign.pk,
        answer_id=answer_id,
        reason=reason,
        points=points,
    )


def total_of(seat: Seat) -> int:
    return ledger.total_of(volunteer_id=seat.volunteer.pk, campaign_id=seat.campaign.pk)
