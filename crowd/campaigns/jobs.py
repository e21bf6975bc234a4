from collections.abc import Iterator

from django.db.models import F, Max, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from citystories.jobs.queue import start_job
from citystories.jobs.registry import Progress, every, job
from crowd.campaigns.deleting import deletion_steps
from crowd.campaigns.known import finish_columns
from crowd.campaigns.leases import release_expired
from crowd.campaigns.lifecycle import finish_campaign
from crowd.campaigns.models import Campaign, Offer
from crowd.campaigns.questions import add_questions, assign_topics

every(10)(release_expired)


@job("campaigns.extend", _("Adding new items to campaigns"), priority=5)
def extend_campaigns(
    *, collection_id: int, routine: bool = False, campaign_id: int | None = None
) -> Iterator[Progress]:
    """Ask about what an import, an edit or a model has added, or clear one campaign's backlog."""
    campaigns = Campaign.objects.filter(collection_id=collection_id)
    if campaign_id is not None:
        for campaign in campaigns.filter(pk=campaign_id):
            yield from clear_backlog(campaign)
        return
    for campaign in campaigns.exclude(status=Campaign.Status.FINISHED):
        latest = campaign.questions.aggregate(pk=Max("pk"))
        yield from add_questions(campaign)
        # Embedding ends in a training, which an hour with no news does not need.
        if not routine or latest != campaign.questions.aggregate(pk=Max("pk")):
            start_job("results.embed", campaign_id=campaign.pk)


def clear_backlog(campaign: Campaign) -> Iterator[Progress]:
    """Questions first: labels and topics are stored on them."""
    if campaign.status != Campaign.Status.FINISHED:
        yield from add_questions(campaign)
        start_job("results.embed", campaign_id=campaign.pk)
    yield from finish_columns(campaign)
    campaign.refresh_from_db()
    if campaign.topic_column or campaign.topics:
        assign_topics(campaign)
        start_job("results.refit", campaign_id=campaign.pk)


@job("campaigns.delete", _("Deleting a campaign"), priority=5)
def delete_large_campaign(*, campaign_id: int) -> Iterator[Progress]:
    for campaign in Campaign.objects.filter(pk=campaign_id):
        yield from deletion_steps(campaign)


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
