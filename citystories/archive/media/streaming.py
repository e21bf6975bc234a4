"""A recording, document or original as an HTTP reply, in the ranges that players ask for."""

import re
from collections.abc import Iterator

from django.core.files.storage import default_storage
from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header

from citystories.accounts.permissions import Visitor
from citystories.archive.models import Collection, Item, Media

CHUNK_BYTES = 256 << 10
# A player reads only as fast as it plays, and would hold one of the few web threads all that time.
MAX_RANGE_BYTES = 2 << 20
_RANGE = re.compile(r"bytes=(?!-$)([0-9]{0,18})-([0-9]{0,18})")


def file_reply(user: Visitor, pk: int, wanted: str = "") -> HttpResponseBase:
    """The copy to play or read, for those who may see its item. `wanted` is the Range header."""
    media = get_object_or_404(Media.objects.exclude(file=""), pk=pk)
    if not Item.objects.visible_to(user).filter(pk=media.item_id).exists():
        raise Http404
    return media_file_reply(media, wanted)


def media_file_reply(media: Media, wanted: str = "") -> HttpResponseBase:
    """For a caller that has checked by a rule of its own who may have it."""
    reply = _ranged(media.file, media.content_type, wanted)
    reply["Content-Disposition"] = f'inline; filename="{media.pk}.{media.file.rpartition(".")[2]}"'
    return reply


def original_reply(user: Visitor, pk: int) -> HttpResponseBase:
    """An upload as it came, with all its metadata. So it is for its archivists alone."""
    curated = Media.objects.filter(item__collection__in=Collection.objects.curated_by(user))
    media = get_object_or_404(curated.exclude(original=""), pk=pk)
    reply = _ranged(media.original, "application/octet-stream", "")
    name = re.sub(r"[\0-\x1f]", " ", media.name.rpartition("/")[2])
    reply["Content-Disposition"] = content_disposition_header(True, name) or "attachment"
    return reply


def _ranged(name: str, content_type: str, wanted: str) -> HttpResponseBase:
    try:
        size = default_storage.size(name)
    except FileNotFoundError:
        raise Http404 from None
    start, end = 0, size
    if partial := _RANGE.fullmatch(wanted):
        first, last = partial.groups()
        start = int(first) if first else max(0, size - int(last))
        end = min(size, int(last) + 1 if last else start + MAX_RANGE_BYTES) if first else size
        if start >= end:
            return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    reply = StreamingHttpResponse(
        _chunks(name, start, end), content_type=content_type, status=206 if partial else 200
    )
    if partial:
        reply["Content-Range"] = f"bytes {start}-{end - 1}/{size}"
    reply["Content-Length"], reply["Accept-Ranges"] = end - start, "bytes"
    reply["Cache-Control"], reply["X-Content-Type-Options"] = "private, max-age=86400", "nosniff"
    return reply


def _chunks(name: str, start: int, end: int) -> Iterator[bytes]:
    with default_storage.open(name) as file:
        file.seek(start)
        for offset in range(start, end, CHUNK_BYTES):
            yield file.read(min(CHUNK_BYTES, end - offset))
