"""Pay bonuses for confirmed answers, and keep the front page's counts."""

from collections.abc import Iterator

from django.db.models import F
from django.utils.translation import gettext_lazy as _

from citystories.jobs.queue import start_job
from citystories.jobs.registry import Progress, every, job
from crowd.campaigns import summaries
from crowd.campaigns.models import Answer
from crowd.play.points import pay_bonuses
from crowd.quality.models import Watch

ANSWERS_AT_ONCE = 200


@job("play.bonuses", _("Giving bonus points"), priority=7)
def reward_confirmations(*, campaign_id: int) -> Iterator[Progress]:
    """It follows the review of standing, so that nobody is paid who is about to be doubted."""
    for watch in Watch.objects.filter(pk=campaign_id).select_related("campaign"):
        reviewed = Answer.objects.filter(campaign=campaign_id, pk__lte=watch.answers_through)
        answers = reviewed.order_by("pk").values_list("pk", "question")
        while batch := list(answers.filter(pk__gt=watch.paid_through)[:ANSWERS_AT_ONCE]):
            pay_bonuses(watch.campaign, {question for _pk, question in batch})
            watch.paid_through = batch[-1][0]
            watch.save(update_fields=["paid_through"])
            yield Progress()


@every(5)
def notice_reviews() -> None:
    unpaid = Watch.objects.filter(paid_through__lt=F("answers_through"))
    for campaign_id in unpaid.values_list("pk", flat=True):
        start_job("play.bonuses", campaign_id=campaign_id)


@job("play.summaries", _("Counting campaigns’ progress"), priority=6)
def summarise_campaigns() -> Iterator[Progress]:
    for campaign_id, mark in list(summaries.outdated()):
        summaries.summarise(campaign_id=campaign_id, mark=mark)
        yield Progress()


@every(10)
def notice_progress() -> None:
    if any(summaries.outdated()):
        start_job("play.summaries")
