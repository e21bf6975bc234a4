"""Pictures and exports as HTTP replies, for pages and API alike."""

import codecs
from collections.abc import Iterable
from itertools import chain

from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header

from citystories.accounts.permissions import Visitor
from citystories.archive.exports import EXPORTS, export_chunks
from citystories.archive.models import Collection, Item, Media

SIZES = ("web", "thumb")


def picture_reply(user: Visitor, pk: int, size: str) -> FileResponse:
    if size not in SIZES:
        raise Http404
    picture = get_object_or_404(Media, pk=pk)
    if not Item.objects.visible_to(user).filter(pk=picture.item_id).exists():
        raise Http404
    try:
        file = default_storage.open(getattr(picture, size))
    except FileNotFoundError:
        raise Http404 from None
    reply = FileResponse(file, content_type="image/jpeg", filename=f"{pk}.jpg")
    # Private, so that no shared cache goes on showing a collection that has been closed.
    reply["Cache-Control"] = "private, max-age=86400"
    return reply


def export_reply(
    collection: Collection, file_format: str, *, for_excel: bool = False, site: str = ""
) -> StreamingHttpResponse:
    """`site` is `request.build_absolute_uri("/")`, for the addresses of pictures."""
    if file_format not in EXPORTS:
        raise Http404
    chunks = export_chunks(collection, file_format, site=site)
    first = next(chunks, b"")  # so that a refusal comes before the reply has begun
    # Without a byte-order mark, Excel garbles the accents in a CSV file.
    mark = codecs.BOM_UTF8 if for_excel and file_format == "csv" else b""
    export = EXPORTS[file_format]
    name = f"{collection.slug}.{export.ending}"
    return attachment(chain([mark + first], chunks), name, export.content_type)


def attachment(chunks: Iterable[bytes], name: str, content_type: str) -> StreamingHttpResponse:
    disposition = {"Content-Disposition": content_disposition_header(True, name) or ""}
    return StreamingHttpResponse(chunks, content_type=content_type, headers=disposition)
