"""Bring two players to one photo.

Nobody waits: a round begins at once, and turns live when a second player joins it.
"""

import time
from typing import cast

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from citystories.accounts.models import User
from crowd.campaigns import leases, sql
from crowd.campaigns.leases import Held
from crowd.campaigns.models import Campaign, Offer, Purpose
from crowd.campaigns.routing import GUESTS_PER_QUESTION
from crowd.campaigns.seats import Seat, may_see, take_seat
from crowd.games.tags import Tags
from crowd.pairs.locking import lock_players
from crowd.pairs.models import Player
from crowd.play import turns
from crowd.quality.gold import IS_GOLD, unseen

# Seconds since their last move within which someone is taken to be there.
STRANGER_THERE, FRIEND_THERE = 25, 180
HOSTS_TRIED = 5


def sit_down(*, campaign: Campaign, volunteer: User) -> tuple[Seat, Player]:
    """Inside a transaction."""
    if not isinstance(campaign.game, Tags):
        raise ValidationError(_("This campaign is not played in pairs."))
    seat = turns.admitted(take_seat(volunteer=volunteer, campaign=campaign)).seat
    lock_players(seat.id)
    player = Player.where("participation_id = %s", seat.id)
    return seat, player or Player.objects.create(participation_id=seat.id, campaign=campaign)


def inviter(code: str) -> QuerySet[Player]:
    return Player.objects.filter(token=code, participation__volunteer__is_active=True)


def befriend(*, campaign: Campaign, volunteer: User, code: str) -> Player:
    """Follow an invitation. From then on, the two are given the same photos."""
    with transaction.atomic():
        _seat, player = sit_down(campaign=campaign, volunteer=volunteer)
        friend = (
            inviter(code)
            .select_for_update(no_key=True, of=["self"])
            .filter(campaign=campaign)
            .first()
        )
        if friend is None:
            raise ValidationError(_("This invitation no longer works. Ask for a new one."))
        if friend == player:
            raise ValidationError(_("This is your own invitation. Send it to a friend."))
        Player.objects.filter(friend__in=[player, friend]).update(friend=None)
        player.friend, friend.friend = friend, player
        player.seen_at = friend.seen_at = time.time()
        player.is_awaited, friend.is_awaited = friend.is_playing, True
        player.announce()
        friend.announce()
        return player


def friend_at_hand(player: Player) -> Player | None:
    if player.friend_id is None:
        return None
    there = Player.objects.filter(pk=player.friend_id, seen_at__gt=time.time() - FRIEND_THERE)
    return there.select_related("participation__volunteer").first()


def hosts(seat: Seat, friend: Player | None) -> QuerySet[Player]:
    """Those whose round can be joined. Friends keep to each other while both are there."""
    now, seconds = time.time(), seat.campaign.settings["seconds"]
    unlocked = Player.objects.select_for_update(no_key=True, skip_locked=True, of=["self"])
    alone = unlocked.select_related("offer").filter(
        campaign=seat.campaign,
        is_playing=True,
        partner=None,
        offer__state=Offer.State.OPEN,
        offer__purpose__in=(Purpose.REAL, Purpose.GOLD),
    )
    if friend:
        return alone.filter(Q(ends_at=None) | Q(ends_at__gt=now), pk=friend.pk)
    strangers = alone.filter(
        Q(ends_at=None) | Q(ends_at__gt=now + seconds / 3), seen_at__gt=now - STRANGER_THERE
    )
    free = strangers.filter(
        Q(friend=None) | Q(friend__seen_at__lte=now - FRIEND_THERE) | Q(friend=seat.id)
    )
    return free.order_by("-began_at")[:HOSTS_TRIED]


def find_partner(seat: Seat, held: Held, friend: Player | None) -> tuple[Held, Player | None]:
    """Exchange the offer that the engine dealt for a partner's photo, where that can be."""
    if held.is_in_round:
        return held, None
    # Gold is dealt at a rate that follows their standing, so no stranger takes them off it.
    may_change = held.purpose == Purpose.REAL or friend is not None
    # A partner may come beyond what the question wants, unless staff have fixed the number.
    spare = 0 if seat.campaign.fixed_answers else seat.campaign.max_answers if friend else 1
    for host in hosts(seat, friend):
        theirs = cast(Offer, host.offer)
        if theirs.question_id == held.question_id:
            return held, host
        if may_change and (new := exchange(seat, held, theirs.question_id, theirs.purpose, spare)):
            return new, host
    if friend and held.purpose == Purpose.REAL and (both := new_to_both(seat, held, friend)):
        held = exchange(seat, held, both, Purpose.REAL, 0) or held
    return held, None


def new_to_both(seat: Seat, held: Held, friend: Player) -> int | None:
    """The question to begin with instead, if their friend could not join this one."""
    found = sql.row(
        "SELECT q.id FROM campaigns_question q JOIN archive_item i ON i.id = q.item_id"
        " WHERE q.campaign_id = %s AND q.leased < q.wanted AND (%s OR q.guest_count < %s)"
        f" AND {seat.may_see} AND {may_see(friend.participation.volunteer)} AND NOT EXISTS ("
        "  SELECT 1 FROM campaigns_offer o WHERE o.participation_id IN (%s, %s)"
        "  AND o.question_id = q.id AND o.state <> 'expired' AND o.id <> %s)"
        " ORDER BY q.priority DESC LIMIT 1",
        seat.campaign.pk,
        not seat.is_pooled,
        GUESTS_PER_QUESTION,
        seat.reader,
        seat.id,
        friend.pk,
        held.id,
    )
    return found[0] if found and found[0] != held.question_id else None


def exchange(seat: Seat, held: Held, question_id: int, purpose: str, spare: int) -> Held | None:
    is_real = purpose == Purpose.REAL
    if not unseen(
        seat, f"q.id = %s AND {'q.known IS NULL' if is_real else IS_GOLD}", 1, question_id
    ):
        return None
    if is_real and not leases.take(question_id, spare=spare):
        return None
    leases.release(seat, held)
    leases.spend(seat.campaign, int(is_real))
    return leases.make_offer(seat, question_id, purpose)
