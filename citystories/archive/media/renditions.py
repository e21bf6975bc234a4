"""From a file of any kind to a `Media`, with its copies in storage. The original is only read.

Nothing here touches the database, so it can run in many threads.
"""

import hashlib
import io
import tempfile
import threading
from pathlib import Path
from typing import IO

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.utils.translation import gettext as _

from citystories.archive.collections import picture_folder
from citystories.archive.media.kinds import SUFFIXES, kind_of, suffix_of
from citystories.archive.media.pictures import Copies, check_picture, make_copies, poster_copies
from citystories.archive.models import Item, Media

# Two copies of one picture get one name, and a thread would take the other's for cut short.
_STORING = [threading.Lock() for _stripe in range(64)]


def checksum_of(file: IO[bytes]) -> str:
    file.seek(0)
    checksum: str = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
    file.seek(0)
    return checksum


def storage_base(collection_id: int, identifier: str, checksum: str) -> str:
    """The same on every run, so that a killed one leaves no orphans behind."""
    key = hashlib.sha256(f"{checksum} {identifier}".encode()).hexdigest()[:32]
    return f"{picture_folder(collection_id)}/{key[:2]}/{key}"


def check_file(file: IO[bytes], name: str) -> None:
    """Raise the `PictureError` that `render` would, as far as a quick look tells."""
    kind = kind_of(name)
    if kind == Item.Kind.IMAGE:
        return check_picture(file)
    from citystories.archive.media import documents, recordings  # FFmpeg and PDFium are heavy

    if kind == Item.Kind.DOCUMENT:
        documents.first_page(file)
    elif kind == Item.Kind.TEXT:
        documents.read_text(file)
    else:
        with recordings.opened(file) as container:
            recordings.tracks(container)


def render(media: Media, file: IO[bytes], base: str, *, keep_original: bool) -> None:
    """Fill in `media`, which has its name. `PictureError` says why the file cannot be shown."""
    media.kind = kind_of(media.name)
    if media.kind == Item.Kind.IMAGE:
        copies = make_copies(file)
        media.taken_on, media.latitude, media.longitude = copies.embedded
    elif media.kind in (Item.Kind.DOCUMENT, Item.Kind.TEXT):
        copies = _document(media, file, base)
    else:
        copies = _recording(media, file, base)
    media.web = store(f"{base}.jpg", io.BytesIO(copies.web))
    media.thumb = store(f"{base}-thumb.jpg", io.BytesIO(copies.thumb))
    media.width, media.height, media.fingerprint = copies.width, copies.height, copies.fingerprint
    if keep_original:
        suffix = suffix_of(media.name)
        media.original = store(f"{base}-original{suffix if suffix in SUFFIXES else ''}", file)


def _document(media: Media, file: IO[bytes], base: str) -> Copies:
    from citystories.archive.media import documents

    if media.kind == Item.Kind.TEXT:
        text = documents.read_text(file)
        media.file = store(f"{base}.txt", io.BytesIO(text.encode()))
        media.content_type = "text/plain; charset=utf-8"
        return poster_copies(documents.text_page(text))
    poster = documents.first_page(file)
    with tempfile.TemporaryFile() as copy:
        documents.write_pages(file, copy)
        media.file, media.content_type = store(f"{base}.pdf", copy), "application/pdf"
    return poster_copies(poster)


def _recording(media: Media, file: IO[bytes], base: str) -> Copies:
    from citystories.archive.media import playable, recordings

    recording = recordings.read_recording(file)
    media.kind = Item.Kind.VIDEO if recording.is_film else Item.Kind.AUDIO
    media.seconds = recording.seconds
    media.taken_on, media.latitude, media.longitude = recording.embedded
    with tempfile.TemporaryDirectory() as folder:
        if ending := playable.repack(file, copy := Path(folder, "copy")):
            with copy.open("rb") as content:
                media.file = store(f"{base}.{ending}", content)
            media.content_type = f"{media.kind}/{playable.CONTENT_TYPES[ending]}"
    return poster_copies(recording.poster)


def store(name: str, content: IO[bytes]) -> str:
    size = content.seek(0, io.SEEK_END)
    content.seek(0)
    try:
        with _STORING[hash(name) % len(_STORING)]:
            if default_storage.exists(name):
                if default_storage.size(name) == size:
                    return name
                default_storage.delete(name)  # cut short by a kill
            return default_storage.save(name, File(content))
    except OSError as error:
        raise ValidationError(
            _("Files cannot be stored (%(why)s). Mend that, then try again.")
            % {"why": error.strerror or error}
        ) from error
