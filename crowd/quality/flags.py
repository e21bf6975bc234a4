"""Gold that may be wrong: notice it, let staff decide, and repair what it did to volunteers."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from citystories.accounts.models import User, record
from citystories.jobs.queue import start_job
from crowd.campaigns.known import clear_known, set_known
from crowd.campaigns.models import Answer, Campaign, Purpose, Question
from crowd.games.protocol import Value
from crowd.quality import rounds
from crowd.quality.models import Dispute, Flag, Level, Round, Stage, Standing
from crowd.quality.pausing import move
from crowd.quality.standing import assess_people, review_people
from crowd.quality.status import lock_standing

# So many good volunteers, and such a share of them, have to make the same "mistake".
FAILURES, FAILING_SHARE = 5, 0.6
OBJECTIONS, OBJECTING_SHARE = 2, 0.1
LATEST = 100

IN_GOOD_STANDING = Q(participation__standing__stage=Stage.PLAYING) & ~Q(
    participation__standing__level=Level.DOUBT
)


class Opinion(NamedTuple):
    """What volunteers in good standing make of one gold question."""

    answers: int
    failures: int  # who differ from it on the same trait
    objections: int  # who disputed it, or found it ambiguous
    shares: dict[str, float]


def opinion_on(campaign: Campaign, question: Question) -> Opinion:
    game = campaign.game
    tests = Answer.objects.filter(IN_GOOD_STANDING, question=question, discount="", influence="")
    found = list(
        tests.order_by("-pk").values_list("participation", "value", "is_ambiguous")[:LATEST]
    )
    values = [value for _who, value, _ambiguous in found]
    differing = np.abs(game.traits(values) - game.traits([question.known])) > 0.5
    disputes = question.disputes.filter(IN_GOOD_STANDING).values_list("participation", flat=True)
    objectors = {*disputes, *(who for who, _value, ambiguous in found if ambiguous)}
    failures = int(differing.sum(axis=0).max())
    if game.reach < 1:  # Nobody names all that staff did, or only that.
        failures = sum(not game.closeness(value, question.known) for value in values)
    return Opinion(len(found), failures, len(objectors), game.shares(game.tally(values)))


def inspect(campaign: Campaign, questions: Collection[int]) -> None:
    """Flag those of these that good volunteers keep failing or dispute."""
    for question in campaign.questions.filter(pk__in=questions, known__isnull=False):
        opinion = opinion_on(campaign, question)
        is_failed = opinion.failures >= max(FAILURES, FAILING_SHARE * opinion.answers)
        if is_failed or opinion.objections >= max(OBJECTIONS, OBJECTING_SHARE * opinion.answers):
            flag, _new = Flag.objects.get_or_create(
                question=question, defaults={"known": question.known}
            )
            if is_failed and not flag.is_failed:
                Flag.objects.filter(pk=flag.pk).update(is_failed=True)


def dispute(*, campaign: Campaign, participation_id: int, question_id: int) -> None:
    """It changes no grade by itself: staff decide."""
    Dispute.objects.get_or_create(question_id=question_id, participation_id=participation_id)
    inspect(campaign, [question_id])


def flagged(campaign: Campaign) -> QuerySet[Question]:
    return campaign.questions.filter(known__isnull=False, flag__is_confirmed=False).order_by("pk")


def confirm_gold(*, question: Question, by: User, explanation: str | None = None) -> None:
    """Staff stand by the known answer. It is used again, and flagged no more."""
    with transaction.atomic():
        Flag.objects.update_or_create(
            question=question, defaults={"known": question.known, "is_confirmed": True}
        )
        if explanation is not None:
            Question.objects.filter(pk=question.pk).update(explanation=explanation)
        record(by, "confirmed gold", question)


def correct_gold(
    *, question: Question, value: Value | None, by: User, explanation: str | None = None
) -> None:
    """Give gold another answer; or, with None, let it be asked like any other question."""
    if question.known is None:
        raise ValidationError(_("This item has no known answer."))
    if value == question.known:
        return confirm_gold(question=question, by=by, explanation=explanation)
    with transaction.atomic():
        if value is None:
            clear_known(question=question, by=by)
        else:
            source = question.known_source
            if source in (Question.Known.CATALOGUE, Question.Known.GAME):
                source = Question.Known.STAFF
            set_known(question=question, value=value, by=by, source=source, explanation=explanation)
        drop_lapsed(question.campaign)
        start_job("quality.review", campaign_id=question.campaign_id)


def drop_lapsed(campaign: Campaign) -> None:
    for flag in Flag.objects.filter(question__campaign=campaign).select_related("question"):
        if flag.known != flag.question.known:
            Dispute.objects.filter(question=flag.question).delete()
            flag.delete()


def repair(campaign: Campaign, questions: Collection[int]) -> None:
    """These known answers have changed: grade again everyone who was graded by them."""
    drop_lapsed(campaign)
    graded = Answer.objects.filter(campaign=campaign, question__in=questions)
    standings = Standing.objects.filter(pk__in=graded.values("participation"), is_excluded=False)
    for standing in standings.exclude(stage=Stage.PLAYING):
        failed = Round.objects.filter(
            participation=standing.pk, is_passed=False, ended_at__isnull=False
        )
        if standing.stage == Stage.PAUSED:
            failed = failed.filter(purpose=Purpose.PRACTICE, ended_at__gt=standing.paused_at)
        for taken in failed:
            if not set(questions).isdisjoint(taken.plan):
                with transaction.atomic():
                    rounds.grade(campaign, lock_standing(standing.pk), taken)
    paused = list(standings.filter(stage=Stage.PAUSED).values_list("pk", flat=True))
    for person, found in assess_people(campaign, paused).items():
        with transaction.atomic():
            standing = lock_standing(person)
            if found.level != "failing" and standing.stage == Stage.PAUSED:
                move(standing, None, "cleared by corrected gold", Stage.PLAYING)
    playing = standings.filter(stage=Stage.PLAYING)
    doubted = list(playing.filter(level=Level.DOUBT).values_list("pk", flat=True))
    review_people(campaign, doubted)
