"""Make, change and delete a collection."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count

from django.core.exceptions import PermissionDenied, ValidationError
from django.core.files.storage import default_storage
from django.core.validators import slug_re
from django.db import transaction
from django.utils.text import slugify
from django.utils.translation import gettext as _

from citystories.accounts.models import User, record
from citystories.accounts.permissions import may
from citystories.archive.models import Collection, Import, Item, Visibility
from citystories.archive.words import fold
from citystories.jobs.queue import start_job
from citystories.jobs.registry import Progress
from citystories.storage import delete_folder

MAX_SLUG = 80
DELETE_BATCH = 50
DELETED_AT_ONCE = 100  # items


def picture_folder(collection_id: int) -> str:
    return f"collections/{collection_id}"


def checked_slug(slug: str) -> str:
    if not slug_re.match(slug) or len(slug) > MAX_SLUG:
        raise ValidationError(
            _('"%(slug)s" cannot be part of an address. Use letters, digits and hyphens: "%(as)s".')
            % {"slug": slug, "as": _slug_of(slug)}
        )
    return slug


def free_slug(title: str) -> str:
    """A slug that no collection has, and that no waiting import is about to give to one."""
    base = _slug_of(title)
    taken = {
        *Collection.objects.filter(slug__startswith=base).values_list("slug", flat=True),
        *Import.objects.filter(slug__startswith=base, uploaded=True).values_list("slug", flat=True),
    }
    return next(s for n in count(1) if (s := base if n == 1 else f"{base}-{n}") not in taken)


def _slug_of(title: str) -> str:
    return slugify(fold(title))[: MAX_SLUG - 8].strip("-") or "collection"


def create_collection(*, title: str, by: User | None, slug: str = "", **details: str) -> Collection:
    collection = Collection(slug=slug or free_slug(title), title=title, **details)
    collection.full_clean(exclude=["columns", "mapping"])
    with transaction.atomic():
        collection.save()
        record(by, "created", collection)
    return collection


def update_collection(*, collection: Collection, by: User | None, **details: str) -> None:
    """Change its `title`, `description` or `visibility`."""
    for name, value in details.items():
        setattr(collection, name, value)
    collection.full_clean(exclude=["columns", "mapping"])
    with transaction.atomic():
        collection.save(update_fields=list(details))
        record(by, "changed", collection, **details)


def set_access(
    *,
    collection: Collection,
    by: User,
    all_archivists: bool | None = None,
    archivists: Iterable[User] | None = None,
) -> None:
    """Open it to all archivists, or only to those named. What is None stays as it is."""
    if not may(by, "administer"):
        raise PermissionDenied(_("Only an admin can choose who works on a collection."))
    with transaction.atomic():
        if all_archivists is not None:
            collection.all_archivists = all_archivists
            collection.save(update_fields=["all_archivists"])
        if archivists is not None:
            collection.archivists.set(archivists)
        named = list(collection.archivists.values_list("pk", flat=True))
        record(by, "set access", collection, all_archivists=collection.all_archivists, named=named)


def delete_collection(*, collection: Collection, by: User | None = None) -> bool:
    """Delete it with its items, pictures, campaigns and answers.

    True if it is gone. A large one is closed to the public at once and deleted by a job.
    """
    large = collection.items.count() > DELETED_AT_ONCE
    with transaction.atomic():
        Collection.objects.filter(pk=collection.pk).update(visibility=Visibility.PRIVATE)
        record(by, "deleted", collection, title=collection.title)
        if large:
            start_job("archive.delete", collection_id=collection.pk)
    if not large:
        list(deletion_steps(collection.pk))
    return not large


def deletion_steps(collection_id: int) -> Iterator[Progress]:
    slug = Collection.objects.filter(pk=collection_id).values("slug")
    for run in Import.objects.filter(slug__in=slug):
        delete_folder(run.folder)
        run.delete()  # its job, if any, finds nothing to write to and ends
    items = Item.objects.filter(collection=collection_id)
    total, done = items.count(), 0
    while batch := list(items.values_list("pk", flat=True)[:DELETE_BATCH]):
        Item.objects.filter(pk__in=batch).only("pk").delete()
        done += len(batch)
        yield Progress(done, total, _("Deleting the collection"))
    folder = picture_folder(collection_id)
    with suppress(FileNotFoundError):
        for name in default_storage.listdir(folder)[0]:
            delete_folder(f"{folder}/{name}")
            yield Progress(0, 0, _("Deleting the pictures"))
    delete_folder(folder)
    Collection.objects.filter(pk=collection_id).delete()
