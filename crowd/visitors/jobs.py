from collections.abc import Iterator

from django.utils.translation import gettext_lazy as _

from citystories.jobs.registry import Progress, every, job
from crowd.visitors.classes import close_expired
from crowd.visitors.erasing import forget

every(30)(close_expired)


@job("visitors.forget", _("Erasing a person’s data"), priority=8)
def forget_person(*, user_id: int) -> Iterator[Progress]:
    yield from forget(user_id)
