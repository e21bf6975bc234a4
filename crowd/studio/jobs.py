from collections.abc import Iterator

from django.utils.translation import gettext_lazy as _

from citystories.jobs.registry import Progress, job
from crowd.campaigns.models import Campaign
from crowd.results.bulk import work_through
from crowd.studio.analyses import analyse
from crowd.studio.columns import count_column


# Ahead of a refit, which would move the results between the click and their acceptance.
@job("studio.bulk", _("Reviewing many results at once"), priority=11)
def work_through_batch(*, campaign_id: int, batch: int) -> Iterator[Progress]:
    for campaign in Campaign.objects.filter(pk=campaign_id):
        yield from work_through(campaign, batch)


@job("studio.column", _("Counting a column’s values"), priority=11)
def count_values(*, campaign_id: int, position: int) -> Iterator[Progress]:
    for campaign in Campaign.objects.filter(pk=campaign_id):
        count_column(campaign, campaign.collection.columns[position])
        yield Progress(1, 1)


@job("studio.analyse", _("Analysing a campaign"), priority=7)
def analyse_campaign(*, campaign_id: int, analysis: str) -> Iterator[Progress]:
    for campaign in Campaign.objects.filter(pk=campaign_id):
        analyse(campaign, analysis)
        yield Progress(1, 1)
