from collections.abc import Iterator

from django.utils.translation import gettext_lazy as _

from citystories.jobs.registry import Progress, job
from crowd.campaigns.models import Campaign
from crowd.results.bulk import work_through
from crowd.studio.analyses import analyse


# Ahead of a refit, which would move the results between the click and their acceptance.
@job("studio.bulk", _("Reviewing many results at once"), priority=11)
def work_through_batch(*, campaign_id: int, batch: int) -> Iterator[Progress]:
    for campaign in Campaign.objects.filter(pk=campaign_id):
        yield from work_through(campaign, batch)


@job("studio.analyse", _("Analysing a campaign"), priority=7)
def analyse_campaign(*, campaign_id: int, analysis: str) -> Iterator[Progress]:
    for campaign in Campaign.objects.filter(pk=campaign_id):
        analyse(campaign, analysis)
        yield Progress(1, 1)
