"""What a volunteer is given next: a round's question, hidden gold or a real one."""

from typing import Any, NamedTuple

from crowd.campaigns import leases
from crowd.campaigns.leases import Held
from crowd.play.cards import Card, cards
from crowd.quality import rounds
from crowd.quality.gold import perhaps_gold
from crowd.quality.models import Stage
from crowd.quality.status import Status

# Where a volunteer is: as well as these, a round's purpose.
PLAYING, WAITING, PAUSED = "playing", "waiting", "paused"


class Hand(NamedTuple):
    cards: list[Card]
    stage: str
    round: dict[str, Any] | None = None


def fill_hand(status: Status, size: int, *, arriving: bool = False) -> Hand:
    seat = status.seat
    held = still_held(status)
    if seat.campaign.is_running and not held:
        rounds.end_if_over(status)
        rounds.admit(status, arriving=arriving)
    sheet = rounds.Sheet(seat, status.round_id) if status.round_id else None
    kept = len(held)
    while seat.campaign.is_running and len(held) < size and (new := offer_next(status, sheet)):
        held.append(new)
    seat.save()
    hand = cards(seat.campaign, [offer.token for offer in held[:size]])
    if refused := {offer.token for offer in leases.pay_for(seat, held[kept:])}:
        hand = [card for card in hand if card["token"] not in refused]
    if sheet:
        return Hand(hand, sheet.purpose, {"answered": sheet.answered, "length": sheet.length})
    if status.stage == Stage.ENTERING and rounds.must_wait(seat):
        return Hand(hand, WAITING)
    return Hand(hand, PAUSED if status.stage == Stage.PAUSED else PLAYING)


def still_held(status: Status) -> list[Held]:
    """Their open offers, less those that no longer suit the campaign or their standing."""
    campaign, held = status.seat.campaign, []
    for offer in leases.in_hand(status.seat):
        suits = bool(status.round_id) if offer.is_in_round else status.stage == Stage.PLAYING
        if suits and campaign.is_running and offer.revision == campaign.revision:
            held.append(offer)
        else:
            leases.release(status.seat, offer)
    return held


def offer_next(status: Status, sheet: rounds.Sheet | None) -> Held | None:
    if sheet:
        return sheet.offer_next()
    if status.stage != Stage.PLAYING:
        return None
    return perhaps_gold(status) or leases.lease_on_credit(status.seat)
