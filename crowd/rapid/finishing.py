"""Turn a round into answers, once. A picture that was not seen stays in hand for the next."""

import time
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from crowd.campaigns import answers, leases
from crowd.campaigns.leases import Held
from crowd.campaigns.models import Offer, Participation, Purpose
from crowd.campaigns.seats import take_seat
from crowd.games.protocol import Value
from crowd.games.rapid.game import Rapid, is_yes
from crowd.play import turns
from crowd.play.feedback import feedback_on
from crowd.play.hands import fill_hand
from crowd.play.photos import withdraw_if_missing
from crowd.quality.gold import right_answer
from crowd.quality.rounds import result_with
from crowd.quality.standing import after_gold
from crowd.quality.status import Status
from crowd.rapid.cascade import follow_soon
from crowd.rapid.models import FRAME_MS, Round
from crowd.rapid.watching import watch
from mlcore.rapid.looks import GRID

# A glance takes about this share of a considered answer's time, and earns that share of its points.
GLANCE = 0.2
UNANSWERED = (Offer.State.OPEN, Offer.State.EXPIRED)


def finish(
    *,
    played: Round,
    shown: Sequence[Mapping[str, Any]],
    until: float,
    taps: Sequence[float] = (),
    picked: Collection[str] = (),
    broken: Collection[str] = (),
) -> dict[str, Any]:
    """A stream reports its `taps`, and a grid what was `picked`. Gives the outcome."""
    volunteer, campaign = played.participation.volunteer, played.participation.campaign
    with transaction.atomic():
        status = turns.admitted(take_seat(volunteer=volunteer, campaign=campaign))
        played = get_object_or_404(Round, pk=played.pk)  # Again, now that it is their turn.
        if played.outcome is not None:
            return dict(played.outcome)
        check_report(played, shown, until=until, taps=taps, picked=picked, broken=broken)
        rows = Offer.objects.filter(token__in=played.offers, state__in=UNANSWERED)
        offers = {
            offer: leases.offer_by_token(offer) for offer in rows.values_list("token", flat=True)
        }
        least = status.seat.campaign.min_seconds
        if played.pace == GRID:
            values = {frame["token"]: {"mark": int(frame["token"] in picked)} for frame in shown}
            seconds = until / 1000 / max(len(shown), 1)
            needed = least * max(1, GLANCE * len(shown))
        else:
            values = read_stream(played, status, shown=shown, taps=taps, until=until)
            seconds = FRAME_MS[played.pace] / 1000
            needed = seconds * len(values) * bool(least)
        # The page's clock cannot have run for longer than the server's.
        is_hasty = min(until / 1000, time.time() - played.dealt_at) < needed
        for name in offers.keys() & {*broken}:
            answers.store_skip(status.seat, offers[name])
            withdraw_if_missing(offers[name].question_id)
        # In the order of the questions, so that two rounds never wait for each other's rows.
        seen = sorted(
            ((offers[name], values[name]) for name in offers.keys() & values.keys()),
            key=lambda pair: pair[0].question_id,
        )
        outcome = store(status, seen, seconds=seconds, is_hasty=is_hasty)
        outcome["stage"] = fill_hand(status, 0).stage
        ended = next(filter(None, (result_with(status.seat, o) for o in offers.values())), None)
        played.outcome = outcome | {"result": ended and ended._asdict()}
        played.save()
        follow_soon(status.seat.campaign)
        return dict(played.outcome)


def check_report(
    played: Round,
    shown: Sequence[Mapping[str, Any]],
    *,
    until: float,
    taps: Sequence[float],
    picked: Collection[str],
    broken: Collection[str],
) -> None:
    tokens = [frame["token"] for frame in shown]
    named = [*tokens, *broken]
    if len({*named}) < len(named) or not {*named} <= {*played.offers} or {*picked} - {*tokens}:
        raise ValidationError(_("Name only this round’s pictures, and pick only those shown."))
    if played.pace == GRID:
        if taps:
            raise ValidationError(_("A grid takes `picked`, and no taps."))
    elif picked or not all({"at", "ms"} <= frame.keys() for frame in shown):
        raise ValidationError(_("A stream takes `taps`, and `at` and `ms` for each picture."))
    elif any(at > until for at in taps):
        raise ValidationError(_("A tap cannot come after the end."))


def read_stream(played: Round, status: Status, **report: Any) -> dict[str, Value]:
    """It also moves their timing on to this round."""
    game = status.seat.campaign.game
    assert isinstance(game, Rapid)
    usual = {"yes": game.share_of(played.category)}
    beliefs = {
        token: known["mark"] if known else (belief or usual)["yes"]
        for token, known, belief in Offer.objects.filter(token__in=played.offers).values_list(
            "token", "question__known", "question__belief"
        )
    }
    earlier = Round.objects.filter(participation_id=status.seat.id, timing__isnull=False)
    values, played.timing = watch(
        pace=played.pace,
        beliefs=dict.fromkeys(played.offers, usual["yes"]) | beliefs,
        reliability=Participation.objects.get(pk=status.seat.id).reliability,
        timing=earlier.values_list("timing", flat=True).first(),
        **report,
    )
    earlier.update(timing=None)
    return values


def store(
    status: Status, seen: Sequence[tuple[Held, Value]], *, seconds: float, is_hasty: bool
) -> dict[str, Any]:
    seat, game = status.seat, status.seat.campaign.game
    points, caught, feedback = 0, [], []
    for offer, value in seen:
        known = None if offer.purpose == Purpose.REAL else right_answer(game, offer.question_id)
        discount = answers.FAST if is_hasty else turns.discount_for(status, offer)
        stored = answers.store_answer(
            seat, offer, value, seconds=seconds, min_seconds=0, discount=discount
        )
        earned = turns.points_for(status, stored, known)
        if earned and not offer.is_in_round:
            earned = max(1, round(GLANCE * earned))
        turns.pay(seat, stored.id, offer.purpose if offer.is_in_round else "answer", earned)
        points += earned
        if known and is_yes(known.value):
            caught.append(is_yes(value))
        if known and offer.is_in_round:
            feedback.append({"token": offer.token, **feedback_on(game, offer, value, known)})
    if not is_hasty and any(offer.purpose == Purpose.GOLD for offer, _value in seen):
        after_gold(status, was_right=False)
    return {
        "seen": len(seen),
        "counted": not is_hasty,
        "known": len(caught),
        "caught": sum(caught),
        "feedback": feedback,
        "points": points,
        "total": turns.total_of(seat),
    }
