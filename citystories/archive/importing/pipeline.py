"""The steps of an import's job. A dry run takes the same steps and writes only its report."""

import hashlib
import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import islice
from pathlib import Path
from typing import Any

from django.db import connection, transaction
from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from citystories import tables
from citystories.accounts.models import record
from citystories.archive import readers
from citystories.archive.collections import create_collection, update_collection
from citystories.archive.fields import KNOWN_NAMES
from citystories.archive.importing.changes import Change, Comparer
from citystories.archive.importing.describing import Describer
from citystories.archive.importing.entries import Entry
from citystories.archive.importing.errors import ImportRefused, Problem
from citystories.archive.importing.files import File, list_files
from citystories.archive.importing.matching import PictureIndex
from citystories.archive.importing.picture_entries import picture_entries
from citystories.archive.importing.planning import Plan, kept_mapping, plan_table
from citystories.archive.importing.storing import Writes
from citystories.archive.importing.table_entries import TableEntries
from citystories.archive.importing.unmatched import completed
from citystories.archive.importing.uploaded import whole_uploads
from citystories.archive.importing.uploads import clear_uploads
from citystories.archive.media import kinds
from citystories.archive.media.duplicates import duplicate_steps
from citystories.archive.models import Collection, Import, ImportChange, ImportProblem, Media
from citystories.jobs.queue import start_job
from citystories.jobs.registry import Progress

THREADS = os.cpu_count() or 1
BATCH_ENTRIES, BATCH_PICTURES = 250, max(24, 3 * THREADS)
PREVIEW_ITEMS = 6
OUTCOMES = ("created", "updated", "unchanged", "excluded")
FROM_THE_START: dict[str, Any] = {
    **dict.fromkeys(["cursor", *OUTCOMES, "pictures", "unfetched", "unread_dates"], 0),
    **{"plan": {}, "preview": [], "changed_columns": {}, "unread_date": "", "finished": False},
}


def import_steps(run: Import) -> Iterator[Progress]:
    yield Progress(0, 0, _("Reading the files"))
    ours = Import.objects.filter(pk=run.pk, attempt=run.attempt)
    collection = run.collection or Collection()
    with ExitStack() as stack:
        files = list_files([Path(source) for source in run.sources], stack, whole_uploads(run))
        index = PictureIndex(file for file in files if str(file.path) != run.spreadsheet)
        bad_rows: list[tables.TableError] = []
        named = _named_table(run)
        table = _table(named, files, bad_rows, stack)
        if not table and not index:
            raise ImportRefused(
                _("There is no spreadsheet and no picture, recording or text among these files.")
            )

        fingerprint = _fingerprint([named, *files] if named else files)
        if run.plan.get("fingerprint") != fingerprint:
            plan, problems = _plan(run, table, files, index, collection)
            plan["fingerprint"] = fingerprint
            with transaction.atomic():
                if not ours.update(**FROM_THE_START | {"plan": plan}):
                    return
                run.problems.all().delete()
                run.changes.all().delete()
                _save_problems(run, problems)
                if not run.dry_run:
                    collection = _prepare_collection(run, plan)
            run.refresh_from_db()
        elif not run.dry_run and not collection.pk:
            raise ImportRefused(_("The collection was deleted during the import."))

        entries: Iterable[Entry | Problem]
        if table:
            entries = TableEntries(table, bad_rows, run.plan, index, collection)
            total = entries.total
        else:
            entries = picture_entries(index, collection)
            total = len(entries)
        if index:
            entries = completed(entries, index, _pairs(run, collection))
        describer = _describer(run.plan)
        threads = stack.enter_context(ThreadPoolExecutor(THREADS))
        comparer = Comparer(run, collection, describer, table.name if table else "", threads)
        note = _("Checking what would change") if run.dry_run else _("Importing")
        analyse_at = BATCH_ENTRIES
        for batch in _batches(islice(entries, run.cursor, None), run.fetch_media):
            if not _advance(run, ours, comparer, batch):
                return
            if not run.dry_run and run.cursor >= analyse_at:
                analyse_at = 8 * run.cursor
                _analyse()
            yield Progress(min(run.cursor, total), total, note)

    if not run.dry_run and ours.filter(pictures__gt=0).exists():
        yield from duplicate_steps(collection.pk)
    with transaction.atomic():
        if ours.filter(finished=False).update(finished=True) and not run.dry_run:
            counts = ours.values("created", "updated", "unchanged", "pictures").get()
            record(run.by, "imported", collection, **counts)
            start_job("campaigns.extend", collection_id=collection.pk)
            if run.look_up_names:
                start_job("knowledge.switch_on", collection_id=collection.pk, user_id=run.by_id)
            start_job("knowledge.link", collection_id=collection.pk)
    if not run.dry_run and ours.exists():
        clear_uploads(run)


