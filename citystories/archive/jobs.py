from collections.abc import Iterator
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from citystories.archive.collections import deletion_steps
from citystories.archive.importing.pipeline import import_steps
from citystories.archive.importing.runs import discard_import
from citystories.archive.media.converting import conversion_steps
from citystories.archive.media.duplicates import duplicate_steps
from citystories.archive.models import Import
from citystories.jobs.registry import JobError, Progress, every, job
from citystories.tables import TableError

IMPORTS_KEPT_FOR = timedelta(days=14)


@job("archive.import", _("Importing files"), priority=5, speaks=True)
def run_import(*, import_id: int, attempt: int) -> Iterator[Progress]:
    run = Import.objects.filter(pk=import_id, attempt=attempt, finished=False).first()
    if run:
        try:
            yield from import_steps(run)
        except (TableError, OSError) as error:
            raise JobError(str(error)) from error


@job("archive.convert", _("Converting films and recordings"), priority=-10)
def convert_recordings() -> Iterator[Progress]:
    return conversion_steps()


@job("archive.duplicates", _("Looking for duplicate pictures"), priority=-5)
def find_duplicates(*, collection_id: int) -> Iterator[Progress]:
    return duplicate_steps(collection_id)


@job("archive.delete", _("Deleting a collection"))
def delete_large_collection(*, collection_id: int) -> Iterator[Progress]:
    return deletion_steps(collection_id)


@every(3600)
def discard_old_imports() -> None:
    for run in Import.objects.filter(created_at__lt=timezone.now() - IMPORTS_KEPT_FOR):
        if not (run.job and run.job.is_active):
            discard_import(run)
