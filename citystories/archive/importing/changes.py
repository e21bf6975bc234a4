"""Compare a batch of entries with the collection, and make the copies of new pictures.

All that is slow happens here, before any transaction. An import adds and corrects; it never
takes away a column, a child row or a picture that an earlier one brought.
"""

from collections import defaultdict
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from citystories.archive.importing import differences
from citystories.archive.importing.bringing import Bringer
from citystories.archive.importing.describing import Describer, Description
from citystories.archive.importing.differences import Difference
from citystories.archive.importing.entries import Entry
from citystories.archive.importing.errors import Problem
from citystories.archive.importing.licences import admits
from citystories.archive.importing.matching import path_parts, stem
from citystories.archive.media.kinds import kind_of
from citystories.archive.models import Collection, Import, ImportProblem, Item, Media

STORED = (
    *("pk", "identifier", "record", "children", "status", "is_sensitive", "embargo_until"),
    *Description._fields,
)


@dataclass(slots=True)
class Change:
    entry: Entry
    before: dict[str, Any] | None  # the item's `STORED` values
    record: dict[str, str]
    children: list[dict[str, str]]
    description: Description
    pictures: list[Media]  # all that the item will have, in order; the new ones are unsaved
    problems: list[Problem] = field(default_factory=list)
    differences: list[Difference] = field(default_factory=list)  # if the item was there
    rewrites_item: bool = True
    excluded: bool = False  # by the licence filter

    @property
    def new_pictures(self) -> list[Media]:
        return [picture for picture in self.pictures if picture.pk is None]

    @property
    def outcome(self) -> str:
        if self.excluded:
            return "excluded"
        if self.before is None:
            return "created" if self.record or self.pictures else "skipped"
        return "updated" if self.rewrites_item or self.differences else "unchanged"

    @property
    def addresses(self) -> list[str]:
        """Those worth fetching. They mostly lead to smaller copies of the archive's own files."""
        if not self.entry.media_urls or self.entry.pictures or self.excluded:
            return []
        fetched = (picture.source.startswith(("http://", "https://")) for picture in self.pictures)
        return self.entry.media_urls if all(fetched) else []


@dataclass
class Comparer:
    run: Import
    collection: Collection  # unsaved in the dry run of a first import
    describer: Describer
    table_name: str
    threads: Executor

    def __post_init__(self) -> None:
        self.bringer = Bringer(self.run, self.collection.pk, self.table_name)

    def compare(self, entries: list[Entry]) -> list[Change]:
        stored: dict[str, dict[str, Any]] = {}
        pictures: dict[int, list[Media]] = defaultdict(list)
        if self.collection.pk:
            wanted = [e.identifier for e in entries] + [e.formerly for e in entries if e.formerly]
            items = Item.objects.filter(collection=self.collection, identifier__in=wanted)
            stored = {values["identifier"]: dict(values) for values in items.values(*STORED)}
        if stored and any(entry.pictures or entry.missing or entry.media_urls for entry in entries):
            for picture in Media.objects.filter(item__in=[v["pk"] for v in stored.values()]):
                pictures[picture.item_id].append(picture)

        changes = []
        for entry in entries:
            before = stored.get(entry.identifier) or stored.get(entry.formerly)
            changes.append(self._merge(entry, before, pictures[before["pk"]] if before else []))
        pending = [self._bring(change) for change in changes]
        for change, futures in zip(changes, pending, strict=True):
            if futures:
                _add_pictures(change, [future.result() for future in futures])
        return changes

    def _bring(self, change: Change) -> list[Future[Media | Problem]]:
        if change.excluded:
            return []
        submit, entry, had = self.threads.submit, change.entry, change.pictures
        if self.run.fetch_media and (urls := change.addresses):
            return [submit(self.bringer.from_address, entry, had, url) for url in urls]
        return [submit(self.bringer.from_file, entry, had, *wanted) for wanted in entry.pictures]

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
        if before:
            self._find_differences(change, before)
        elif not admits(self.run.licences, description.rights_uri):
            change.excluded = True
            return change

        if entry.missing and not (self.run.fetch_media and change.addresses):
            known = {stem(picture.name) for picture in had} | ({""} if had else set())
            about = ImportProblem.Lacks.FILE, entry.identifier, description.title[:200]
            change.problems += [
                Problem(*problem[:3], *about, wanted=key)
                for key, problem in entry.missing
                if key not in known and not any(picture.is_paired for picture in had)
            ]
        if entry.cells:
            causes = self.describer.unread(record, description)
            change.problems += [Problem(self.table_name, entry.row, cause) for cause in causes]
        return change

    def _find_differences(self, change: Change, before: dict[str, Any]) -> None:
        now = change.entry.identifier, change.record, change.children, change.description
        then = before["identifier"], before["record"], before["children"], _description(before)
        change.rewrites_item = now != then
        if change.rewrites_item:
            change.differences = differences.in_rows(before, *now[1:])
        if now[0] != then[0]:
            change.differences.append(differences.difference(_("known as"), then[0], now[0]))
        if change.entry.cells and self.describer.restricts:
            marks = self.describer.restrictions(change.record)
            change.differences += differences.in_restrictions(before, marks)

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
    if change.before:
        names = (", ".join(p.name for p in some) for some in (replaced, change.new_pictures))
        change.differences.append(differences.difference(_("files"), *names))


def _same_name(one: Media, other: Media) -> bool:
    pairs = zip(path_parts(one.name), path_parts(other.name), strict=False)
    return kind_of(one.name) == kind_of(other.name) and all(a == b for a, b in pairs)