def _analyse() -> None:
    """PostgreSQL takes a new collection for empty until it looks, and rereads it for each item."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE (SKIP_LOCKED) archive_item (collection_id)")


def _pairs(run: Import, collection: Collection) -> dict[str, str]:
    """What was paired by hand, for this import or an earlier one."""
    earlier = Media.objects.filter(item__collection=collection.pk or 0, is_paired=True)
    return dict(earlier.values_list("name", "item__identifier")) | run.pairs


def _named_table(run: Import) -> File | None:
    for upload in whole_uploads(run, table=True)[-1:]:
        return File(Path(upload.path).name, Path(upload.path), upload=upload)
    return File(run.spreadsheet, Path(run.spreadsheet)) if run.spreadsheet else None


def _table(
    named: File | None, files: list[File], bad_rows: list[tables.TableError], stack: ExitStack
) -> tables.Table | None:
    """The spreadsheet that was named, or else the one that lies among the pictures."""
    if named and not named.upload:
        path = named.path
    else:
        found = [file for file in files if file.suffix in tables.SUFFIXES - {".txt"}]
        others = [file for file in files if file.suffix in readers.SUFFIXES - tables.SUFFIXES]
        # Many XML or JSON files are a scanner's notes on each picture, and no catalogue.
        found = [named] if named else found or (others if len(others) == 1 else [])
        if not found:
            return None
        if len(found) > 1:
            raise ImportRefused(
                _(
                    "There are several spreadsheets among the pictures (%(names)s). "
                    "Choose the one to import, or take them out."
                )
                % {"names": ", ".join(file.name for file in found[:5])}
            )
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        path = Path(folder, found[0].name.rpartition("/")[2])
        with found[0].open() as content, path.open("wb") as copy:
            shutil.copyfileobj(content, copy)
    table = readers.read_catalogue(
        path, expect=KNOWN_NAMES, verbatim=True, on_bad_row=bad_rows.append
    )
    if next(table.rows, None) is None:
        empty = _("there are no rows below the column names. Check that it is the right file.")
        raise bad_rows[0] if bad_rows else tables.TableError(table.name, empty)
    return table


def _fingerprint(files: list[File]) -> str:
    digest = hashlib.sha256()
    for file in {file.upload or file.path: file for file in files}.values():
        if file.upload:  # It never changes.
            digest.update(f"{file.upload.pk} ".encode())
            continue
        with suppress(OSError):  # It is reported when its turn comes.
            about = file.path.stat()
            digest.update(os.fsencode(f"{file.path} {about.st_size} {about.st_mtime_ns}"))
    return digest.hexdigest()


def _plan(
    run: Import,
    table: tables.Table | None,
    files: list[File],
    index: PictureIndex,
    collection: Collection,
) -> tuple[Plan, list[Problem]]:
    plan = Plan(columns=[], earlier=collection.mapping, notes=[], fingerprint="")
    problems: list[Problem] = []
    if table:
        plan, problems = plan_table(table, index, collection, dict(run.mapping))
        if not _named_table(run):
            note = _("%(name)s lay among the pictures, and was taken as their spreadsheet.")
            plan["notes"].append(note % {"name": table.name})
        if not (index or run.fetch_media or collection.columns):
            plan["notes"].append(_("No pictures came with it. They can be imported later."))
    elif run.mapping:
        raise ImportRefused(_("A mapping needs a spreadsheet, and there are only pictures."))
    if twins := sum(len(same) - len(index.distinct(same)) for same in index.by_stem.values()):
        plan["notes"].append(
            _("Files that differ from another only in their ending count as one picture: %(n)d.")
            % {"n": twins}
        )
    taken = kinds.SUFFIXES | tables.SUFFIXES | (readers.SUFFIXES if table else set())
    if others := [file.name for file in files if file.suffix not in taken]:
        plan["notes"].append(
            _("Files left out as no picture, recording, PDF or text: %(count)d, such as %(name)s.")
            % {"count": len(others), "name": others[0]}
        )
    return plan, problems


def _prepare_collection(run: Import, plan: Plan) -> Collection:
    collection = run.collection or create_collection(
        slug=run.slug, title=run.title or run.slug.replace("-", " ").capitalize(), by=run.by
    )
    if run.visibility:
        update_collection(collection=collection, by=run.by, visibility=run.visibility)
    names = [column["name"] for column in plan["columns"] if column["kept"]]
    collection.columns = list(dict.fromkeys([*collection.columns, *names]))
    collection.mapping = plan["earlier"] | kept_mapping(plan)
    collection.save(update_fields=["columns", "mapping"])
    return collection


def _describer(plan: Plan) -> Describer:
    """A field that this table has no column for is still read from the earlier import's."""
    mapping = kept_mapping(plan)
    return Describer(
        {column: f for column, f in plan["earlier"].items() if f not in mapping.values()} | mapping
    )


