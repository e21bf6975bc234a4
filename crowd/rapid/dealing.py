"""Lease a round's pictures, with known ones among them."""

import random
import time
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from citystories.accounts.models import User
from crowd.campaigns import leases
from crowd.campaigns.leases import Held
from crowd.campaigns.models import Campaign, Purpose, Question
from crowd.campaigns.seats import take_seat
from crowd.play.hands import PLAYING, fill_hand, still_held
from crowd.play.turns import admitted, total_of
from crowd.quality.gold import IS_GOLD, gold_rate, unseen
from crowd.quality.status import Status
from crowd.rapid.models import Round
from mlcore.rapid.looks import FAST, GRID, STEADY
from mlcore.standing import balanced_draw

PICTURES = {GRID: 12, STEADY: 48, FAST: 48}
# Each can be shown to a volunteer only once, so a round does not use up many.
MOST_KNOWN = 6
KNOWN_SAMPLE = 100


class Dealt(NamedTuple):
    round: Round | None  # None when nothing is left for them
    stage: str
    total: int


def may_flash(volunteer: User) -> bool:
    """At a kiosk or in a class other people see the screen too, and have not been asked."""
    return not volunteer.is_sheltered


def deal(
    *, campaign: Campaign, volunteer: User, pace: str = STEADY, accepts_flashing: bool = False
) -> Dealt:
    """The round that they hold, or a new one. A quiz or practice is always a grid."""
    if pace == FAST and not may_flash(volunteer):
        raise ValidationError(_("The fast pace is not offered at a kiosk or in a class."))
    if pace == FAST and not accepts_flashing:
        raise ValidationError(
            _("Ten pictures a second can cause seizures. Accept that warning, or go slower.")
        )
    with transaction.atomic():
        status = admitted(take_seat(volunteer=volunteer, campaign=campaign))
        seat, stage = status.seat, fill_hand(status, 0, arriving=True).stage
        if stage != PLAYING:
            pace = GRID
            fill_hand(status, PICTURES[GRID])
        # Offers stay in hand until they are answered. Dealing afresh would bring the same real
        # pictures among other known ones, and so tell them apart.
        held = still_held(status)
        unfinished = Round.objects.filter(participation_id=seat.id, outcome__isnull=True)
        current = unfinished.filter(pace=pace).first()
        if current and set(current.offers) <= {offer.token for offer in held}:
            return Dealt(current, stage, total_of(seat))
        unfinished.delete()
        may_lease = stage == PLAYING and seat.campaign.is_running
        if may_lease and not held and (first := leases.lease_next(seat)):
            held = [first]
        if not held:
            return Dealt(None, stage, total_of(seat))
        asked = dict(
            Question.objects.filter(pk__in=[o.question_id for o in held]).values_list(
                "pk", "context"
            )
        )
        category = str(asked[held[0].question_id])
        held = [offer for offer in held if asked[offer.question_id] == category]
        if may_lease:
            held += more_about(category, status, PICTURES[pace] - len(held))
        seat.save()
        random.shuffle(held)
        made = Round.objects.create(
            participation_id=seat.id,
            category=category,
            pace=pace,
            offers=[offer.token for offer in held[: PICTURES[pace]]],
            dealt_at=time.time(),
        )
        return Dealt(made, stage, total_of(seat))


def more_about(category: str, status: Status, room: int) -> list[Held]:
    """The engine's order is the cascade's, so the round ends where the next category begins."""
    seat, real = status.seat, list[Held]()
    about = Question.objects.filter(context=category)
    tosses = sum(random.random() < gold_rate(status) for _place in range(room))
    gold = known_about(category, status, min(tosses, MOST_KNOWN))
    while len(real) + len(gold) < room and (offer := leases.lease_next(seat)):
        if not about.filter(pk=offer.question_id).exists():
            leases.release(seat, offer)
            break
        real.append(offer)
    return real + [leases.make_offer(seat, pk, Purpose.GOLD) for pk in gold[: len(real) + 1]]


def known_about(category: str, status: Status, count: int) -> list[int]:
    """As many that show it as do not, as far as there are any."""
    if not count:
        return []
    which, seat = f"{IS_GOLD} AND q.subject = %s", status.seat
    found = unseen(seat, which, KNOWN_SAMPLE, category[-80:], order="random()")
    traits = seat.campaign.game.traits([known.value for known in found])
    return [found[row].id for row in balanced_draw(traits, count)]
