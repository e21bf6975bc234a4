"""Titles, badges, the streak and the daily goal. All follow from the ledger, so none is stored."""

from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from citystories.accounts.models import User
from crowd.rewards.calendar import today
from crowd.rewards.models import Tally

# In points, not answers, so that haste does not reach it.
DAILY_GOAL = 100


class Title(NamedTuple):
    points: int
    name: StrOrPromise


TITLES = (
    Title(0, _("Newcomer")),
    Title(150, _("Apprentice")),
    Title(500, _("Explorer")),
    Title(1500, _("Chronicler")),
    Title(5000, _("Storyteller")),
    Title(15_000, _("Historian")),
    Title(50_000, _("Keeper of Memory")),
)


class Badge(NamedTuple):
    measure: str
    needed: int
    symbol: str  # in templates/rewards/symbols.html
    name: StrOrPromise
    description: StrOrPromise
    reached: int = 0

    @property
    def is_earned(self) -> bool:
        return self.reached >= self.needed


BADGES = (
    Badge("answers", 5, "sun", _("First light"), _("Earn points for 5 answers")),
    Badge("answers", 100, "eye", _("Keen eye"), _("Earn points for 100 answers")),
    Badge("answers", 1000, "album", _("A full album"), _("Earn points for 1,000 answers")),
    Badge("confirmed", 10, "tick", _("In good company"), _("Have 10 answers confirmed")),
    Badge("confirmed", 250, "scales", _("Sure hand"), _("Have 250 answers confirmed")),
    Badge("streak", 3, "flame", _("Kindled"), _("Play 3 days in a row")),
    Badge("streak", 7, "calendar", _("Regular"), _("Play 7 days in a row")),
    Badge("streak", 30, "moon", _("Full moon"), _("Play 30 days in a row")),
    Badge("topics", 1, "cards", _("Time traveller"), _("Qualify for a topic at play-cards")),
    Badge("topics", 4, "book", _("Well read"), _("Qualify for 4 topics")),
    Badge("campaigns", 3, "compass", _("Wanderer"), _("Earn points in 3 campaigns")),
    Badge("uploads", 1, "frame", _("Donor"), _("Give the archive a picture")),
)


def title_for(points: int) -> Title:
    return next((title for title in reversed(TITLES) if points >= title.points), TITLES[0])


@dataclass(frozen=True)
class Honours:
    points: int
    answers: int
    confirmed: int
    has_played_today: bool
    today: int  # points
    streak: int
    best_streak: int
    badges: list[Badge]
    goal: int = DAILY_GOAL

    @property
    def title(self) -> Title:
        return title_for(self.points)

    @property
    def titles_ahead(self) -> list[Title]:
        return [title for title in TITLES[1:] if title.points > self.points]

    @property
    def next_title(self) -> Title | None:
        return next(iter(self.titles_ahead), None)


def honours_of(volunteer: User) -> Honours:
    tally = Tally.objects.filter(volunteer=volunteer).first() or Tally(answers=0)
    days_away = today() - tally.day
    reached = {
        "answers": tally.answers,
        "confirmed": tally.confirmed,
        "streak": tally.best_streak,
        "topics": len(volunteer.qualified_topics),
        "campaigns": volunteer.scores.filter(points__gt=0).count(),
        "uploads": volunteer.paid_uploads.count(),
    }
    return Honours(
        points=tally.points,
        answers=max(0, tally.answers),
        confirmed=max(0, tally.confirmed),
        has_played_today=days_away == 0,
        today=max(0, tally.day_points) if days_away == 0 else 0,
        streak=tally.streak if days_away <= 1 else 0,  # Yesterday's lives until midnight.
        best_streak=tally.best_streak,
        badges=[badge._replace(reached=max(0, reached[badge.measure])) for badge in BADGES],
    )
