"""A seat is one volunteer's locked place in a campaign, for the length of a transaction."""

from dataclasses import dataclass

from django.core.exceptions import PermissionDenied
from django.http import Http404
from django.utils import timezone

from citystories.accounts.models import User
from citystories.accounts.permissions import may
from crowd.campaigns import sql
from crowd.campaigns.models import Campaign, Link, Participation, audiences

_campaigns: dict[int, Campaign] = {}


def current_campaign(pk: int, stamp: str) -> Campaign:
    """This process's copy of a campaign, with its game ready to use. Never write through it."""
    campaign = _campaigns.get(pk)
    if campaign is None or campaign.stamp != stamp:
        campaign = _campaigns[pk] = Campaign.objects.get(pk=pk)
    return campaign


@dataclass
class Seat:
    campaign: Campaign
    volunteer: User
    id: int  # of the participation
    is_invited: bool
    is_qualified: bool
    answered: int
    last_topic: int
    cursor: float | None
    cursor_uses: int
    topic_skill: str | None  # JSON, parsed only where there are topics
    tastes: str | None

    @property
    def is_pooled(self) -> bool:
        """Anyone can be many guests, so those who have passed no quiz share one voice."""
        return self.volunteer.is_guest and not self.is_qualified

    @property
    def is_admitted(self) -> bool:
        return admits(self.campaign, self.volunteer, invited=self.is_invited)

    @property
    def may_see(self) -> str:
        """SQL on the item `i` and its question `q`, which takes `reader` as its parameter."""
        return f"{may_see(self.volunteer)} AND (q.author_id IS NULL OR q.author_id <> %s)"

    @property
    def reader(self) -> int | None:
        """Nobody is asked about their own words, and other people's unreviewed words reach
        neither guests nor the sheltered."""
        person = self.volunteer
        return person.pk if may(person, "keep_account") and not person.is_sheltered else None

    def save(self) -> None:
        sql.run(
            "UPDATE campaigns_participation"
            " SET answered = %s, last_topic = %s, cursor = %s, cursor_uses = %s WHERE id = %s",
            self.answered,
            self.last_topic,
            self.cursor,
            self.cursor_uses,
            self.id,
        )


def may_see(volunteer: User) -> str:
    """SQL: the item `i` is in circulation, and is not sensitive where that matters."""
    free = f"(i.embargo_until IS NULL OR i.embargo_until <= '{timezone.localdate()}')"
    return f"i.status = 'shown' AND {free}{' AND NOT i.is_sensitive' * volunteer.is_sheltered}"


def admits(campaign: Campaign, volunteer: User, *, invited: bool) -> bool:
    """`Campaign.objects.open_to` for one who has joined, with no query in the usual case."""
    if may(volunteer, "play") and (invited or campaign.audience in audiences(volunteer)):
        return True
    return Campaign.objects.curated_by(volunteer).filter(pk=campaign.pk).exists()


def join(*, campaign: Campaign, volunteer: User, link: Link | None = None) -> Participation:
    """Enter a campaign, by an invitation or as one of its audience."""
    invited = link is not None and link.invites
    if not invited and not Campaign.objects.open_to(volunteer).filter(pk=campaign.pk).exists():
        raise PermissionDenied
    participation, _created = Participation.objects.get_or_create(
        campaign=campaign, volunteer=volunteer, defaults={"link": link, "is_invited": invited}
    )
    if invited and not participation.is_invited:
        participation.link, participation.is_invited = link, True
        participation.save(update_fields=["link", "is_invited"])
    return participation


def take_seat(*, volunteer: User, campaign: Campaign | None = None, token: str = "") -> Seat:
    """Lock the volunteer's participation: in `campaign`, or the one that was offered `token`.

    The lock makes a double tap wait for the first, and then find its work done.
    """
    which = "campaign_id = %s"
    if campaign is None:
        which = "id = (SELECT participation_id FROM campaigns_offer WHERE token = %s)"
    found = sql.row(
        f"UPDATE campaigns_participation SET answered = answered WHERE {which}"
        " AND volunteer_id = %s RETURNING campaign_id,"
        " (SELECT c.stamp FROM campaigns_campaign c WHERE c.id = campaign_id), id, is_invited,"
        " is_qualified, answered, last_topic, cursor, cursor_uses, topic_skill, tastes",
        campaign.pk if campaign else token,
        volunteer.pk,
    )
    if found:
        return Seat(current_campaign(*found[:2]), volunteer, *found[2:])
    if campaign is None:
        raise Http404
    join(campaign=campaign, volunteer=volunteer)
    return take_seat(volunteer=volunteer, campaign=campaign)
