from collections.abc import Iterator

from django.db.models import F, Max, Q
from django.utils import timezone

from citystories.jobs.queue import start_job
from citystories.jobs.registry import Progress, every, job
from crowd.campaigns.leases import release_expired
from crowd.campaigns.lifecycle import finish_campaign
from crowd.campaigns.models import Campaign, Offer
from crowd.campaigns.questions import add_questions

every(10)(release_expired)


@job("campaigns.extend", priority=5)
def extend_campaigns(*, collection_id: int, routine: bool = False) -> Iterator[Progress]:
    """Ask about what an import, an edit or a model has added."""
    campaigns = Campaign.objects.filter(collection_id=collection_id)
    for campaign in campaigns.exclude(status=Campaign.Status.FINISHED):
        latest = campaign.questions.aggregate(pk=Max("pk"))
        yield from add_questions(campaign)
        # Embedding ends in a training, which an hour with no news does not need.
        if not routine or latest != campaign.questions.aggregate(pk=Max("pk")):
            start_job("results.embed", campaign_id=campaign.pk)


@every(10)
def finish_when_over() -> None:
    over = Q(deadline__lte=timezone.now()) | Q(spent__gte=F("budget"))
    for campaign in Campaign.objects.filter(over, status=Campaign.Status.RUNNING):
        out = Offer.objects.filter(participation__campaign=campaign, state=Offer.State.OPEN)
        if not campaign.is_running or not out.exists():
            finish_campaign(campaign=campaign, by=None)


@every(3600)
def ask_anew() -> None:
    """An embargo ends, and a suggestion appears, with nobody telling the campaigns."""
    running = Campaign.objects.filter(status=Campaign.Status.RUNNING)
    for collection_id in set(running.values_list("collection", flat=True)):
        start_job("campaigns.extend", collection_id=collection_id, routine=True)
