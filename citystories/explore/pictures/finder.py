"""Rank items by meaning, example or sketch. This runs in the model process."""

import threading
from functools import cached_property, lru_cache

import numpy as np
from PIL import Image

from citystories.archive.embeddings import embeddings, encoder
from citystories.explore.pictures.examples import Example, example_of
from citystories.explore.pictures.indexing import Mirror
from citystories.explore.pictures.models import Shapes
from mlcore.retrieval import copies, meaning, outlines
from mlcore.retrieval.index import Floats, Ids

Scores = dict[int, float]

ALIKE = 0.6  # the cosine from which two pictures count as alike
SHORTLIST = 32  # by embedding, and as many by outline, are tried as a cut-out's original
REMEMBERED = 256  # queries, since a page, its facets and its next page all ask the same


class Finder:
    def __init__(self) -> None:
        self.looks, self.lines = Mirror(embeddings()), Mirror(Shapes.objects.all())
        self._encoding = threading.Lock()
        self._text = lru_cache(REMEMBERED)(self._encode_text)
        self._picture = lru_cache(REMEMBERED)(self._encode_picture)

    def catch_up(self) -> None:
        self.looks.catch_up()
        self.lines.catch_up()

    def check(self) -> None:
        self.looks, self.lines = self.looks.checked(), self.lines.checked()

    @cached_property
    def empty_phrases(self) -> Floats:
        return encoder().texts(meaning.EMPTY_PHRASES)

    def rank(
        self, *, words: str, like: str, allowed: Ids | None, limit: int
    ) -> list[tuple[int, float]]:
        if like:
            example = example_of(like)
            found = (self._drawn if example.strokes else self._alike)(example, allowed, limit + 1)
            if example.media:
                found.pop(example.media.item_id, None)
        else:
            found = self._meant(words, allowed, limit)
        return sorted(found.items(), key=lambda hit: -hit[1])[:limit]

    def _meant(self, words: str, allowed: Ids | None, limit: int) -> Scores:
        if not (words and self.looks.index):
            return {}
        return _search(self.looks, self._text(words), allowed, limit, meaning.MATCH)

    def _alike(self, example: Example, allowed: Ids | None, limit: int) -> Scores:
        if not self.looks.index or (vector := self._picture(example.like)) is None:
            return {}
        near = _search(self.looks, vector, allowed, max(limit, SHORTLIST), -1)
        found = {item: score for item, score in near.items() if score >= ALIKE}
        if (example.upload or example.box) and (picture := example.picture()):
            found |= self._originals(picture, list(near)[:SHORTLIST], allowed)
        return found

    def _originals(self, picture: Image.Image, near: list[int], allowed: Ids | None) -> Scores:
        """The items that the picture is a copy or a cut-out of. They outscore any cosine."""
        traced = _search(self.lines, outlines.of_cutout(picture), allowed, SHORTLIST, 0)
        shortlist = Shapes.objects.filter(media__item__in=[*near, *traced])
        rows = [row for row in shortlist.values_list("media__item", "miniature") if row[1]]
        fits = copies.originals(
            copies.miniature(picture), [np.frombuffer(row[1], np.int8) for row in rows]
        )
        return {rows[number][0]: 1 + fit for number, fit in reversed(fits)}

    def _drawn(self, example: Example, allowed: Ids | None, limit: int) -> Scores:
        """Over a picture: what is like that picture, and the more so where it has those lines."""
        lines = outlines.of_strokes(example.strokes)
        if not example.has_picture:
            return _search(self.lines, lines, allowed, limit, outlines.MATCH)
        alike = self._alike(example, allowed, limit)
        drawn = _search(self.lines, lines, np.array(list(alike), int), len(alike), -1)
        return {item: (min(alike[item], 1) + score) / 2 for item, score in drawn.items()}

    def _encode_text(self, words: str) -> Floats:
        with self._encoding:
            return meaning.contrast(encoder().texts([words])[0], self.empty_phrases)[None]

    def _encode_picture(self, like: str) -> Floats | None:
        example = example_of(like)
        if example.media and not example.box:
            stored = embeddings().filter(media=example.media).values_list("vector", flat=True)
            if vector := stored.first():
                return np.frombuffer(vector, np.float16).astype(np.float32)[None]
        if (picture := example.picture()) is None:
            return None
        with self._encoding:
            return encoder().pictures([picture])


def _search(
    mirror: Mirror, queries: Floats, allowed: Ids | None, limit: int, floor: float
) -> Scores:
    return dict(mirror.index.search(queries, allowed, limit, floor)) if mirror.index else {}
