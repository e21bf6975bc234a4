from django import template
from django.core.exceptions import ValidationError
from django.db.models import F
from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import urlencode

from citystories.archive.embeddings import is_enabled
from citystories.archive.models import Media
from citystories.explore.pictures.examples import Example, example_of, may_see
from citystories.explore.pictures.indexing import PICTURED
from citystories.jobs.models import Job
from citystories.jobs.queue import ACTIVE

register = template.Library()
register.simple_tag(is_enabled, name="searches_pictures")


@register.simple_tag
def example_in(request: HttpRequest) -> Example | None:
    """What the request searches by, if the visitor may see that."""
    try:
        example = example_of(request.GET.get("like", ""))
    except ValidationError:
        return None
    return example if may_see(request.user, example) else None


@register.simple_tag
def pictures_are_waiting() -> bool:
    jobs = Job.objects.filter(state__in=ACTIVE, name__in=["pictures.trace", "pictures.embed"])
    return jobs.filter(done__lt=F("total")).exists()


@register.filter
def like(media: Media) -> str:
    return Example(media).like if is_enabled() and media.kind in PICTURED else ""


@register.filter
def picture_url(example: Example) -> str:
    if example.media:
        return reverse("archive:media", args=[example.media.pk, "web"])
    return f"{reverse('explore:uploaded-picture')}?{urlencode({'like': example.like})}"


@register.filter
def points(stroke: list[list[float]]) -> str:
    return " ".join(f"{x:.3f},{y:.3f}" for x, y in stroke)


@register.filter
def corners(box: tuple[float, ...]) -> str:
    left, top, right, bottom = box
    return points([[left, top], [right, top], [right, bottom], [left, bottom]])
