"""Files sent from a browser or through the API wait in a folder until their import is done."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils.translation import gettext as _

from citystories.accounts.models import User
from citystories.archive.collections import checked_slug, free_slug
from citystories.archive.importing.errors import ImportRefused
from citystories.archive.importing.files import escapes, path_at
from citystories.archive.models import Collection, Import

MAX_UPLOAD_BYTES = 200 << 30


def begin_upload(*, by: User, slug: str = "", title: str = "", visibility: str = "") -> Import:
    """Into the collection `slug`, or into a new one called `title`."""
    if not slug and not title:
        raise ImportRefused(_("Name the new collection, or choose one to add to."))
    if Collection.objects.filter(slug=slug).exclude(pk__in=Collection.objects.curated_by(by)):
        raise ImportRefused(_("You have no access to this collection. Ask an admin for it."))
    run = Import.objects.create(
        slug=checked_slug(slug) if slug else free_slug(title),
        title=title,
        visibility=visibility,
        uploaded=True,
        by=by,
    )
    # Numbers start again in a restored database, while files stay.
    shutil.rmtree(run.folder, ignore_errors=True)
    return run


def add_upload(run: Import, upload: UploadedFile, path: str = "", *, table: bool = False) -> None:
    """Keep a file or ZIP under `path`, or the spreadsheet. Sending one twice does no harm."""
    path = path or upload.name or ""
    with _receiving(run, path, table) as target:
        with tempfile.NamedTemporaryFile(dir=run.folder, delete=False) as partial:
            shutil.copyfileobj(upload, partial)
        _finish(run, Path(partial.name), target)


def add_chunk(
    run: Import,
    *,
    path: str,
    size: int,
    modified: int = 0,
    offset: int = 0,
    chunk: UploadedFile | None = None,
    table: bool = False,
) -> int:
    """Take a part of a large file, and say how many bytes of it are here: send on from there.

    `size` and `modified` tell the file from another that had its name.
    """
    if size > MAX_UPLOAD_BYTES:
        cause = _('"%(path)s" is larger than the limit of %(limit)d GB. Split it up.')
        raise ImportRefused(cause % {"path": path, "limit": MAX_UPLOAD_BYTES >> 30})
    if chunk and offset + (chunk.size or 0) > size:
        raise ImportRefused(_("The part ends beyond the size that was given for the file."))
    with _receiving(run, path, table) as target:
        partial = run.folder / hashlib.sha256(f"{target} {size} {modified}".encode()).hexdigest()
        whole = partial.with_suffix(".whole")  # in case the reply to the last part is lost
        if whole.exists():
            return size
        partial.touch()
        if size - (received := partial.stat().st_size) > shutil.disk_usage(run.folder).free:
            cause = _('The server has no room for "%(path)s". Ask an admin to make some.')
            raise ImportRefused(cause % {"path": path})
        if chunk and offset <= received:
            with partial.open("r+b") as file:
                file.seek(offset)
                shutil.copyfileobj(chunk, file)
                received = file.seek(0, os.SEEK_END)
        if received == size:
            _finish(run, partial, target)
            whole.touch()
        return received


def received_files(run: Import) -> dict[str, int]:
    """The size of each file, other than the spreadsheet, that has arrived whole."""
    return {
        path.relative_to(root).as_posix(): path.stat().st_size
        for root in (run.folder / "pictures", run.folder / "zips")
        for path in root.rglob("*")
        if path.is_file()
    }


def clear_uploads(run: Import) -> None:
    """Once the originals are in storage. Files that can still be paired by hand stay."""
    if not run.uploaded:
        return
    unmatched = run.problems.filter(lacks="row").values_list("place", flat=True)
    if kept := {path_at(place[0]) for place in unmatched}:
        for path in [path for path in run.folder.rglob("*") if path.is_file() and path not in kept]:
            path.unlink()
    else:
        shutil.rmtree(run.folder, ignore_errors=True)


@contextmanager
def _receiving(run: Import, path: str, table: bool) -> Iterator[Path]:
    """Where the file is to go."""
    if not run.uploaded or not run.dry_run or run.state == Import.State.CHECKING:
        raise ImportRefused(_("This import takes no more files. Begin a new one."))
    if escapes(path) or not Path(path).name:
        raise ImportRefused(_('"%(path)s" points outside the upload.') % {"path": path})
    zipped = path.lower().endswith(".zip")
    target = run.folder / ("table" if table else "zips" if zipped else "pictures") / path
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield target
    except OSError as error:
        raise ImportRefused(
            _('"%(path)s" cannot be stored (%(why)s).') % {"path": path, "why": error.strerror}
        ) from error


def _finish(run: Import, partial: Path, target: Path) -> None:
    partial.replace(target)
    root = target.relative_to(run.folder).parts[0]
    source = str(target if root == "zips" else run.folder / root)
    if root == "table":
        run.spreadsheet = str(target)
        run.save(update_fields=["spreadsheet"])
    elif source not in run.sources:
        with transaction.atomic():  # batches may arrive side by side
            run.sources = Import.objects.select_for_update().get(pk=run.pk).sources
            run.sources = sorted({*run.sources, source})
            run.save(update_fields=["sources"])
