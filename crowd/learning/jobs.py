from collections.abc import Iterator

from django.utils.translation import gettext_lazy as _

from citystories.jobs.registry import Progress, job
from crowd.campaigns.models import Campaign
from crowd.learning.comparing import Comparing
from crowd.learning.doubts import validate


# Ahead of hours of embedding, which takes the known answers first; behind training.
@job("learning.compare", _("Comparing models"), lane="model", priority=1)
def compare_models(*, campaign_id: int) -> Iterator[Progress]:
    for campaign in Campaign.objects.filter(pk=campaign_id):
        yield from Comparing(campaign).steps()


@job("learning.validate", _("Looking for doubtful labels"), priority=3)
def validate_labels(*, campaign_id: int) -> Iterator[Progress]:
    for campaign in Campaign.objects.filter(pk=campaign_id):
        validate(campaign)
        yield Progress(1, 1)
