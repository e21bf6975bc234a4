"""Pair by hand a file that found no row with a row that found no file."""

from contextlib import suppress
from difflib import get_close_matches

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from citystories.accounts.models import User
from citystories.archive.importing.bringing import new_media
from citystories.archive.importing.errors import ImportRefused
from citystories.archive.importing.files import file_at
from citystories.archive.importing.matching import stem
from citystories.archive.importing.runs import start_import
from citystories.archive.importing.suggesting import suggest_from_exif
from citystories.archive.media.attaching import attach_content, remove_media
from citystories.archive.media.kinds import kind_of
from citystories.archive.media.pictures import PictureError, make_copies
from citystories.archive.models import Import, ImportProblem, Item, Media


def files_without_row(run: Import) -> QuerySet[ImportProblem]:
    return run.problems.filter(lacks=ImportProblem.Lacks.ROW)


def rows_without_file(run: Import) -> QuerySet[ImportProblem]:
    return run.problems.filter(lacks=ImportProblem.Lacks.FILE)


def likeliest_row(file: ImportProblem, rows: list[ImportProblem]) -> ImportProblem | None:
    """The row whose identifier, or the file name that it gives, is most like this file's."""
    names = {name: row for row in rows for name in (row.identifier.casefold(), row.wanted) if name}
    return next((names[name] for name in get_close_matches(stem(file.file), names, 1, 0.7)), None)


def thumbnail(file: ImportProblem) -> bytes | None:
    if kind_of(file.file) == Item.Kind.IMAGE:
        with (
            suppress(PictureError, OSError),
            file_at(file.file, *file.place) as found,
            found.open() as content,
        ):
            return make_copies(content).thumb
    return None


def pair(*, run: Import, file: str, identifier: str, by: User) -> None:
    """After a preview this holds for the import to come. After the import it is done at once."""
    if not run.finished:
        raise ImportRefused(_("Wait until the files have been checked."))
    unmatched = files_without_row(run).filter(file=file).first()
    if unmatched is None:
        raise ImportRefused(_('"%(name)s" is not waiting for a row.') % {"name": file})
    rows = rows_without_file(run).filter(identifier=identifier)
    item = Item.objects.filter(collection__slug=run.slug, identifier=identifier).first()
    waiting = rows.exists() or identifier in run.pairs.values()
    if not (waiting if run.dry_run else item):
        cause = _('No row "%(identifier)s" is waiting for a file. Choose one from the list.')
        raise ImportRefused(cause % {"identifier": identifier})
    if item and not run.dry_run:
        _attach(run, unmatched, item, by)
    with transaction.atomic():
        run.refresh_from_db(from_queryset=Import.objects.select_for_update())
        run.pairs[file] = identifier
        run.pictures += run.problems.filter(pk=unmatched.pk).delete()[0]
        run.save(update_fields=["pairs", "pictures"])
        rows.delete()


def unpair(*, run: Import, file: str, by: User) -> None:
    """A preview is made afresh. After the import the file is taken from its item, and deleted."""
    if not run.finished or file not in run.pairs:
        raise ImportRefused(_('"%(name)s" is not paired.') % {"name": file})
    with transaction.atomic():
        identifier = run.pairs.pop(file)
        run.save(update_fields=["pairs"])
        if run.dry_run:
            start_import(run, dry_run=True)
            return
        paired = Media.objects.filter(item__collection__slug=run.slug, item__identifier=identifier)
        for media in paired.filter(name=file, is_paired=True):
            remove_media(media, by=by)


def _attach(run: Import, unmatched: ImportProblem, item: Item, by: User) -> None:
    try:
        with file_at(unmatched.file, *unmatched.place) as file, file.open() as content:
            media = new_media(run, file)
            media.is_paired = True
            suggest_from_exif(run, [attach_content(item, content, media, by=by)])
    except OSError:
        cause = _('"%(name)s" is no longer where it was. Import it again.')
        raise ImportRefused(cause % {"name": unmatched.file}) from None
