"""Write a batch of changes.

Items go in by plain SQL, prepared before the transaction opens: building the ORM's statements
took longer than running them, and volunteers wait for the same SQLite lock meanwhile.
"""

import json

from citystories.accounts.models import Event
from citystories.archive.importing.changes import Change, Comparer
from citystories.archive.importing.describing import Description
from citystories.archive.importing.restricting import restrict
from citystories.archive.importing.suggesting import suggest_from_exif
from citystories.archive.media.attaching import set_covers
from citystories.archive.models import Item, Media, SearchText
from citystories.jobs.queue import start_job
from citystories.prepared import preparing_cursor

_WRITTEN = ("record", "children", "from_picture", *Description._fields)
_UPSERT_ITEM = f"""
    INSERT INTO {Item._meta.db_table} (collection_id, identifier, kind, {", ".join(_WRITTEN)})
    VALUES (%s, %s, %s{", %s" * len(_WRITTEN)})
    ON CONFLICT (collection_id, identifier)
    DO UPDATE SET {", ".join(f"{name} = excluded.{name}" for name in _WRITTEN)}
"""
_UPSERT_WORDS = f"""
    INSERT INTO {SearchText._meta.db_table} (item_id, title, text)
    SELECT id, %s, %s FROM {Item._meta.db_table} WHERE collection_id = %s AND identifier = %s
    ON CONFLICT (item_id) DO UPDATE SET title = excluded.title, text = excluded.text
"""
_as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class Writes:
    def __init__(self, comparer: Comparer, changes: list[Change]) -> None:
        self.run, self.collection = comparer.run, comparer.collection
        self.describer = comparer.describer
        self.changes = [change for change in changes if change.outcome in ("created", "updated")]
        self.items, self.words = [], []
        for change in self.changes:
            if not change.rewrites_item:
                continue
            key = self.collection.pk, change.entry.identifier
            rows = _as_json(change.record), _as_json(change.children)
            self.items.append(
                (*key, Item.Kind.IMAGE.value, *rows, not change.record, *change.description)
            )
            text = self.describer.search_text(
                change.entry.identifier, change.description.title, [change.record, *change.children]
            )
            self.words.append((*text, *key))
        self.events = [
            Event(
                by_id=self.run.by_id,
                verb="reimported",
                target=f"item:{change.before['pk']}",
                detail={
                    "columns": ", ".join(cell["column"] for cell in change.differences),
                    "was": {cell["column"]: cell["before"] for cell in change.differences},
                },
            )
            for change in self.changes
            if change.before and change.differences
        ]

    def apply(self) -> None:
        """Call inside a transaction."""
        for change in self.changes:
            if change.before and change.before["identifier"] != change.entry.identifier:
                Item.objects.filter(pk=change.before["pk"]).update(
                    identifier=change.entry.identifier
                )
        with preparing_cursor() as cursor:
            cursor.executemany(_UPSERT_ITEM, self.items)
            cursor.executemany(_UPSERT_WORDS, self.words)
        records = ((c.entry.identifier, c.record) for c in self.changes if c.entry.cells)
        restrict(collection=self.collection, describer=self.describer, records=records)
        Event.objects.bulk_create(self.events)
        if pictured := [change for change in self.changes if change.new_pictures]:
            self._add_pictures(pictured)

    def _add_pictures(self, changes: list[Change]) -> None:
        items = self.collection.items.filter(identifier__in=[c.entry.identifier for c in changes])
        item_ids = dict(items.values_list("identifier", "pk"))
        for change in changes:
            for position, picture in enumerate(change.pictures):
                if picture.pk and picture.position != position:
                    Media.objects.filter(pk=picture.pk).update(position=position)
                picture.item_id, picture.position = item_ids[change.entry.identifier], position
        # A conflict means that another import has just added the same picture.
        new = [picture for change in changes for picture in change.new_pictures]
        Media.objects.bulk_create(new, ignore_conflicts=True)
        set_covers(item_ids.values())
        suggest_from_exif(self.run, new)
        if any(media.awaits_conversion for media in new):
            start_job("archive.convert")
