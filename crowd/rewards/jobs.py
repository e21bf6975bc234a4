from collections.abc import Iterator

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from citystories.accounts.models import User
from citystories.archive.models import Item
from citystories.jobs.queue import start_job
from citystories.jobs.registry import Progress, every, job
from crowd.rewards import impact, ledger
from crowd.rewards.models import PaidUpload

UPLOAD_POINTS = 50


@job("rewards.upload", _("Giving points for a gift"), priority=5)
def reward_upload(*, user_id: int, item_id: int) -> Iterator[Progress]:
    """Thank someone for an item that they gave, once."""
    with transaction.atomic():
        if Item.objects.filter(pk=item_id).exists() and User.objects.filter(pk=user_id).exists():
            _paid, is_new = PaidUpload.objects.get_or_create(
                item_id=item_id, defaults={"volunteer_id": user_id}
            )
            if is_new:
                ledger.award(volunteer_id=user_id, reason="upload", points=UPLOAD_POINTS)
    yield Progress(1, 1)


@job("rewards.impact", _("Counting what volunteers have helped to settle"), priority=2)
def count_impact() -> Iterator[Progress]:
    for volunteer in User.objects.filter(pk__in=impact.due_for_counting()):
        impact.keep_count(volunteer)
        yield Progress()


@every(60)
def notice_busy_volunteers() -> None:
    if impact.due_for_counting():
        start_job("rewards.impact")
