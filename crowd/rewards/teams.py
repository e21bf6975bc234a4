"""Teams: anyone may join one, and belongs to one at a time."""

import unicodedata

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from citystories.accounts.models import User, record
from citystories.accounts.permissions import Visitor, may
from crowd.rewards.boards import Board, people_board
from crowd.rewards.models import Membership, Team

MEMBERS_SHOWN = 50


def team_of(volunteer: Visitor) -> Team | None:
    return Team.objects.filter(memberships__volunteer=volunteer.pk or 0).first()


def members_of(team: Team) -> QuerySet[User]:
    return User.objects.filter(membership__team=team, is_active=True, is_sheltered=False)


def board_within(team: Team, *, viewer: Visitor) -> Board:
    return people_board(viewer=viewer, users=members_of(team), top=MEMBERS_SHOWN)


def find_teams(words: str = "") -> QuerySet[Team]:
    """The largest first, each with its number of `members`."""
    found = Team.objects.filter(key__contains=tidy(words).casefold())
    return found.with_members().order_by("-members", "key")


def tidy(name: str) -> str:
    words = unicodedata.normalize("NFC", name).split()
    return " ".join(filter(None, ("".join(filter(str.isprintable, word)) for word in words)))


def create_team(*, name: str, founder: User) -> Team:
    if not may(founder, "keep_account"):
        raise ValidationError(_("Create an account to start a team."))
    team = Team(name=tidy(name), key=tidy(name).casefold())
    team.clean_fields(exclude=["key"])
    try:
        with transaction.atomic():
            team.save()
            record(founder, "created", team, name=team.name)
            join_team(team=team, volunteer=founder)
    except IntegrityError:
        raise ValidationError(_("There is a team of that name already. You can join it.")) from None
    return team


def join_team(*, team: Team, volunteer: User) -> None:
    """They leave their former team, and bring their points along."""
    if volunteer.is_sheltered:
        raise ValidationError(_("Teams are public, so they are not open to classes and kiosks."))
    with transaction.atomic():
        if team_of(volunteer) != team:
            leave_team(volunteer=volunteer)
            Membership.objects.update_or_create(volunteer=volunteer, defaults={"team": team})
            record(volunteer, "joined", team)


def leave_team(*, volunteer: User) -> None:
    """The last to leave frees the name."""
    with transaction.atomic():
        if team := team_of(volunteer):
            Membership.objects.filter(volunteer=volunteer).delete()
            record(volunteer, "left", team)
            if not members_of(team).exists():
                team.delete()


def remove_team(*, team: Team, by: User) -> None:
    """For staff, when a name offends. The members keep their points."""
    with transaction.atomic():
        record(by, "deleted", team, name=team.name)
        team.delete()
