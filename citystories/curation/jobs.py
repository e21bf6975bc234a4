from collections.abc import Iterator

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from citystories.archive.models import Collection, Item
from citystories.curation.changes import change_items, change_steps
from citystories.curation.withdrawal import forgetting_steps, long_declined, remove_gift
from citystories.jobs.registry import Progress, every, job


@job("curation.change", _("Changing many items"), priority=3)
def change_many(*, collection_id: int) -> Iterator[Progress]:
    return change_steps(collection_id)


@job("curation.forget", _("Removing a deleted account’s gifts and memories"), priority=5)
def forget(*, user_id: int) -> Iterator[Progress]:
    """Start this when an account is erased; the account may be gone by the time it runs."""
    return forgetting_steps(user_id)


@every(3600)
def end_embargoes() -> None:
    """Pages go by the date alone, but campaigns have to be told of the items."""
    ended = Item.objects.filter(embargo_until__lte=timezone.localdate())
    for collection in Collection.objects.filter(
        pk__in=ended.values("collection"), bulk_changes=None
    ):
        change_items(collection=collection, items=ended, action="lift_embargo", by=None)


@every(3600)
def delete_declined_gifts() -> None:
    for gift in long_declined()[:100]:
        remove_gift(gift)
