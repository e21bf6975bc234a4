"""A volunteer's moves: ask for a question, answer, skip, undo. Each is one short transaction.

Every move may be repeated: a double tap or a retry finds its work done and gets the same reply.
"""

from dataclasses import dataclass
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.translation import gettext as _

from citystories.accounts.models import User
from crowd.campaigns import answers, leases, sql
from crowd.campaigns.leases import Held
from crowd.campaigns.models import Campaign, Offer, Purpose
from crowd.campaigns.questions import context_of
from crowd.campaigns.seats import Seat, take_seat
from crowd.play import points as scoring
from crowd.play.cards import Card
from crowd.play.feedback import feedback_on
from crowd.play.hands import fill_hand
from crowd.play.photos import withdraw_if_missing
from crowd.quality import flags, rounds
from crowd.quality.gold import Known, right_answer
from crowd.quality.models import Stage
from crowd.quality.pausing import PAUSED
from crowd.quality.standing import after_gold
from crowd.quality.status import Status, status_of
from crowd.rewards import ledger


@dataclass
class Outcome:
    hand: list[Card]  # the next offer, and perhaps the one after
    stage: str
    round: dict[str, Any] | None
    total: int
    points: int = 0
    counted: bool = True
    feedback: dict[str, Any] | None = None
    result: rounds.Result | None = None


def deal(*, campaign: Campaign, volunteer: User, hand: int = 1) -> Outcome:
    """`hand` is 2 for a page, which loads the next photo while this one is looked at."""
    with sql.atomic():
        status = admitted(take_seat(volunteer=volunteer, campaign=campaign))
        return Outcome(*fill_hand(status, hand, arriving=True), total_of(status.seat))


def practise(*, campaign: Campaign, volunteer: User, hand: int = 1) -> Outcome:
    """Begin the round that brings a paused volunteer back."""
    with sql.atomic():
        status = admitted(take_seat(volunteer=volunteer, campaign=campaign))
        rounds.begin_practice(status)
        return Outcome(*fill_hand(status, hand), total_of(status.seat))


def answer(
    *,
    token: str,
    volunteer: User,
    value: Any,
    ambiguous: bool = False,
    certain: bool = False,
    reason: str = "",
    seconds: float | None = None,
    hand: int = 1,
) -> Outcome:
    if certain and not reason.strip():
        raise ValidationError(_("Say how you know, so that an archivist can check it."))
    with sql.atomic():
        status = admitted(take_seat(volunteer=volunteer, token=token))
        seat, offer, game = status.seat, leases.offer_by_token(token), status.seat.campaign.game
        known = None if offer.purpose == Purpose.REAL else right_answer(game, offer.question_id)
        if offer.state == Offer.State.ANSWERED and (stored := answers.live_answer(seat, offer)):
            points, total = ledger.earned_by(stored.id), total_of(seat)
        else:
            value = game.clean(value, revision=offer.revision, unsure=ambiguous)
            game.require_fit(value, lambda: context_of(offer.question_id))
            stored = answers.store_answer(
                seat,
                offer,
                value,
                ambiguous=ambiguous,
                certain=certain,
                reason=reason,
                seconds=seconds,
                discount=discount_for(status, offer),
            )
            points = points_for(status, stored, known)
            total = pay(seat, stored.id, offer.purpose if offer.is_in_round else "answer", points)
            if known and offer.purpose == Purpose.GOLD and not stored.discount:
                after_gold(status, was_right=game.agrees(stored.value, known.value))
        feedback = feedback_on(seat.campaign.worded, offer, stored.value, known) if known else None
        return Outcome(
            *fill_hand(status, hand),
            total,
            points,
            counted=stored.discount not in (answers.FAST, PAUSED),
            feedback=feedback,
            result=rounds.result_with(seat, offer),
        )


def discount_for(status: Status, offer: Held) -> str:
    if offer.is_in_round:
        return rounds.ON_TRIAL
    return PAUSED if status.stage == Stage.PAUSED else ""


def points_for(status: Status, stored: answers.Stored, known: Known | None) -> int:
    game = status.seat.campaign.game
    if stored.discount in (answers.FAST, PAUSED):
        return 0
    if known:
        return scoring.for_known(status, game.reward(stored.value, known.value))
    return scoring.for_real(status, says_nothing=not stored.value)


def skip(*, token: str, volunteer: User, broken: bool = False, hand: int = 1) -> Outcome:
    """`broken` reports that the photo did not load."""
    with sql.atomic():
        status = admitted(take_seat(volunteer=volunteer, token=token))
        seat, offer = status.seat, leases.offer_by_token(token)
        if offer.state in (Offer.State.OPEN, Offer.State.EXPIRED):
            answers.store_skip(seat, offer)
            if broken:
                withdraw_if_missing(offer.question_id)
        dealt = fill_hand(status, hand)
        return Outcome(*dealt, total_of(seat), result=rounds.result_with(seat, offer))


def undo(*, token: str, volunteer: User, hand: int = 1) -> Outcome:
    """Take back the latest answer or skip. Its question is the next one again."""
    with sql.atomic():
        status = admitted(take_seat(volunteer=volunteer, token=token))
        seat, offer, points = status.seat, leases.offer_by_token(token), 0
        if offer.state in (Offer.State.ANSWERED, Offer.State.SKIPPED):
            if offer.is_in_round or was_told(offer):
                raise ValidationError(_("That one has been marked, so it can’t be taken back."))
            is_playing = seat.campaign.is_running and status.stage == Stage.PLAYING
            if not is_playing or not answers.is_latest(seat, offer):
                raise ValidationError(_("Only your latest answer can be taken back."))
            if undone := answers.take_back(seat, offer):
                points = -ledger.earned_by(undone.id)
                pay(seat, undone.id, "undone", points)
        return Outcome(*fill_hand(status, hand), total_of(seat), points)


def dispute(*, token: str, volunteer: User, hand: int = 1) -> Outcome:
    """Disagree with the feedback on an offer."""
    with sql.atomic():
        status = admitted(take_seat(volunteer=volunteer, token=token))
        seat, offer = status.seat, leases.offer_by_token(token)
        if not was_told(offer):
            raise ValidationError(_("You can disagree once you have been told an answer."))
        flags.dispute(
            campaign=seat.campaign, participation_id=seat.id, question_id=offer.question_id
        )
        return Outcome(*fill_hand(status, hand), total_of(seat))


def was_told(offer: Held) -> bool:
    return offer.purpose != Purpose.REAL and offer.state == Offer.State.ANSWERED


def admitted(seat: Seat) -> Status:
    if not seat.is_admitted:
        raise PermissionDenied(_("This campaign is not open to you."))
    if seat.campaign.lacks_topic(seat.volunteer):
        raise PermissionDenied(
            _("Qualify for “%s” with the play-cards first.") % seat.campaign.required_topic
        )
    return status_of(seat)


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
