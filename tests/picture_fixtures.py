"""A few drawn pictures, found through the real listener by a stand-in that sees only colours."""

import io
import threading

import numpy as np
import pytest
from PIL import Image, ImageDraw

from citystories.archive import embeddings
from citystories.archive.importing.runs import import_now
from citystories.explore.pictures.indexing import embedding_steps, tracing_steps
from citystories.explore.pictures.listening import Listener

COLOURS = {"red": 0, "rouge": 0, "rot": 0, "green": 1, "blue": 2}
ROOF = [[[0.1, 0.8], [0.5, 0.15], [0.9, 0.8]]]
STEPS = [[[0.1, 0.2], [0.4, 0.2], [0.4, 0.5], [0.7, 0.5], [0.7, 0.85], [0.9, 0.85]]]
# Each one's left and right half, and the lines on it.
DRAWN = {
    "roof": ("#c33", "#c33", ROOF),
    "steps": ("#c33", "#c33", STEPS),
    "sea": ("#33c", "#33c", []),
    "shore": ("#3c3", "#33c", []),
    "meadow": ("#3c3", "#3c3", []),
}


class ColourEncoder:
    def pictures(self, pictures):
        pixels = [np.asarray(each.convert("RGB")).argmax(axis=2).ravel() for each in pictures]
        counts = np.array([np.bincount(each, minlength=4) for each in pixels], np.float32)
        return counts / np.linalg.norm(counts, axis=1, keepdims=True)

    def items(self, views):
        return self.pictures([group[0] for group in views])

    def texts(self, texts):
        return np.eye(4, dtype=np.float32)[[COLOURS.get(text.lower(), 3) for text in texts]]


def drawn(name, size=(300, 200)):
    left, right, strokes = DRAWN[name]
    picture = Image.new("RGB", size, left)
    pen = ImageDraw.Draw(picture)
    pen.rectangle((size[0] // 2, 0, *size), right)
    for stroke in strokes:
        pen.line([(x * size[0], y * size[1]) for x, y in stroke], "#400", size[0] // 50)
    return picture


def as_file(picture, name="mine.jpg", **options):
    picture.save(file := io.BytesIO(), "JPEG", **options)
    file.name = name
    file.seek(0)
    return file


@pytest.fixture
def album(transactional_db, tmp_path, settings, monkeypatch):
    """Its items by name. None has a word of text but a number."""
    settings.ENCODER, settings.HOME = "colours", tmp_path
    monkeypatch.setattr(embeddings, "load_encoder", lambda name: ColourEncoder())
    (folder := tmp_path / "album").mkdir()
    for number, name in enumerate(DRAWN):
        drawn(name).save(folder / f"{number}.png")
    collection = import_now(folder, slug="album", visibility="public").collection
    return dict(zip(DRAWN, collection.items.order_by("identifier"), strict=True))


@pytest.fixture
def listener(album):
    for steps in (tracing_steps, embedding_steps):
        list(steps())
    with Listener() as server:
        server.refresh()
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
