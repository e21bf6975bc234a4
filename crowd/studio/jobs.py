from collections.abc import Iterator

from citystories.jobs.queue import start_job
from citystories.jobs.registry import Progress, every, job
from crowd.campaigns.models import Campaign
from crowd.campaigns.questions import askable
from crowd.results.bulk import work_through
from crowd.studio.analyses import analyse


# Ahead of a refit, which would move the results between the click and their acceptance.
@job("studio.bulk", priority=11)
def work_through_batch(*, campaign_id: int, batch: int) -> Iterator[Progress]:
    for campaign in Campaign.objects.filter(pk=campaign_id):
        yield from work_through(campaign, batch)


@job("studio.analyse", priority=7)
def analyse_campaign(*, campaign_id: int, analysis: str) -> Iterator[Progress]:
    for campaign in Campaign.objects.filter(pk=campaign_id):
        analyse(campaign, analysis)
        yield Progress(1, 1)


@every(3600)
def ask_after_embargoes() -> None:
    """An embargo ends with nobody doing anything, so nothing else would add its question."""
    for campaign in Campaign.objects.filter(status=Campaign.Status.RUNNING):
        freed = askable(campaign).filter(embargo_until__isnull=False)
        if freed.exclude(questions__campaign=campaign).exists():
            start_job("campaigns.extend", collection_id=campaign.collection_id)
