"""Pay the bonus for answers that other people have since confirmed."""

from collections.abc import Iterator

from django.db.models import F

from citystories.jobs.queue import start_job
from citystories.jobs.registry import Progress, every, job
from crowd.campaigns.models import Answer
from crowd.play.points import pay_bonuses
from crowd.quality.models import Watch

ANSWERS_AT_ONCE = 200


@job("play.bonuses", priority=7)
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
