"""One action on one item or on many. Beyond a hundred, it is a job."""

import datetime
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from citystories.accounts.models import User, record
from citystories.archive.models import Collection, Item
from citystories.curation import circulation
from citystories.curation.editing import check_details, edit_item
from citystories.curation.models import BulkChange
from citystories.jobs.queue import start_job
from citystories.jobs.registry import Progress

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

CHANGED_AT_ONCE = 100
BATCH = 10  # items in one transaction


class Action(NamedTuple):
    label: "StrOrPromise"
    rule: Callable[..., bool]


ACTIONS = {
    "edit": Action(_("Edit"), edit_item),
    "hide": Action(_("Hide"), circulation.hide),
    "show": Action(_("Show again"), circulation.show),
    "mark_sensitive": Action(_("Mark as sensitive"), circulation.mark_sensitive),
    "unmark_sensitive": Action(_("No longer sensitive"), circulation.unmark_sensitive),
    "embargo": Action(_("Set an embargo"), circulation.embargo),
    "lift_embargo": Action(_("Lift the embargo"), circulation.lift_embargo),
    "bin": Action(_("Move to the bin"), circulation.put_in_bin),
    "restore": Action(_("Restore"), circulation.restore),
}


class Outcome(NamedTuple):
    chosen: int
    changed: int | None  # None: a job is at it


def change_items(
    *,
    collection: Collection,
    items: QuerySet[Item],
    action: str,
    by: User | None,
    details: dict[str, Any] | None = None,
    until: datetime.date | None = None,
) -> Outcome:
    """`details` goes with the action "edit", and `until` with "embargo"."""
    values = _values_for(action, details or {}, until)
    ids = list(items.filter(collection=collection).order_by("pk").values_list("pk", flat=True))
    if len(ids) <= CHANGED_AT_ONCE:
        batches = (ids[start : start + BATCH] for start in range(0, len(ids), BATCH))
        return Outcome(len(ids), sum(_apply(batch, action, by, values) for batch in batches))
    with transaction.atomic():
        BulkChange.objects.create(
            collection=collection, by=by, action=action, values=values, item_ids=ids, total=len(ids)
        )
        start_job("curation.change", collection_id=collection.pk)
    return Outcome(len(ids), None)


def stop_changes(*, collection: Collection, by: User) -> None:
    """What has been changed stays changed."""
    with transaction.atomic():
        if collection.bulk_changes.only("pk").delete()[0]:
            record(by, "stopped changing", collection)


def change_steps(collection_id: int) -> Iterator[Progress]:
    """In the order asked, so that "hide all" and then "show all" ends with all shown."""
    waiting = BulkChange.objects.filter(collection=collection_id).order_by("pk")
    while change := waiting.first():
        this = waiting.filter(pk=change.pk)
        for start in range(change.done, change.total, BATCH):
            batch = change.item_ids[start : start + BATCH]
            _apply(batch, change.action, change.by, change.values)
            # Saved seldom: SQLite writes the whole row anew. A repeated batch changes nothing.
            if start % CHANGED_AT_ONCE == 0 and not this.update(done=start):
                break
            yield Progress(start + len(batch), change.total, str(_("Changing items")))
        this.delete()


def _values_for(
    action: str, details: dict[str, Any], until: datetime.date | None
) -> dict[str, Any]:
    if action == "edit":
        if not details:
            raise ValidationError(_("Fill in at least one field."))
        check_details(details)
        return details
    if action == "embargo":
        if until is None or until <= timezone.localdate():
            raise ValidationError({"until": _("Choose a day in the future.")})
        return {"until": until.isoformat()}
    return {}


def _apply(ids: list[int], action: str, by: User | None, values: dict[str, Any]) -> int:
    with transaction.atomic():
        items = Item.objects.filter(pk__in=ids).defer("record", "children").order_by("pk")
        return sum(ACTIONS[action].rule(item=item, by=by, **values) for item in items)
