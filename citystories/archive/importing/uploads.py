"""Files sent from a browser or through the API wait in a folder until their import is done."""

import shutil
import tempfile
from pathlib import Path

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils.translation import gettext as _

from citystories.accounts.models import User
from citystories.archive.collections import checked_slug, free_slug
from citystories.archive.importing.errors import ImportRefused
from citystories.archive.importing.files import escapes
from citystories.archive.models import Import


def begin_upload(*, by: User, slug: str = "", title: str = "", visibility: str = "") -> Import:
    """Into the collection `slug`, or into a new one called `title`."""
    if not slug and not title:
        raise ImportRefused(_("Name the new collection, or choose one to add to."))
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
    """Keep a picture or ZIP under `path`, or the spreadsheet. Sending one twice does no harm."""
    if not run.uploaded or not run.dry_run or run.state == Import.State.CHECKING:
        raise ImportRefused(_("This import takes no more files. Begin a new one."))
    path = path or upload.name or ""
    if escapes(path):
        raise ImportRefused(_('"%(path)s" points outside the upload.') % {"path": path})
    zipped = path.lower().endswith(".zip")
    root = run.folder / ("table" if table else "zips" if zipped else "pictures")
    target = root / path
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=run.folder, delete=False) as partial:
            shutil.copyfileobj(upload, partial)
        Path(partial.name).replace(target)
    except OSError as error:
        raise ImportRefused(
            _('"%(path)s" cannot be stored (%(why)s).') % {"path": path, "why": error.strerror}
        ) from error

    source = str(target if zipped else root)
    if table:
        run.spreadsheet = str(target)
        run.save(update_fields=["spreadsheet"])
    elif source not in run.sources:
        with transaction.atomic():  # batches may arrive side by side
            run.sources = Import.objects.select_for_update().get(pk=run.pk).sources
            run.sources = sorted({*run.sources, source})
            run.save(update_fields=["sources"])
