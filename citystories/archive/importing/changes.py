"""Compare a batch of entries with the collection, and make the copies of new pictures.

All that is slow happens here, before any transaction. An import adds and corrects; it never
takes away a column, a child row or a picture that an earlier one brought.
"""

import hashlib
from collections import defaultdict
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils.translation import gettext as _

from citystories.archive.collections import picture_folder
from citystories.archive.importing.describing import Describer, Description
from citystories.archive.importing.entries import Entry
from citystories.archive.importing.errors import ImportRefused, Problem
from citystories.archive.importing.files import File
from citystories.archive.importing.matching import path_parts, stem
from citystories.archive.models import Collection, Item, Media
from citystories.archive.pictures import PictureError, check_picture, make_copies

STORED = ("pk", "identifier", "record", "children", *Description._fields)


@dataclass(slots=True)
class Change:
    entry: Entry
    before: dict[str, Any] | None  # the item's `STORED` values
    record: dict[str, str]
    children: list[dict[str, str]]
    description: Description
    pictures: list[Media]  # all that the item will have, in order; the new ones are unsaved
    problems: list[Problem] = field(default_factory=list)

    @property
    def new_pictures(self) -> list[Media]:
        return [picture for picture in self.pictures if picture.pk is None]

    @property
    def rewrites_item(self) -> bool:
        before = self.before
        return (
            before is None
            or before["identifier"] != self.entry.identifier
            or (before["record"], before["children"]) != (self.record, self.children)
            or _description(before) != self.description
        )

    @property
    def outcome(self) -> str:
        if self.before is None:
            return "created" if self.record or self.pictures else "skipped"
        return "updated" if self.rewrites_item or self.new_pictures else "unchanged"


@dataclass
class Comparer:
    collection: Collection  # unsaved in the dry run of a first import
    describer: Describer
    table_name: str
    threads: Executor
    dry_run: bool

    def compare(self, entries: list[Entry]) -> list[Change]:
        stored: dict[str, dict[str, Any]] = {}
        pictures: dict[int, list[Media]] = defaultdict(list)
        if self.collection.pk:
            wanted = [e.identifier for e in entries] + [e.formerly for e in entries if e.formerly]
            items = Item.objects.filter(collection=self.collection, identifier__in=wanted)
            stored = {values["identifier"]: dict(values) for values in items.values(*STORED)}
        if stored and any(entry.pictures or entry.missing for entry in entries):
            for picture in Media.objects.filter(item__in=[v["pk"] for v in stored.values()]):
                pictures[picture.item_id].append(picture)

        changes = []
        for entry in entries:
            before = stored.get(entry.identifier) or stored.get(entry.formerly)
            changes.append(self._merge(entry, before, pictures[before["pk"]] if before else []))
        pending = [
            [
                self.threads.submit(self._picture, change, *wanted)
                for wanted in change.entry.pictures
            ]
            for change in changes
        ]
        for change, futures in zip(changes, pending, strict=True):
            if futures:
                _add_pictures(change, [future.result() for future in futures])
        return changes

    def _merge(self, entry: Entry, before: dict[str, Any] | None, had: list[Media]) -> Change:
        record, children = entry.cells, entry.children
        if before:
            record = before["record"] | record
            children = self._merge_children(before["children"], children)
        if entry.cells:
            description = self.describer.describe(record)
        else:
            description = _description(before) if before else Description()
        change = Change(entry, before, record, children, description, had)

        if entry.missing:
            stems = {stem(picture.name) for picture in had} | ({""} if had else set())
            change.problems += [problem for key, problem in entry.missing if key not in stems]
        unplaced = entry.cells and description.latitude is None
        if unplaced and (written := self.describer.position_text(record)):
            cause = _(
                '"%(text)s" is not a latitude and a longitude in decimal degrees, such as '
                "46.2, 6.15. The row goes in without a position."
            ) % {"text": ", ".join(filter(None, written))[:80]}
            change.problems.append(Problem(self.table_name, entry.row, cause))
        return change

    def _merge_children(
        self, old: list[dict[str, str]], new: list[dict[str, str]]
    ) -> list[dict[str, str]]:
        if not old or not new:
            return old or new
        columns = self.describer.columns
        naming = columns.get("identifier", []) + columns.get("file", [])[:1]

        def key(cells: dict[str, str]) -> list[str]:
            return [cells.get(column, "").strip() for column in naming]

        unseen, merged = list(old), []
        for cells in new:
            earlier = next((other for other in unseen if key(other) == key(cells)), None)
            if earlier is not None:
                unseen.remove(earlier)
            merged.append((earlier or {}) | cells)
        return old if all(cells in old for cells in merged) else merged + unseen

    def _picture(self, change: Change, row: int | None, file: File) -> Media | Problem:
        """Runs in a thread, so it leaves the database alone."""
        try:
            with file.open() as content:
                checksum = hashlib.file_digest(content, "sha256").hexdigest()  # type: ignore[call-overload]
                for known in change.pictures:
                    if known.checksum == checksum:
                        return known
                content.seek(0)
                picture = Media(name=file.name, checksum=checksum)
                if self.dry_run:
                    check_picture(content)
                    return picture
                copies = make_copies(content)
        except (PictureError, OSError) as error:
            why = str(error)
            if isinstance(error, OSError):
                why = _("cannot be read (%(why)s). Copy it again.") % {"why": error.strerror or why}
            if row is None:
                return Problem(file.name, None, _("it %(why)s") % {"why": why})
            cause = _('"%(name)s" %(why)s The row goes in without it.')
            return Problem(self.table_name, row, cause % {"name": file.name, "why": why})

        # The same name on every run, so that a killed one leaves no orphans behind.
        key = hashlib.sha256(f"{checksum} {change.entry.identifier}".encode()).hexdigest()[:32]
        base = f"{picture_folder(self.collection.pk)}/{key[:2]}/{key}"
        picture.web = _save(f"{base}.jpg", copies.web)
        picture.thumb = _save(f"{base}-thumb.jpg", copies.thumb)
        picture.width, picture.height = copies.width, copies.height
        return picture


def _description(values: dict[str, Any]) -> Description:
    return Description(*[values[name] for name in Description._fields])


def _add_pictures(change: Change, results: list[Media | Problem]) -> None:
    change.problems += [result for result in results if isinstance(result, Problem)]
    found = list({r.checksum: r for r in results if isinstance(r, Media)}.values())
    if all(picture.pk for picture in found):
        return
    # A new scan takes the place of the picture that had its name, which moves to the end.
    order, replaced = list(change.pictures), []
    for number, picture in enumerate(found):
        if picture.pk:
            continue
        older = next((p for p in order if p not in found and _same_name(p, picture)), None)
        later = next((p for p in found[number + 1 :] if p.pk), None)
        if older:
            order[order.index(older)] = picture
            replaced.append(older)
        else:
            order.insert(order.index(later) if later else len(order), picture)
    change.pictures = order + replaced


def _same_name(one: Media, other: Media) -> bool:
    return all(a == b for a, b in zip(path_parts(one.name), path_parts(other.name), strict=False))


def _save(name: str, content: bytes) -> str:
    try:
        if default_storage.exists(name):
            if default_storage.size(name) == len(content):
                return name
            default_storage.delete(name)  # cut short by a kill
        return default_storage.save(name, ContentFile(content))
    except OSError as error:
        raise ImportRefused(
            _("Pictures cannot be stored (%(why)s). Mend that, then import again.")
            % {"why": error.strerror or error}
        ) from error
