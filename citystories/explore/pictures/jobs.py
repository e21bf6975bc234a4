from collections.abc import Iterator
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from citystories.archive.embeddings import is_enabled
from citystories.explore.pictures.examples import KEPT_FOR
from citystories.explore.pictures.indexing import embedding_steps, pictures, tracing_steps
from citystories.explore.pictures.models import Shapes, Upload, Zoom
from citystories.explore.pictures.zooming import tiling_steps
from citystories.jobs.queue import start_job
from citystories.jobs.registry import Progress, every, job

TILING_GIVEN_UP_AFTER = timedelta(hours=1)


@job("pictures.trace", _("Preparing pictures for search by drawing"), priority=-8)
def trace_pictures() -> Iterator[Progress]:
    yield from tracing_steps()
    start_job("pictures.embed")


@job("pictures.embed", _("Preparing pictures for search"), lane="model", priority=-100)
def embed_pictures() -> Iterator[Progress]:
    if is_enabled():
        yield from embedding_steps()


@job("pictures.tiles", _("Preparing a picture for zooming"), priority=-1)
def cut_tiles(*, media_id: int) -> Iterator[Progress]:
    return tiling_steps(media_id)


@every(3)
def notice_new_pictures() -> None:
    newest = pictures().order_by("-pk").values_list("pk", flat=True)
    if is_enabled() and (pk := newest.first()) and not Shapes.objects.filter(media=pk).exists():
        start_job("pictures.trace")


@every(1800)
def take_up_what_is_left() -> None:
    """After a download that failed, say, or a change of encoder."""
    if is_enabled() and pictures().exists():
        start_job("pictures.trace")


@every(600)
def forget_visitors_pictures() -> None:
    now = timezone.now()
    Upload.objects.filter(created_at__lte=now - KEPT_FOR).delete()
    Zoom.objects.filter(width=None, created_at__lt=now - TILING_GIVEN_UP_AFTER).delete()
