"""Take an item out of circulation, and bring it back. Each rule says if it changed anything."""

import datetime
from typing import Any

from django.db import transaction
from django.db.models import Q

from citystories.accounts.models import Event, User, record
from citystories.archive.models import Item
from citystories.jobs.queue import start_job

Status = Item.Status


def hide(*, item: Item, by: User | None) -> bool:
    return change(item, by, "hidden", Q(status=Status.SHOWN), status=Status.HIDDEN)


def show(*, item: Item, by: User | None) -> bool:
    """Only a hidden item: an upload has to be approved, and the bin has `restore`."""
    return change(item, by, "shown", Q(status=Status.HIDDEN), status=Status.SHOWN)


def put_in_bin(*, item: Item, by: User | None) -> bool:
    outside = Q(status=item.status) & ~Q(status=Status.BINNED)
    return change(item, by, "binned", outside, status=Status.BINNED)


def restore(*, item: Item, by: User | None) -> bool:
    """To what it was before. If a harvest binned it, that is not known, so it comes back hidden."""
    events = Event.objects.filter(target=f"item:{item.pk}", detail__has_key="was")
    last = events.last()
    was = last.detail["was"] if last and last.verb in ("binned", "declined") else Status.HIDDEN
    restorable = Q(status=Status.BINNED) & ~Q(gift__withdrawn_at__isnull=False)
    return change(item, by, "restored", restorable, status=was)


def embargo(*, item: Item, by: User | None, until: str) -> bool:
    """`until` is the first day on which it is shown again, as 2030-12-31."""
    day = datetime.date.fromisoformat(until)
    return change(item, by, "embargoed", ~Q(embargo_until=day), embargo_until=day)


def lift_embargo(*, item: Item, by: User | None) -> bool:
    return change(item, by, "embargo lifted", ~Q(embargo_until=None), embargo_until=None)


def mark_sensitive(*, item: Item, by: User | None) -> bool:
    return change(item, by, "marked sensitive", Q(is_sensitive=False), is_sensitive=True)


def unmark_sensitive(*, item: Item, by: User | None) -> bool:
    return change(item, by, "unmarked sensitive", Q(is_sensitive=True), is_sensitive=False)


def change(item: Item, by: User | None, verb: str, provided: Q, **fields: Any) -> bool:
    """A conditional UPDATE, so that a double click or a repeated job leaves one trace."""
    with transaction.atomic():
        if not Item.objects.filter(provided, pk=item.pk).update(**fields):
            return False
        detail = {"was": item.status} if "status" in fields else {}
        if until := fields.get("embargo_until"):
            detail["until"] = until.isoformat()
        record(by, verb, item, **detail)
        if fields.get("status") == Status.SHOWN or fields == {"embargo_until": None}:
            start_job("campaigns.extend", collection_id=item.collection_id)
            start_job("knowledge.link", collection_id=item.collection_id)
    for name, value in fields.items():
        setattr(item, name, value)
    return True
