"""Follow new answers and corrected gold in the background."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from citystories.accounts.models import Event
from citystories.jobs.queue import ensure_job
from citystories.jobs.registry import Progress, every, job
from crowd.campaigns import sql
from crowd.campaigns.models import Campaign, Participation, Purpose
from crowd.quality import flags
from crowd.quality.models import Level, Stage, Standing, Watch
from crowd.quality.pausing import recount
from crowd.quality.standing import review_people

ANSWERS_AT_ONCE = 2000
PEOPLE_AT_ONCE = 50
# How much has to be new about someone before they are assessed again.
IS_DUE = (
    Q(news__gte=40)
    | Q(news__gte=15, level=Level.GOOD)
    | Q(news__gte=3, level__in=(Level.UNKNOWN, Level.DOUBT))
)
RELABELLED = ("labelled", "unlabelled", "loaded known answers")


@job("quality.recount", _("Recounting a volunteer’s answers"), priority=12)
def recount_answers(*, participation_id: int) -> Iterator[Progress]:
    for participation in Participation.objects.filter(pk=participation_id):
        yield from recount(participation)


@job("quality.review", _("Checking volunteers’ standing"), priority=11)
def review_campaign(*, campaign_id: int) -> Iterator[Progress]:
    started = time.process_time()
    for campaign in Campaign.objects.filter(pk=campaign_id):
        watch = Watch.objects.get_or_create(campaign=campaign)[0]
        follow_corrections(campaign, watch)
        while follow_answers(campaign, watch):
            yield Progress()
        playing = Standing.objects.filter(participation__campaign=campaign, stage=Stage.PLAYING)
        due = list(playing.filter(IS_DUE).values_list("pk", flat=True))
        for start in range(0, len(due), PEOPLE_AT_ONCE):
            review_people(campaign, due[start : start + PEOPLE_AT_ONCE])
            yield Progress(start, len(due))
        # At most a thirtieth of one core.
        rest = timedelta(seconds=max(3, 30 * (time.process_time() - started)))
        Watch.objects.filter(pk=campaign_id).update(next_at=timezone.now() + rest)


def follow_answers(campaign: Campaign, watch: Watch) -> bool:
    """Note whom the next batch of answers says something about. False once there is none."""
    new = campaign.answers.filter(pk__gt=watch.answers_through).order_by("pk")
    batch = list(new.values_list("pk", "question", "participation", "purpose")[:ANSWERS_AT_ONCE])
    if not batch:
        return False
    news = Counter(who for _pk, _question, who, purpose in batch if purpose == Purpose.GOLD)
    people = defaultdict(list)
    for question, who in sql.rows_among(
        "SELECT question_id, participation_id FROM campaigns_answer"
        " WHERE question_id IN ({}) AND purpose = 'real' AND discount = ''",
        {question for _pk, question, _who, purpose in batch if purpose == Purpose.REAL},
    ):
        people[question].append(who)
    news.update(who for group in people.values() if len(group) > 1 for who in group)
    sql.run_in_batches(
        "UPDATE quality_standing SET news = news + %s WHERE participation_id = %s",
        [(count, who) for who, count in news.items()],
    )
    flags.inspect(campaign, {row[1] for row in batch if row[3] != Purpose.REAL})
    watch.answers_through = batch[-1][0]
    watch.save(update_fields=["answers_through"])
    return True


def relabellings(watch: Watch) -> QuerySet[Event]:
    return Event.objects.filter(pk__gt=watch.events_through, verb__in=RELABELLED)


def follow_corrections(campaign: Campaign, watch: Watch) -> None:
    """Wherever staff change a known answer, it is recorded as an event."""
    latest = Event.objects.order_by("-pk").values_list("pk", flat=True).first() or 0
    changed: set[int] = set()
    for event in relabellings(watch).filter(pk__lte=latest):
        if event.target == f"campaign:{campaign.pk}":
            tests = campaign.answers.exclude(purpose=Purpose.REAL)
            changed.update(tests.values_list("question", flat=True).distinct())
        elif event.detail.get("before") not in (None, event.detail.get("value")):
            changed.add(int(event.target.removeprefix("question:")))
    if changed:
        flags.repair(campaign, changed)
    Watch.objects.filter(pk=watch.pk).update(events_through=latest)


@every(2)
def notice_news() -> None:
    """Requests start no review: this notices their answers, and so debounces them."""
    for campaign in Campaign.objects.exclude(status=Campaign.Status.DRAFT).only("pk"):
        watch = Watch.objects.get_or_create(campaign=campaign)[0]
        if watch.next_at <= timezone.now() and (
            campaign.answers.filter(pk__gt=watch.answers_through).exists()
            or relabellings(watch).exists()
        ):
            ensure_job("quality.review", campaign_id=campaign.pk)
