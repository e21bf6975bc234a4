"""Learn from all answers who is reliable, and bring every question's belief up to date."""

import time
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from typing import Any

import numpy as np
from django.db import transaction
from django.utils import timezone

from citystories.jobs.queue import start_job
from crowd.campaigns import sql
from crowd.campaigns.beliefs import CLOSED, OPEN, STORE, conclude, stored, with_ruling
from crowd.campaigns.models import Campaign, Offer, Question
from crowd.games.protocol import Refit, Verdict
from crowd.results.evidence import Snapshot, read_evidence
from crowd.results.models import Report
from mlcore.crowd import tastes

# A belief or priority that moved less is not written again; least of all one without answers.
TOLERANCE = 0.01
TOLERANCE_UNANSWERED = 0.1
MAX_CHECKS = 2000


def rest_after(started: float, *, at_least: float) -> Any:
    """When to run again, so that such work takes at most a twentieth of one core."""
    seconds = max(at_least, 20 * (time.process_time() - started))
    return timezone.now() + timedelta(seconds=seconds)


def refit(campaign: Campaign) -> None:
    started = time.process_time()
    snapshot = read_evidence(campaign)
    if not snapshot.questions:
        return
    fitted = with_rulings(
        campaign, snapshot, campaign.game.refit(snapshot.evidence, rule=campaign.rule)
    )
    with transaction.atomic():
        now = Campaign.objects.select_for_update(no_key=True).filter(pk=campaign.pk).first()
        if now is None or now.stamp != campaign.stamp:
            start_job("results.refit", campaign_id=campaign.pk)  # Staff changed it meanwhile.
            return
        was_verified = campaign.game.verified
        now.change(estimate=fitted.estimate)
    sql.run_in_batches(
        "UPDATE campaigns_participation SET reliability = %s, skill = %s, topic_skill = %s,"
        " tastes = %s WHERE id = %s"
        " AND (SELECT c.revision FROM campaigns_campaign c WHERE c.id = campaign_id) = %s",
        ((*columns, campaign.revision) for columns in volunteer_rows(campaign, snapshot, fitted)),
    )
    everything = was_verified != now.game.verified
    sql.run_in_batches(
        f"{STORE} AND version = %s", moved_questions(campaign, snapshot, fitted, everything)
    )
    still_open = [index for index, row in enumerate(snapshot.questions) if row.state not in CLOSED]
    Report.objects.update_or_create(
        campaign=campaign,
        defaults={
            "fitted_through": snapshot.last_answer,
            "next_fit_at": rest_after(started, at_least=3),
            "answers_to_come": float(fitted.answers_to_come[still_open].sum()),
            "checks": checks(snapshot, fitted),
        },
    )


def with_rulings(campaign: Campaign, snapshot: Snapshot, fitted: Refit) -> Refit:
    rulings = {i: row.ruling for i, row in enumerate(snapshot.questions) if row.ruling}

    def verdict(index: int) -> Verdict:
        ruling = sql.loads(rulings.get(index))
        return with_ruling(campaign.game, fitted.verdict(index), snapshot.tallies[index], ruling)

    to_come = fitted.answers_to_come.copy()
    to_come[[index for index in rulings if not snapshot.tallies[index].answers]] = 0
    return replace(fitted, verdict=verdict, answers_to_come=to_come)


def volunteer_rows(
    campaign: Campaign, snapshot: Snapshot, fitted: Refit
) -> Iterator[tuple[Any, ...]]:
    liking = learn_tastes(campaign, snapshot.participations) if campaign.topics else None
    for number, pk in enumerate(snapshot.participations):
        by_topic = [
            None if table is None else sql.dumps(table[number].round(3).tolist())
            for table in (fitted.topic_skill, liking)
        ]
        yield sql.dumps(fitted.reliability(number)), float(fitted.skill[number]), *by_topic, pk


def learn_tastes(campaign: Campaign, participations: list[int]) -> np.ndarray | None:
    numbers = {pk: number for number, pk in enumerate(participations)}
    ended = Offer.objects.filter(
        participation__campaign=campaign,
        state__in=(Offer.State.ANSWERED, Offer.State.SKIPPED),
        question__topic__range=(0, len(campaign.topics) - 1),
    ).values_list("participation_id", "question__topic", "state")
    table = np.array(
        [(numbers[pk], topic, state == "answered") for pk, topic, state in ended if pk in numbers]
    )
    if not len(table):
        return None
    return tastes(table[:, 0], table[:, 1], table[:, 2] > 0, len(numbers), len(campaign.topics))


def moved_questions(
    campaign: Campaign, snapshot: Snapshot, fitted: Refit, everything: bool
) -> Iterator[tuple[Any, ...]]:
    for index, row in enumerate(snapshot.questions):
        if row.state in CLOSED:
            continue
        verdict, tally = fitted.verdict(index), snapshot.tallies[index]
        position = conclude(
            campaign, row.id, verdict, tally, skips=row.skips, min_answers=row.min_answers
        )
        informed = bool(tally.answers) or row.prior is not None or row.ruling is not None
        has_result = bool(tally.answers or row.answer_count) or {row.state, position.state} != {
            OPEN
        }
        tolerance = TOLERANCE if has_result else TOLERANCE_UNANSWERED
        if (
            (everything and has_result)
            or (position.state, position.wanted) != (row.state, row.wanted)
            or (tally.answers, tally.guests) != (row.answer_count, row.guest_count)
            or informed != (row.belief is not None)
            or (position.wanted and abs(position.priority - row.priority) > TOLERANCE_UNANSWERED)
            or (
                informed
                and campaign.game.distance(sql.loads(row.belief), verdict.belief) > tolerance
            )
        ):
            columns = stored(verdict, tally, position, informed=informed, stale=has_result)
            yield *columns, row.id, row.version


def checks(snapshot: Snapshot, fitted: Refit) -> list[dict[str, Any]]:
    known = [index for index, row in enumerate(snapshot.questions) if row.known]
    known.sort(key=lambda index: snapshot.questions[index].known_source != Question.Known.AUDIT)
    found = []
    for index in known[:MAX_CHECKS]:
        audit, answered = bool(snapshot.evidence.audit[index]), snapshot.tallies[index].answers > 0
        found.append(
            {
                "question": snapshot.questions[index].id,
                "audit": audit,
                "known": snapshot.evidence.known[index],
                "model": fitted.model_alone(index),
                "crowd": fitted.crowd_alone(index) if answered else None,
                "joint": fitted.verdict(index).belief if answered or audit else None,
            }
        )
    return found
