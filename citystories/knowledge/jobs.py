from collections.abc import Iterator

from django.utils.translation import gettext_lazy as _

from citystories.accounts.models import User
from citystories.archive.models import Collection
from citystories.jobs.queue import ensure_job, start_job
from citystories.jobs.registry import Progress, every, job
from citystories.knowledge.choices import set_linking
from citystories.knowledge.models import Linking
from citystories.knowledge.places import gazetteer
from citystories.knowledge.runs import linking_steps


@job("knowledge.link", _("Linking names and places"), priority=-20)
def link(*, collection_id: int) -> Iterator[Progress]:
    """Start this when items have come or changed."""
    return linking_steps(collection_id)


@job("knowledge.switch_on", _("Switching on the linking of names"), priority=10)
def switch_on(*, collection_id: int, user_id: int | None) -> Iterator[Progress]:
    """For an import at which staff chose to have names looked up."""
    if collection := Collection.objects.filter(pk=collection_id).first():
        by = User.objects.filter(pk=user_id or 0).first()
        set_linking(collection=collection, by=by, look_up=True)
    yield Progress()


@job("knowledge.towns", _("Preparing the list of towns"), priority=-30)
def index_towns() -> Iterator[Progress]:
    gazetteer.index_towns()
    yield Progress()


@every(24 * 3600)
def notice_unindexed_towns() -> None:
    if not gazetteer.is_indexed():
        start_job("knowledge.towns")


@every(6 * 3600)
def link_released_items() -> None:
    """Those that have come out of an embargo, or are no longer hidden or sensitive."""
    for pk in Linking.objects.filter(look_up=True).values_list("pk", flat=True):
        ensure_job("knowledge.link", collection_id=pk)
