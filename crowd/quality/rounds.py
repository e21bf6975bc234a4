"""The entry quiz and practice: a round of questions with feedback, graded as a whole."""

import hashlib
import random
from datetime import timedelta
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from crowd.campaigns import leases, sql
from crowd.campaigns.leases import Held
from crowd.campaigns.models import Answer, Campaign, Offer, Purpose
from crowd.campaigns.seats import Seat
from crowd.games.protocol import Value
from crowd.quality.gold import fresh_gold, right_answer, settled_stand_ins
from crowd.quality.models import Round, Rules, Stage, Standing
from crowd.quality.pausing import start_again
from crowd.quality.status import (
    DEFAULTS,
    Status,
    is_exempt,
    lock_standing,
    rules_of,
    set_qualified,
)
from mlcore.standing import balanced_draw

# With fewer questions than this, luck would decide.
SHORTEST = 5
FEWEST_KINDS = 3
# Skips that cost nothing. Without a limit, one could skip to the easy questions.
FREE_SKIPS = 2
# Where answers take knowledge, every skip is free and brings another question, up to this many.
KNOWLEDGE_SPARES = 20
WAIT = timedelta(days=1)
# The mark on a quiz's answers until it is passed: who never enters is no part of the crowd.
ON_TRIAL = "trial"


class Result(NamedTuple):
    purpose: str
    score: int
    pass_mark: int
    passed: bool


def subject_of(campaign: Campaign) -> str:
    asked = "\0".join([campaign.game_name, *sorted(campaign.game.shape)])
    return hashlib.sha256(asked.encode()).hexdigest()[:32]


def of_today(seat: Seat, purpose: str) -> QuerySet[Round]:
    since = timezone.now() - WAIT
    return Round.objects.filter(participation_id=seat.id, purpose=purpose, ended_at__gt=since)


def admit(status: Status, *, arriving: bool) -> None:
    """Let in a volunteer who holds no offer, or begin the quiz that is due to them.

    Someone who came in when there was no quiz takes it on `arriving` another time.
    """
    seat = status.seat
    is_entering = status.stage == Stage.ENTERING
    is_owed = arriving and status.stage == Stage.PLAYING and not seat.is_qualified
    if status.round_id or not (is_entering or is_owed):
        return
    rules = rules_of(seat.campaign)
    if is_exempt(seat.volunteer) or has_passed_elsewhere(seat, rules):
        return qualify(status)
    failures = of_today(seat, Purpose.QUIZ).count() if rules.quiz_length else 0
    if failures > rules.retries:
        return
    is_retry = Round.objects.filter(participation_id=seat.id).exists()
    if not is_entering and is_retry:
        return  # They were let in for want of questions, and other people vouch for them.
    if plan := draw(seat, rules.quiz_length, stand_ins=is_retry):
        if leases.has_work(seat):
            begin(status, Purpose.QUIZ, plan, rules.quiz_length, stage=Stage.ENTERING)
    elif is_entering and not failures:
        status.change(stage=Stage.PLAYING)


def has_passed_elsewhere(seat: Seat, rules: Rules) -> bool:
    passes = Round.objects.filter(
        participation__volunteer=seat.volunteer,
        subject=subject_of(seat.campaign),
        is_passed=True,
        score__gte=rules.pass_mark / 100,
    )
    return passes.exclude(participation__standing__stage=Stage.PAUSED).exists()


def qualify(status: Status) -> None:
    set_qualified(status.seat.id)
    status.seat.is_qualified = True
    status.change(stage=Stage.PLAYING)


def begin_practice(status: Status) -> None:
    """The way back from a pause. If there is nothing to practise on, a day's rest is."""
    if status.stage != Stage.PAUSED or status.round_id:
        return
    seat, standing = status.seat, lock_standing(status.seat.id)
    if standing.is_excluded:
        raise ValidationError(_("The archive’s staff have paused you here. Please ask them."))
    if not seat.campaign.is_running:
        raise ValidationError(_("This campaign is not running."))
    rules, tries = rules_of(seat.campaign), of_today(seat, Purpose.PRACTICE).count()
    length = rules.quiz_length or DEFAULTS.quiz_length
    if tries > rules.retries:
        raise ValidationError(_("That’s enough practice for today. Come back tomorrow!"))
    if plan := draw(seat, length, stand_ins=True):
        begin(status, Purpose.PRACTICE, plan, length, stage=Stage.PAUSED)
    elif not tries and standing.paused_at and standing.paused_at < timezone.now() - WAIT:
        start_again(standing)
        status.reload()
    else:
        raise ValidationError(
            _("There is nothing new to practise on today. Come back tomorrow for a fresh start.")
        )


def draw(seat: Seat, length: int, *, stand_ins: bool) -> list[int]:
    """A balanced round in random order, then its spares. Empty if it cannot be a fair one."""
    if not length:
        return []
    found = fresh_gold(seat, places=4, each=max(40, 2 * length))
    # Earlier rounds took the most varied gold. What they left may all have the same answer.
    kinds = {sql.dumps(known.value) for known in found}
    if stand_ins and (len(found) < length or len(kinds) < FEWEST_KINDS):
        found += settled_stand_ins(seat, 4 * length)
    if len(found) < min(length, SHORTEST):
        return []
    traits = seat.campaign.game.traits([known.value for known in found])
    spares = KNOWLEDGE_SPARES if seat.campaign.game.takes_knowledge else FREE_SKIPS
    picked = [found[row].id for row in balanced_draw(traits, length + spares)]
    return random.sample(picked[:length], len(picked[:length])) + picked[length:]


