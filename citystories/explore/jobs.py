from collections.abc import Iterator

from django.utils.translation import gettext_lazy as _

from citystories.explore.index.updating import indexing_steps, waiting
from citystories.jobs.queue import ensure_job
from citystories.jobs.registry import Progress, every, job


@job("explore.index", _("Updating the search"), priority=-5)
def index() -> Iterator[Progress]:
    return indexing_steps()


@every(3)
def follow_changes() -> None:
    if waiting():
        ensure_job("explore.index")
