from collections.abc import Iterator

from django.utils.translation import gettext_lazy as _

from citystories.harvest.models import Harvest
from citystories.harvest.rounds import round_steps
from citystories.jobs.registry import Progress, job


@job("harvest.run", _("Harvesting another catalogue"), priority=-1, speaks=True)
def run_harvest(*, harvest_id: int) -> Iterator[Progress]:
    for harvest in Harvest.objects.filter(pk=harvest_id):
        yield from round_steps(harvest)
