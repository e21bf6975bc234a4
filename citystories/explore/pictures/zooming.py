"""Deep zoom: tiles of a picture's original, cut on demand and kept for the latest few."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils.translation import gettext as _
from PIL import Image

from citystories.accounts.permissions import Visitor
from citystories.archive.media.pictures import WEB_SIDE, PictureError, read_picture
from citystories.archive.media.renditions import checksum_of
from citystories.archive.models import Collection, Item, Media
from citystories.archive.values.rights import statement_for
from citystories.explore.pictures.models import Tile, Zoom
from citystories.jobs.queue import start_job
from citystories.jobs.registry import Progress

TILE = 512
MOST_KEPT, MOST_WAITING = 100, 10


@dataclass(frozen=True)
class Detail:
    """The largest size that can be shown now. Its first `levels` halvings have tiles."""

    width: int
    height: int
    levels: int = 0
    is_coming: bool = False


def may_zoom(user: Visitor, item: Item) -> bool:
    """Tiles add up to the original, so they are for open rights and for the item's archivists."""
    rights = statement_for(item.rights_uri)
    curated = Collection.objects.curated_by(user).filter(pk=item.collection_id)
    return settings.ZOOM_SIDE > WEB_SIDE and (bool(rights and rights.is_open) or curated.exists())


def detail_of(*, media: Media, user: Visitor) -> Detail:
    """Asking has the tiles cut."""
    was_shrunk = media.kind == Item.Kind.IMAGE and max(media.width, media.height) == WEB_SIDE
    if not (was_shrunk and may_zoom(user, media.item)):
        return Detail(media.width, media.height)
    zoom = Zoom.objects.filter(media=media).first()
    if zoom and zoom.width and zoom.height:
        return Detail(zoom.width, zoom.height, _levels(zoom.width, zoom.height))
    if not zoom and Zoom.objects.filter(width=None).count() < MOST_WAITING:
        with transaction.atomic():
            Zoom.objects.get_or_create(media=media)
            start_job("pictures.tiles", media_id=media.pk)
    return Detail(media.width, media.height, is_coming=True)


def _levels(width: int, height: int) -> int:
    """From there on, the web copy is as sharp."""
    return next(level for level in count() if max(width, height) >> level <= WEB_SIDE)


def tiling_steps(media_id: int) -> Iterator[Progress]:
    zoom = Zoom.objects.filter(media=media_id, width=None).select_related("media").first()
    if zoom is None:
        return
    picture = _original(zoom.media)
    width, height = picture.size if picture else (zoom.media.width, zoom.media.height)
    for level in range(levels := _levels(width, height)):
        assert picture
        for row, top in enumerate(range(0, picture.height, TILE)):
            tiles = [
                Tile(zoom=zoom, level=level, column=column, row=row, picture=_tile(picture, x, top))
                for column, x in enumerate(range(0, picture.width, TILE))
            ]
            Tile.objects.bulk_create(tiles, ignore_conflicts=True)
            yield Progress(level, levels, _("Preparing a picture for zooming"))
        picture = picture.reduce(2)
    Zoom.objects.filter(pk=zoom.pk).update(width=width, height=height)
    for old in Zoom.objects.order_by("-created_at")[MOST_KEPT:]:
        old.delete()


def _original(media: Media) -> Image.Image | None:
    """None if it has moved or changed since its import, or came from an address."""
    try:
        with (
            default_storage.open(media.original)
            if media.original
            else Path(media.source).open("rb")
        ) as file:
            is_same = checksum_of(file) == media.checksum
            return read_picture(file, settings.ZOOM_SIDE)[0] if is_same else None
    except (OSError, PictureError):
        return None


def _tile(picture: Image.Image, left: int, top: int) -> bytes:
    """Smaller at the right and bottom edges."""
    box = (left, top, min(left + TILE, picture.width), min(top + TILE, picture.height))
    picture.crop(box).save(file := io.BytesIO(), "JPEG", quality=82)
    return file.getvalue()
