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
from mlcore.retrieval.index import Floats, Ids, Scan

Scores = dict[int, float]

ALIKE = 0.6  # the cosine from which two pictures count as alike
SHORTLIST = 32  # by embedding, and as many by outline, are tried as a cut-out's original
TRACED_SHARE = 0.25  # of the pictures, the nearest by embedding, are searched by outline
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
        self, *, words: str, like: str, allowed: Ids | None, limit: int, guess: bool = False
    ) -> list[tuple[int, float]]:
        if like:
            example = example_of(like)
            found = (self._drawn if example.strokes else self._alike)(example, allowed, limit + 1)
            if example.media:
                found.pop(example.media.item_id, None)
        else:
            found = self._meant(words, allowed, limit, meaning.GUESS if guess else meaning.MATCH)
        return sorted(found.items(), key=lambda hit: -hit[1])[:limit]

    def _meant(self, words: str, allowed: Ids | None, limit: int, least: float) -> Scores:
        if not (words and self.looks.index):
            return {}
        return self.looks.scan(self._text(words), allowed).best(limit, least)

    def _alike(self, example: Example, allowed: Ids | None, limit: int) -> Scores:
        if not self.looks.index or (vector := self._picture(example.like)) is None:
            return {}
        looks = self.looks.scan(vector, allowed)
        found = looks.best(limit, ALIKE)
        if (example.upload or example.box) and (picture := example.picture()):
            found |= self._originals(picture, looks)
        return found

    def _originals(self, picture: Image.Image, looks: Scan) -> Scores:
        """The items that the picture is a copy or a cut-out of. They outscore any cosine."""
        lines = self.lines.scan(outlines.of_cutout(picture), looks.upper(TRACED_SHARE))
        items = [*looks.best(SHORTLIST), *lines.best(SHORTLIST)]
        shortlist = Shapes.objects.filter(media__item__in=items)
        rows = [row for row in shortlist.values_list("media__item", "miniature") if row[1]]
        fits = copies.originals(
            copies.miniature(picture), [np.frombuffer(row[1], np.int8) for row in rows]
        )
        return {rows[number][0]: 1 + fit for number, fit in reversed(fits)}

    def _drawn(self, example: Example, allowed: Ids | None, limit: int) -> Scores:
        """Over a picture: what is like that picture, and the more so where it has those lines."""
        lines = outlines.of_strokes(example.strokes)
        if not example.has_picture:
            return self.lines.scan(lines, allowed).best(limit, outlines.MATCH)
        alike = self._alike(example, allowed, limit)
        drawn = self.lines.scan(lines, np.array(list(alike), int)).best(len(alike))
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
