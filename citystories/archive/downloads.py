"""Pictures and exports as HTTP replies, for pages and API alike."""

import tempfile
from itertools import chain

from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header

from citystories.accounts.permissions import Visitor
from citystories.archive.exports import FORMATS, text_chunks, write_export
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
    collection: Collection, file_format: str, *, for_excel: bool = False
) -> StreamingHttpResponse:
    if file_format not in FORMATS:
        raise Http404
    reply: StreamingHttpResponse
    if file_format == "xlsx":  # a ZIP, which cannot be sent before it is complete
        file = tempfile.TemporaryFile()  # noqa: SIM115 - the reply closes it
        write_export(collection, file_format, file)
        file.seek(0)
        reply = FileResponse(file)
    else:
        # Without a byte-order mark, Excel garbles the accents in a CSV file.
        mark = ["\ufeff"] if for_excel and file_format == "csv" else []
        reply = StreamingHttpResponse(chain(mark, text_chunks(collection, file_format)))
    reply["Content-Type"] = FORMATS[file_format]
    name = f"{collection.slug}.{file_format}"
    reply["Content-Disposition"] = content_disposition_header(True, name) or ""
    return reply
