"""A volunteer's standing and their campaign's rules, as the answer loop reads them."""

from dataclasses import dataclass
from typing import Any

from django.db import transaction

from citystories.accounts.models import User, record
from citystories.accounts.permissions import may
from crowd.campaigns import sql
from crowd.campaigns.models import Campaign, Participation
from crowd.campaigns.seats import Seat
from crowd.quality.models import Rules, Standing

DEFAULTS = Rules()


@dataclass
class Status:
    seat: Seat
    stage: str
    round_id: int | None
    level: str
    informedness: float
    gold_seen: int | None
    gold_share: int
    pass_mark: int

    def change(self, **fields: Any) -> None:
        Standing.objects.filter(pk=self.seat.id).update(**fields)
        vars(self).update({name: fields[name] for name in fields.keys() & vars(self).keys()})

    def reload(self) -> None:
        vars(self).update(vars(status_of(self.seat)))


def status_of(seat: Seat) -> Status:
    found = sql.row(
        "SELECT stage, round_id, level, informedness, gold_seen,"
        " COALESCE(gold_share, %s), COALESCE(pass_mark, %s) FROM quality_standing"
        " LEFT JOIN quality_rules ON campaign_id = %s WHERE participation_id = %s",
        DEFAULTS.gold_share,
        DEFAULTS.pass_mark,
        seat.campaign.pk,
        seat.id,
    )
    if found:
        return Status(seat, *found)
    Standing.objects.create(participation_id=seat.id)
    return status_of(seat)


def lock_standing(participation_id: int) -> Standing:
    """For work outside the volunteer's own request: it takes its turn with theirs."""
    sql.run(
        "UPDATE campaigns_participation SET answered = answered WHERE id = %s", participation_id
    )
    standings = Standing.objects.select_related("participation__volunteer")
    return standings.get_or_create(participation_id=participation_id)[0]


def is_exempt(volunteer: User) -> bool:
    """Staff and trusted volunteers take no quiz, and are never paused automatically."""
    return volunteer.is_trusted or may(volunteer, "curate")


def set_qualified(participation_id: int) -> None:
    Participation.objects.filter(pk=participation_id).update(is_qualified=True)


def rules_of(campaign: Campaign) -> Rules:
    return Rules.objects.filter(pk=campaign.pk).first() or Rules(campaign_id=campaign.pk)


def set_rules(*, campaign: Campaign, by: User | None, **figures: int) -> Rules:
    rules = rules_of(campaign)
    for name, figure in figures.items():
        setattr(rules, name, figure)
    rules.full_clean()
    with transaction.atomic():
        rules.save()
        record(by, "changed the checks", campaign, **figures)
    return rules
