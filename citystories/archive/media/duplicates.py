"""Point out files that two items of a collection share, or that look alike. Nothing is merged."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from citystories.archive.media.fingerprints import earliest_lookalikes
from citystories.archive.models import Collection, Item, Media
from citystories.jobs.registry import Progress

BATCH = 100


def duplicates_in(collection: Collection) -> QuerySet[Media]:
    """Each with the earlier file that it `looks_like`. To bin either item settles the matter."""
    return (
        Media.objects.filter(item__collection=collection, looks_like__isnull=False)
        .exclude(item__status=Item.Status.BINNED)
        .exclude(looks_like__item__status=Item.Status.BINNED)
        .select_related("item", "looks_like__item")
        .order_by("looks_like", "pk")
    )


def duplicate_steps(collection_id: int) -> Iterator[Progress]:
    note = _("Looking for duplicates")
    files = Media.objects.filter(item__collection=collection_id).order_by("pk")
    files = files.exclude(item__status=Item.Status.BINNED)
    fields = ("pk", "item", "position", "checksum", "fingerprint", "looks_like")
    rows: list[Any] = list(files.values_list(*fields, named=True))
    found: dict[int, int] = {}
    if pictures := [row for row in rows if row.fingerprint]:
        prints, items = [row.fingerprint for row in pictures], [row.item for row in pictures]
        for firsts in earliest_lookalikes(prints, items):
            pairs = ((pictures[n], pictures[firsts[n]]) for n in (firsts >= 0).nonzero()[0])
            # Not where both are second pictures: the backs of cards all look alike.
            found = {a.pk: b.pk for a, b in pairs if not (a.position and b.position)}
            yield Progress(0, 0, note)
    first_with: dict[str, int] = {}
    for row in rows:
        if row.checksum and first_with.setdefault(row.checksum, row.pk) != row.pk:
            found[row.pk] = first_with[row.checksum]
    changed = [
        Media(pk=row.pk, looks_like_id=found.get(row.pk))
        for row in rows
        if row.looks_like != found.get(row.pk)
    ]
    for start in range(0, len(changed), BATCH):
        Media.objects.bulk_update(changed[start : start + BATCH], ["looks_like"])
        yield Progress(start, len(changed), note)
