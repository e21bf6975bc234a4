"""Describe every picture in the background, and follow the descriptions into memory."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
from django.db.models import Count, Exists, OuterRef, QuerySet, Sum
from django.utils.translation import gettext as _

from citystories.archive.embeddings import BATCH, embed_media, embeddings, open_picture
from citystories.archive.models import Item, Media
from citystories.explore.pictures.models import Shapes
from citystories.jobs.registry import Progress
from mlcore.retrieval import copies, outlines
from mlcore.retrieval.index import Floats, Ids, Scan, VectorIndex

# The poster of a sound or a text shows nothing of it.
PICTURED = (Item.Kind.IMAGE, Item.Kind.VIDEO, Item.Kind.DOCUMENT)
ROWS_AT_ONCE = 2000


def pictures() -> QuerySet[Media]:
    return Media.objects.filter(kind__in=PICTURED)


def lacking(described: QuerySet[Any]) -> QuerySet[Media]:
    return pictures().filter(~Exists(described.filter(media=OuterRef("pk"))))


def tracing_steps() -> Iterator[Progress]:
    return _steps(Shapes.objects.all(), trace_media, _("Tracing the pictures' outlines"))


def embedding_steps() -> Iterator[Progress]:
    return _steps(embeddings(), embed_media, _("Looking at the pictures"))


def _steps(
    described: QuerySet[Any], describe: Callable[[Sequence[Media]], None], note: str
) -> Iterator[Progress]:
    missing, last = lacking(described).order_by("pk"), 0
    total = pictures().count()
    done = total - missing.count()
    while batch := list(missing.filter(pk__gt=last)[:BATCH]):
        yield Progress(min(done, total), total, note)
        describe(batch)
        last, done = batch[-1].pk, done + len(batch)
    yield Progress(total, total, note)


def trace_media(batch: Sequence[Media]) -> None:
    traced = [Shapes(media=media, vector=b"", miniature=b"") for media in batch]
    for shapes in traced:
        if picture := open_picture(shapes.media):
            shapes.vector = outlines.of_picture(picture).astype(np.float16).tobytes()
            shapes.miniature = copies.miniature(picture).tobytes()
    Shapes.objects.bulk_create(traced, ignore_conflicts=True)


class Mirror:
    """A table of vectors as an index in memory, owned by their items."""

    def __init__(self, table: QuerySet[Any]) -> None:
        self.table = table
        self.index: VectorIndex | None = None
        self.last = self.rows = self.owner_sum = 0

    def catch_up(self) -> None:
        new = self.table.filter(pk__gt=self.last).order_by("pk")
        stream = new.values_list("pk", "media__item", "media__kind", "vector").iterator()
        while rows := list(islice(stream, ROWS_AT_ONCE)):
            if found := [row for row in rows if row[2] in PICTURED and row[3]]:
                vectors = np.array([np.frombuffer(row[3], np.float16) for row in found])
                self.index = self.index or VectorIndex(vectors)
                self.index.add(vectors, np.array([row[1] for row in found]))
            self.last, self.rows = rows[-1][0], self.rows + len(rows)
            self.owner_sum += sum(row[1] for row in rows)

    def scan(self, queries: Floats, allowed: Ids | None) -> Scan:
        if self.index is None:
            return Scan(np.empty(0, np.int64), np.empty(0, np.float32))
        return self.index.scan(queries, allowed)

    def checked(self) -> "Mirror":
        """Itself; or a new one, if a picture was deleted, moved to another item or stored late."""
        read = self.table.filter(pk__lte=self.last)
        now = read.aggregate(rows=Count("pk"), owners=Sum("media__item", default=0))
        if (now["rows"], now["owners"]) == (self.rows, self.owner_sum):
            return self
        mirror = Mirror(self.table)
        mirror.catch_up()
        return mirror
