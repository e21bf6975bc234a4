"""The cascade follows each round, and now and then what staff have decided."""

from collections.abc import Iterator

from django.utils.translation import gettext_lazy as _

from citystories.jobs.registry import Progress, every, job
from crowd.campaigns.models import Campaign
from crowd.games.rapid import Rapid
from crowd.rapid.cascade import follow_soon, rule_out


@job("rapid.cascade", _("Following up what rapid rounds found"), priority=8)
def follow_findings(*, campaign_id: int) -> Iterator[Progress]:
    for campaign in Campaign.objects.filter(pk=campaign_id):
        yield from rule_out(campaign)


@every(120)
def notice_reviews() -> None:
    for campaign in Campaign.objects.filter(game_name=Rapid.name, status=Campaign.Status.RUNNING):
        follow_soon(campaign)
