"""Give an item a file, or take one away."""

from collections.abc import Iterable
from pathlib import Path
from typing import IO

from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import F, OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from citystories.accounts.models import User, record
from citystories.archive.media.pictures import PictureError
from citystories.archive.media.renditions import checksum_of, render, storage_base
from citystories.archive.models import Item, Media
from citystories.jobs.queue import start_job

MAX_NAME_LENGTH = 500
DUPLICATES_AFTER_SECONDS = 30  # so that one search serves a run of uploads


def attach_file(item: Item, path: str | Path, name: str, *, by: User | None = None) -> Media:
    """Add a picture, film, sound, PDF or text to a saved item, and keep a copy of the original.

    The item's cover and kind follow its first file. The result has the `taken_on`, `latitude` and
    `longitude` that the file gave. This takes a while, so call it outside any transaction.
    """
    with Path(path).open("rb") as file:
        return attach_content(item, file, Media(name=name[-MAX_NAME_LENGTH:]), by=by)


def attach_content(item: Item, file: IO[bytes], media: Media, *, by: User | None) -> Media:
    """As `attach_file`, with an unsaved `media`. An original with a `source` stays there."""
    media.checksum = checksum_of(file)
    if known := item.media.filter(checksum=media.checksum).first():
        return known
    base = storage_base(item.collection_id, item.identifier, media.checksum)
    try:
        render(media, file, base, keep_original=not media.source)
    except PictureError as error:
        raise ValidationError(
            _('"%(name)s" %(why)s') % {"name": media.name, "why": error}
        ) from None
    with transaction.atomic():
        media.item, media.position = item, item.media.count()
        Media.objects.bulk_create([media], ignore_conflicts=True)  # A double tap may be first.
        media = item.media.get(checksum=media.checksum)
        set_covers([item.pk])
        record(by, "attached", item, media=media.pk)
        if media.awaits_conversion:
            start_job("archive.convert")
        start_job(
            "archive.duplicates", delay=DUPLICATES_AFTER_SECONDS, collection_id=item.collection_id
        )
    item.refresh_from_db(fields=["cover", "kind"])
    return media


def remove_media(media: Media, *, by: User | None = None) -> None:
    """Delete it for good, with its original and all its copies."""
    names = [name for name in (media.web, media.thumb, media.file, media.original) if name]

    def delete_files() -> None:
        for name in names:
            default_storage.delete(name)

    with transaction.atomic():
        record(by, "detached", media.item, media=media.pk)
        media.delete()
        set_covers([media.item_id])
        transaction.on_commit(delete_files)


def set_covers(item_ids: Iterable[int]) -> None:
    first = Media.objects.filter(item=OuterRef("pk"))
    Item.objects.filter(pk__in=item_ids).update(
        cover=Subquery(first.values("pk")[:1]),
        kind=Coalesce(Subquery(first.values("kind")[:1]), F("kind")),
    )
