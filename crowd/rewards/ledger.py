"""The one way that points are given and taken back. Call it inside the volunteer's transaction."""

from django.utils import timezone

from crowd.campaigns import sql
from crowd.rewards.calendar import today, week_of

ANSWERED = frozenset({"answer", "undone", "quiz", "practice"})
# Only these feed the streak and the daily goal: a bonus may arrive while its owner is asleep.
PLAYED = ANSWERED | {"card"}

_ADD = (
    "points = t.points + excluded.points, answers = t.answers + excluded.answers,"
    " week = excluded.week, week_points = excluded.points"
    " + CASE WHEN t.week = excluded.week THEN t.week_points ELSE 0 END"
)
_SCORE = (
    "INSERT INTO rewards_score AS t (volunteer_id, points, answers, week, week_points, campaign_id)"
    " VALUES (%s, %s, %s, %s, %s, %s)"
    f" ON CONFLICT (campaign_id, volunteer_id) DO UPDATE SET {_ADD} RETURNING points"
)
# A line that cannot begin a day of play comes with a streak of 0.
_NEW_DAY = "excluded.streak = 1 AND excluded.day > t.day"
_STREAK = (
    f"CASE WHEN NOT ({_NEW_DAY}) THEN t.streak"
    " WHEN excluded.day = t.day + 1 THEN t.streak + 1 ELSE 1 END"
)
_TALLY = (
    "INSERT INTO rewards_tally AS t (volunteer_id, points, answers, week, week_points, confirmed,"
    " day, day_points, streak, best_streak) VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s)"
    f" ON CONFLICT (volunteer_id) DO UPDATE SET {_ADD},"
    " confirmed = t.confirmed + excluded.confirmed,"
    f" day = CASE WHEN {_NEW_DAY} THEN excluded.day ELSE t.day END,"
    f" day_points = CASE WHEN {_NEW_DAY} THEN excluded.day_points"
    "  WHEN excluded.day = t.day THEN t.day_points + excluded.day_points ELSE t.day_points END,"
    f" streak = {_STREAK},"
    f" best_streak = CASE WHEN {_STREAK} > t.best_streak THEN {_STREAK} ELSE t.best_streak END"
    " RETURNING points"
)


def award(
    *,
    volunteer_id: int,
    campaign_id: int | None = None,
    reason: str,
    points: int,
    answer_id: int | None = None,
) -> int:
    """Write a line, and give the volunteer's new total: in this campaign, or without one in all.

    The reason "answer" is given once for each answer, and "undone" cancels it. "bonus" says that
    other people confirmed an answer.
    """
    sql.run(
        "INSERT INTO rewards_entry (volunteer_id, campaign_id, answer_id, reason, points, at)"
        " VALUES (%s, %s, %s, %s, %s, %s)",
        volunteer_id,
        campaign_id,
        answer_id,
        reason,
        points,
        sql.moment(timezone.now()),
    )
    day, sign = today(), (points > 0) - (points < 0)
    answers = sign if reason in ANSWERED else 0
    sums = volunteer_id, points, answers, week_of(day), points
    streak = int(reason in PLAYED and points > 0)
    played = (day, points) if streak or reason == "undone" else (0, 0)
    confirmed = sign if reason == "bonus" else 0
    (total,) = sql.row(_TALLY, *sums, confirmed, *played, streak, streak)
    if campaign_id is not None:
        (total,) = sql.row(_SCORE, *sums, campaign_id)
    return int(total)


def earned_by(answer_id: int) -> int:
    found = sql.row("SELECT SUM(points) FROM rewards_entry WHERE answer_id = %s", answer_id)
    return int(found[0] or 0)


def total_of(*, volunteer_id: int, campaign_id: int) -> int:
    found = sql.row(
        "SELECT points FROM rewards_score WHERE campaign_id = %s AND volunteer_id = %s",
        campaign_id,
        volunteer_id,
    )
    return int(found[0]) if found else 0
