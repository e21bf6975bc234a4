"""What the URL parameter `like` stands for: an item's picture, an upload, a part, or a sketch.

The value is signed, and given only to someone who may see the picture. So nobody can search by a
private one by guessing its number.
"""

import io
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from django.core import signing
from django.core.exceptions import ValidationError
from django.core.files import File
from django.db.models import F, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _
from PIL import Image

from citystories.accounts.permissions import Visitor
from citystories.archive.embeddings import open_picture
from citystories.archive.media.pictures import PictureError, read_picture
from citystories.archive.models import Item, Media
from citystories.explore.pictures.models import Upload

KEPT_FOR, MOST_KEPT = timedelta(days=7), 2000
MAX_MEGABYTES, MAX_PIXELS, KEPT_SIDE = 20, 50_000_000, 800
MAX_POINTS = 2000
SMALLEST_PART = 0.02  # of a side
CANVAS = (800, 540)

Box = tuple[float, ...]  # left, top, right and bottom, from 0 to 1


@dataclass(frozen=True)
class Example:
    media: Media | None = None
    upload: Upload | None = None
    box: Box = ()
    strokes: list[list[list[float]]] = field(default_factory=list)

    @property
    def like(self) -> str:
        name = f"u{self.upload.pk}" if self.upload else f"m{self.media and self.media.pk}"
        return _signer().sign("-".join([name, *(str(round(edge * 1000)) for edge in self.box)]))

    @property
    def size(self) -> tuple[int, int]:
        source = self.upload or self.media
        return (source.width, source.height) if source else CANVAS

    @property
    def has_picture(self) -> bool:
        return bool(self.media or (self.upload and self.upload.picture))

    @property
    def is_sensitive(self) -> bool:
        return bool(self.media and self.media.item.is_sensitive)

    def picture(self) -> Image.Image | None:
        whole: Image.Image | None = None
        if self.upload and self.upload.picture:
            whole = Image.open(io.BytesIO(self.upload.picture))
        elif self.media:
            whole = open_picture(self.media)
        if whole and self.box:
            left, top, right, bottom = (
                e * s for e, s in zip(self.box, whole.size * 2, strict=True)
            )
            return whole.crop((int(left), int(top), int(right) + 1, int(bottom) + 1))
        return whole


def _signer() -> signing.Signer:
    return signing.Signer(salt="explore.like", sep=".")


def fresh_uploads() -> QuerySet[Upload]:
    return Upload.objects.filter(created_at__gt=timezone.now() - KEPT_FOR)


def example_of(like: str) -> Example:
    try:
        name, *edges = _signer().unsign(like).split("-")
        box = tuple(int(edge) / 1000 for edge in edges)
        if name.startswith("m"):
            return Example(Media.objects.get(pk=name[1:]), box=box)
        upload = fresh_uploads().select_related("media").get(pk=name[1:])
    except (signing.BadSignature, Media.DoesNotExist, Upload.DoesNotExist):
        raise ValidationError(
            _("The picture that this search began with is no longer kept. Choose it again.")
        ) from None
    return Example(upload.media, upload, box, [] if box else upload.strokes)


def may_see(user: Visitor, example: Example) -> bool:
    media = example.media
    return not media or Item.objects.visible_to(user).filter(pk=media.item_id).exists()


def choose_example(
    *,
    user: Visitor,
    file: File | None = None,
    item: int | None = None,
    like: str = "",
    box: Any = None,
    strokes: Any = None,
    upright: bool = False,
) -> Example:
    """Begin with a file, an item, an earlier example or a blank; then take a part, or draw."""
    example = uploaded(file=file) if file is not None else example_of(like) if like else Example()
    if item is not None and file is None:
        example = Example(get_object_or_404(Media, item=item, pk=F("item__cover")))
    if not may_see(user, example):
        raise Http404
    if strokes is not None and box is not None:
        raise ValidationError(_("Search by a part or by a sketch, one at a time."))
    if strokes is not None:
        return sketched(strokes=strokes, over=example, upright=upright)
    if box is not None:
        return part_of(example=example, box=box)
    if not (example.has_picture or example.strokes):
        raise ValidationError(_("Choose a picture, or draw a few lines."))
    return example


def uploaded(*, file: File) -> Example:
    if (file.size or 0) > MAX_MEGABYTES << 20:
        raise ValidationError(
            _("The picture is larger than %(limit)d MB. Choose a smaller copy.")
            % {"limit": MAX_MEGABYTES}
        )
    try:
        picture = read_picture(file, KEPT_SIDE, max_pixels=MAX_PIXELS)[0]
    except PictureError as error:
        raise ValidationError(f"{file.name} {error}") from error
    picture.save(copy := io.BytesIO(), "JPEG", quality=85)
    return Example(upload=_keep(picture=copy.getvalue(), size=picture.size))


def part_of(*, example: Example, box: Any) -> Example:
    edges = box if _are_shares(box, 4) else [0] * 4
    if min(edges[2] - edges[0], edges[3] - edges[1]) < SMALLEST_PART:
        raise ValidationError(_("Drag a larger frame, inside the picture."))
    if not example.has_picture:
        raise ValidationError(_("Only a picture has parts. Choose one first."))
    return Example(example.media, None if example.media else example.upload, tuple(edges))


def sketched(*, strokes: Any, over: Example, upright: bool = False) -> Example:
    """`strokes` are lists of points, each from 0 to 1 across and down the whole canvas."""
    if not (isinstance(strokes, list) and all(isinstance(line, list) for line in strokes)):
        raise ValidationError(_("A sketch is a list of strokes, and a stroke a list of points."))
    if sum(map(len, strokes)) > MAX_POINTS:
        raise ValidationError(
            _("A sketch may have %(limit)d points. Draw only the main lines.")
            % {"limit": MAX_POINTS}
        )
    if not all(_are_shares(point, 2) for line in strokes for point in line):
        raise ValidationError(_("A point is two numbers from 0 to 1: across, and down."))
    lines = [line for line in strokes if any(point != line[0] for point in line)]
    if not lines:
        raise ValidationError(_("Draw a few lines first: a roof, a shore, a skyline."))
    blank = CANVAS[::-1] if upright else CANVAS
    upload = _keep(
        picture=over.upload.picture if over.upload else b"",
        media=over.media,
        strokes=lines,
        size=over.size if over.has_picture else blank,
    )
    return Example(over.media, upload, strokes=lines)


def _are_shares(numbers: Any, count: int) -> bool:
    is_list = isinstance(numbers, list) and len(numbers) == count
    return is_list and all(isinstance(n, int | float) and 0 <= n <= 1 for n in numbers)


def _keep(*, size: tuple[int, ...], **fields: Any) -> Upload:
    upload = Upload.objects.create(width=size[0], height=size[1], **fields)
    newest = Upload.objects.order_by("-created_at").values("created_at")
    Upload.objects.filter(created_at__lte=newest[MOST_KEPT : MOST_KEPT + 1]).delete()
    return upload