def begin(status: Status, purpose: str, plan: list[int], length: int, *, stage: str) -> None:
    begun = Round.objects.create(
        participation_id=status.seat.id,
        purpose=purpose,
        subject=subject_of(status.seat.campaign),
        plan=plan,
        length=min(length, len(plan)),
    )
    status.change(stage=stage, round_id=begun.pk)


class Sheet:
    """A round, and what has become of its questions."""

    def __init__(self, seat: Seat, round_id: int) -> None:
        self.seat = seat
        self.purpose, self.planned, plan = sql.row(
            "SELECT purpose, length, plan FROM quality_round WHERE id = %s", round_id
        )
        plan = sql.loads(plan)
        found = sql.rows(
            f"SELECT q.id, o.state, {seat.may_see} FROM campaigns_question q"
            " JOIN archive_item i ON i.id = q.item_id LEFT JOIN campaigns_offer o"
            " ON o.question_id = q.id AND o.participation_id = %s"
            f" WHERE q.id IN ({sql.marks(plan)})",
            seat.reader,
            seat.id,
            *plan,
        )
        states = {pk: state for pk, state, _shown in found}
        free = {pk for pk, state, shown in found if shown and state in (None, Offer.State.EXPIRED)}
        self.to_come = [pk for pk in plan if pk in free]
        self.answered, self.open, self.skipped = (
            list(states.values()).count(state)
            for state in (Offer.State.ANSWERED, Offer.State.OPEN, Offer.State.SKIPPED)
        )

    @property
    def length(self) -> int:
        """It is shorter than planned when the spares have run out."""
        return min(self.planned, self.answered + self.open + len(self.to_come))

    def offer_next(self) -> Held | None:
        if self.answered + self.open >= self.length:
            return None
        self.open += 1
        return leases.make_offer(self.seat, self.to_come.pop(0), self.purpose)


def answers_in(taken: Round) -> QuerySet[Answer]:
    return Answer.objects.filter(
        participation_id=taken.participation_id, question__in=taken.plan, purpose=taken.purpose
    )


def score_of(campaign: Campaign, taken: Round) -> float | None:
    """None if staff have taken away all that it asked, or the volunteer knew too few to tell."""
    graded: list[tuple[Value, Value]] = [
        (value, known.value)
        for question, value in answers_in(taken).values_list("question", "value")
        if (known := right_answer(campaign.game, question))
    ]
    skipped = Offer.objects.filter(
        participation_id=taken.participation_id, question__in=taken.plan, state="skipped"
    ).count()
    if campaign.game.takes_knowledge:
        if skipped and len(graded) < min(SHORTEST, taken.length):
            return None
        skipped = 0
    if not graded:
        return 0.0 if skipped else None
    grade = campaign.game.grade(*zip(*graded, strict=True))
    return round(grade * len(graded) / (len(graded) + max(0, skipped - FREE_SKIPS)), 2)


def grade(campaign: Campaign, standing: Standing, taken: Round) -> None:
    """Grade a round, or grade it again, on a locked standing. A pass opens the campaign."""
    taken.score = score_of(campaign, taken)
    if taken.score is None:
        taken.delete()
        return
    taken.is_passed = taken.score >= rules_of(campaign).pass_mark / 100
    taken.ended_at = taken.ended_at or timezone.now()
    taken.save()
    if not taken.is_passed:
        return
    answers_in(taken).filter(discount=ON_TRIAL).update(discount="")
    if taken.purpose == Purpose.QUIZ:
        set_qualified(standing.pk)
        Standing.objects.filter(pk=standing.pk, stage=Stage.ENTERING).update(
            stage=Stage.PLAYING, round=None
        )
    elif standing.stage == Stage.PAUSED and not standing.is_excluded:
        start_again(standing)


def end_if_over(status: Status) -> None:
    seat = status.seat
    if status.round_id and (sheet := Sheet(seat, status.round_id)).answered >= sheet.length:
        taken = Round.objects.get(pk=status.round_id)
        status.change(round_id=None)
        grade(seat.campaign, lock_standing(seat.id), taken)
        seat.is_qualified |= taken.is_passed and taken.purpose == Purpose.QUIZ
        status.reload()


def result_with(seat: Seat, offer: Held) -> Result | None:
    """The result of the round that this offer was part of, once it is over."""
    if not offer.is_in_round:
        return None
    for is_over, plan, purpose, score, is_passed in sql.rows(
        "SELECT ended_at IS NOT NULL, plan, purpose, score, is_passed FROM quality_round"
        " WHERE participation_id = %s ORDER BY id DESC LIMIT 2",
        seat.id,
    ):
        # A spare of the last round may have been drawn again for the one that is going on.
        is_part = offer.question_id in sql.loads(plan)
        if is_over and is_part:
            mark = rules_of(seat.campaign).pass_mark
            return Result(purpose, round(100 * (score or 0)), mark, bool(is_passed))
        if is_over or is_part:
            break
    return None


def must_wait(seat: Seat) -> bool:
    """For one who has no quiz to take: whether it is because they failed, or all work is done."""
    return of_today(seat, Purpose.QUIZ).exists() and leases.has_work(seat)
