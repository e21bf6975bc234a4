"""The one way that points are given and taken back. Call it inside the volunteer's transaction."""

from django.utils import timezone

from crowd.campaigns import sql


def award(
    *, volunteer_id: int, campaign_id: int, reason: str, points: int, answer_id: int | None = None
) -> int:
    """Write a line, and give the volunteer's new total in this campaign.

    The reason "answer" is given once for each answer, and "undone" cancels it.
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
    (total,) = sql.row(
        "INSERT INTO rewards_score (volunteer_id, campaign_id, points) VALUES (%s, %s, %s)"
        " ON CONFLICT (campaign_id, volunteer_id)"
        " DO UPDATE SET points = rewards_score.points + excluded.points RETURNING points",
        volunteer_id,
        campaign_id,
        points,
    )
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