def _batches(entries: Iterable[Entry | Problem], fetching: bool) -> Iterator[list[Entry | Problem]]:
    batch: list[Entry | Problem] = []
    picture_count = 0
    for entry in entries:
        batch.append(entry)
        if isinstance(entry, Entry):
            picture_count += len(entry.pictures) or fetching * len(entry.media_urls)
        if len(batch) >= BATCH_ENTRIES or picture_count >= BATCH_PICTURES:
            yield batch
            batch, picture_count = [], 0
    if batch:
        yield batch


def _advance(
    run: Import, ours: QuerySet[Import], comparer: Comparer, batch: list[Entry | Problem]
) -> bool:
    """Store a batch together with the cursor past it. False if the run is no longer ours."""
    changes = comparer.compare([entry for entry in batch if isinstance(entry, Entry)])
    problems = [entry for entry in batch if isinstance(entry, Problem)]
    problems += [problem for change in changes for problem in change.problems]
    problems.sort(key=lambda problem: (problem.row is None, problem.row))
    outcomes = Counter(change.outcome for change in changes)
    described = [
        change.description for change in changes if change.entry.cells and not change.excluded
    ]
    unread = [d.date for d in described if d.date and d.year_from is None and d.year_to is None]
    counts = {name: outcomes[name] for name in OUTCOMES}
    counts["pictures"] = sum(len(change.new_pictures) for change in changes)
    counts["unread_dates"] = len(unread)
    run.unread_date = run.unread_date or next(iter(unread), "")[:80]
    counts["unfetched"] = sum(bool(c.addresses) and not c.pictures for c in changes)
    changed = (change for change in changes if change.outcome in ("created", "updated"))
    run.preview += map(_summary, islice(changed, PREVIEW_ITEMS - len(run.preview)))
    differing = [
        ImportChange(
            run=run,
            identifier=c.entry.identifier,
            title=c.description.title[:200],
            cells=c.differences,
        )
        for c in changes
        if c.differences
    ]
    columns = Counter(name for c in differing for name in {cell["column"] for cell in c.cells})
    run.changed_columns = dict(Counter(run.changed_columns) + columns)
    writes = None if run.dry_run else Writes(comparer, changes)

    with transaction.atomic():
        # Conditional, so that a worker which was taken for dead cannot count a batch twice.
        if not ours.filter(cursor=run.cursor).update(
            cursor=run.cursor + len(batch),
            preview=run.preview,
            changed_columns=run.changed_columns,
            unread_date=run.unread_date,
            **{name: F(name) + count for name, count in counts.items()},
        ):
            return False
        _save_problems(run, problems)
        ImportChange.objects.bulk_create(differing)
        if writes:
            writes.apply()
    run.cursor += len(batch)
    return True


def _summary(change: Change) -> dict[str, Any]:
    years = change.description.year_from, change.description.year_to
    return {
        "identifier": change.entry.identifier,
        "outcome": change.outcome,
        "title": change.description.title[:200],
        "date": change.description.date[:80],
        "years": "–".join(dict.fromkeys(str(year or "") for year in years)),
        "place": change.description.place[:120],
        "pictures": [picture.name for picture in change.new_pictures[:4]],
        "cells": change.differences[:5],
    }


def _save_problems(run: Import, problems: list[Problem]) -> None:
    ImportProblem.objects.bulk_create(ImportProblem(run=run, **p._asdict()) for p in problems)
