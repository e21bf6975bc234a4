"""Leaderboards. They read the ledger's running sums, so the number of answers does not matter.

A private board, such as a class's, is two lines:

    board = people_board(viewer=request.user, users=pupils, campaign=campaign)
    {% include "rewards/board.html" %}      with css/rewards.css; the API has BoardSerializer
"""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from django.db.models import Q, QuerySet, Sum

from citystories.accounts.models import User, record
from citystories.accounts.permissions import Visitor
from crowd.campaigns.models import Campaign
from crowd.rewards.calendar import today, week_of
from crowd.rewards.honours import title_for
from crowd.rewards.models import Membership, Score, Tally, Team

Period = Literal["week", "all"]
TOP = 10
NEIGHBOURS = 2  # on either side


@dataclass(frozen=True)
class Row:
    rank: int  # equal points share one
    points: int
    is_mine: bool
    name: str
    title: str = ""
    is_simulated: bool = False
    team_id: int | None = None
    members: int | None = None


@dataclass(frozen=True)
class Board:
    top: list[Row] = field(default_factory=list)
    around: list[Row] = field(default_factory=list)  # the viewer's neighbours below the top
    count: int = 0
    is_calm: bool = False


def people_board(
    *,
    viewer: Visitor,
    users: QuerySet[User] | None = None,
    campaign: Campaign | None = None,
    period: Period = "all",
    top: int = TOP,
) -> Board:
    """The public board, or one of just these `users`, who may then be sheltered.

    The caller checks that the viewer may see `campaign` and `users`.
    """
    sums, column = sums_of(campaign, period)
    among = Q(volunteer__is_sheltered=False) if users is None else Q(volunteer__in=users)
    listed = sums.filter(among, volunteer__is_ranked=True, **{f"{column}__gt": 0})
    order = listed.order_by(f"-{column}", "volunteer_id").values_list("volunteer_id", column)
    return board_of(viewer, order, viewer.pk, describe_people, top)


def team_board(
    *, viewer: Visitor, campaign: Campaign | None = None, period: Period = "all", top: int = TOP
) -> Board:
    """A team has the points of those who are in it now."""
    sums, column = sums_of(campaign, period)
    team = "volunteer__membership__team"
    order = (
        sums.filter(volunteer__is_sheltered=False, **{f"{team}__isnull": False})
        .values_list(team)
        .annotate(together=Sum(column))
        .filter(together__gt=0)
        .order_by("-together", f"{team}_id")
    )
    mine = Membership.objects.filter(pk=viewer.pk or 0).values_list("team", flat=True).first()
    return board_of(viewer, order, mine, describe_teams, top)


def sums_of(campaign: Campaign | None, period: Period) -> tuple[QuerySet[Any], str]:
    """The rows that hold these points, and the column."""
    sums: QuerySet[Any] = (
        Score.objects.filter(campaign=campaign) if campaign else Tally.objects.all()
    )
    sums = sums.filter(volunteer__is_active=True)
    if period == "week":
        return sums.filter(week=week_of(today())), "week_points"
    return sums, "points"


def board_of(
    viewer: Visitor,
    order: QuerySet[Any, Any],
    mine: int | None,
    describe: Callable[[Sequence[int]], dict[int, dict[str, Any]]],
    top: int,
) -> Board:
    """`order` has (id, points), the best first. Only the rows that are shown get described."""
    if getattr(viewer, "is_calm", False):
        return Board(is_calm=True)
    ranking = list(order)
    place = next((index for index, (pk, _points) in enumerate(ranking) if pk == mine), 0)
    near = ranking[max(top, place - NEIGHBOURS) : place + NEIGHBOURS + 1] if place >= top else []
    described = describe([pk for pk, _points in ranking[:top] + near])

    def rows(part: list[tuple[int, int]]) -> list[Row]:
        return [
            Row(
                rank=bisect_left(ranking, -points, key=lambda line: -line[1]) + 1,
                points=points,
                is_mine=pk == mine,
                **described[pk],
            )
            for pk, points in part
            if pk in described  # unless it was deleted a moment ago
        ]

    return Board(rows(ranking[:top]), rows(near), len(ranking))


def describe_people(pks: Sequence[int]) -> dict[int, dict[str, Any]]:
    people = User.objects.filter(pk__in=pks)
    return {
        pk: {"name": name, "is_simulated": is_simulated, "title": str(title_for(points or 0).name)}
        for pk, name, is_simulated, points in people.values_list(
            "pk", "username", "is_simulated", "tally__points"
        )
    }


def describe_teams(pks: Sequence[int]) -> dict[int, dict[str, Any]]:
    teams = Team.objects.filter(pk__in=pks).with_members().values_list("pk", "name", "members")
    return {pk: {"name": name, "team_id": pk, "members": members} for pk, name, members in teams}


def set_ranked(*, volunteer: User, is_ranked: bool) -> None:
    """Whether they are named on leaderboards and thanks pages. Their points stay either way."""
    volunteer.is_ranked = is_ranked
    volunteer.save(update_fields=["is_ranked"])
    record(volunteer, "changed", volunteer, is_ranked=is_ranked)
