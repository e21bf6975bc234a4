"""Queries through page and API on a large simulated archive, and the index's recall and memory.

Its vectors are noisy blends of those of a few real pictures, so they crowd as real ones do.
The listener runs in this process, and is reached over loopback as the model process would be.
"""

import threading
import time

import numpy as np
import psutil
from django.conf import settings
from django.core.management import call_command
from django.db import transaction
from django.db.models import F
from django.test import Client
from PIL import Image

from benchmarks.pictures import simulation
from benchmarks.pictures.quality import NAMES, as_upload
from citystories.archive.embeddings import encoder
from citystories.archive.models import Collection, Embedding, Item, Media
from citystories.explore.pictures import examples
from citystories.explore.pictures.listening import Listener
from citystories.explore.pictures.models import Shapes
from mlcore.retrieval import copies, meaning, outlines

REAL, QUERIES, AT_ONCE = 60, 10, 5000
COLLECTIONS = {"small": 0.01, "half": 0.5, "rest": 0.49}


def blends(real, count, rng):
    weights = rng.dirichlet(np.full(len(real), 0.03), count).astype(np.float32)
    noise = rng.standard_normal((count, real.shape[1]), np.float32)
    mixed = weights @ real + noise * 0.35 / np.sqrt(real.shape[1])
    return (mixed / np.linalg.norm(mixed, axis=1, keepdims=True)).astype(np.float16)


@transaction.atomic
def fill(pictures, count, rng):
    looks = blends(encoder().pictures(pictures), count, rng)
    lines = blends(np.array([outlines.of_picture(each) for each in pictures]), count, rng)
    miniatures = [copies.miniature(picture).tobytes() for picture in pictures]
    made = [Collection.objects.create(slug=s, title=s, visibility="public") for s in COLLECTIONS]
    homes = rng.choice([each.pk for each in made], count, p=list(COLLECTIONS.values()))
    for start in range(0, count, AT_ONCE):
        rows = [(n, {"pk": n + 1}) for n in range(start, min(start + AT_ONCE, count))]
        Item.objects.bulk_create(
            Item(**key, collection_id=homes[n], identifier=n, year_from=1850 + n % 150)
            for n, key in rows
        )
        Media.objects.bulk_create(Media(**k, item_id=n + 1, width=3, height=2) for n, k in rows)
        Embedding.objects.bulk_create(
            Embedding(media_id=n + 1, encoder=settings.ENCODER, vector=looks[n].tobytes())
            for n, _key in rows
        )
        Shapes.objects.bulk_create(
            Shapes(media_id=n + 1, vector=lines[n].tobytes(), miniature=miniatures[n % REAL])
            for n, _key in rows
        )
    Item.objects.update(cover=F("pk"))


def timed(action, *arguments):
    wall, cpu = time.perf_counter(), time.process_time()
    action(*arguments)
    return np.array([time.perf_counter() - wall, time.process_time() - cpu]) * 1000


def summary(times):
    wall, cpu = np.transpose(times)
    figures = {"median ms": np.median(wall), "slowest ms": wall.max(), "cpu ms": np.median(cpu)}
    return {name: round(value, 1) for name, value in figures.items()}


def recall(finder, queries):
    stored = Embedding.objects.order_by("media").values_list("vector", flat=True)
    looks = np.frombuffer(b"".join(stored), np.float16).reshape(-1, queries.shape[1])
    exact, found = looks.astype(np.float32) @ queries.T, {}
    for slug in (None, "half", "small"):
        items = Item.objects.filter(collection__slug=slug) if slug else Item.objects.all()
        ids = np.array(items.order_by("pk").values_list("pk", flat=True))
        shares = [
            np.isin(
                ids[np.argsort(-scores[ids - 1])[:20]],
                list(finder.looks.scan(query[None], ids).best(20)),
            ).mean()
            for query, scores in zip(queries, exact.T, strict=True)
        ]
        found[f"among {len(ids)}"] = round(float(np.mean(shares)), 3)
    return found


def measure(data, count):
    rng, client, process = np.random.default_rng(0), Client(), psutil.Process()
    files = sorted((data / "collections" / "cartes-postales").rglob("*.jpg"))[:REAL]
    pictures = [Image.open(file).convert("RGB") for file in files]
    if not Item.objects.exists():
        fill(pictures, count, np.random.default_rng(1))
        call_command("reindex")
    listener, before = Listener(), process.memory_info().rss
    loading = timed(listener.finder.catch_up)
    grown = process.memory_info().rss - before
    listener.refresh()
    threading.Thread(target=listener.serve_forever, daemon=True).start()

    finder, asked = listener.finder, pictures[:QUERIES]
    sketches = [simulation.sketch(picture, rng) for picture in asked]
    queries = {
        "meaning": [{"q": name} for name in NAMES],
        "item": [{"like": examples.Example(m).like} for m in Media.objects.all()[:QUERIES]],
        "upload": [{"like": as_upload(simulation.cropped(picture, rng))} for picture in asked],
        "sketch": [
            {"like": examples.sketched(strokes=strokes, over=examples.Example()).like}
            for strokes in sketches
        ],
    }
    queries["item, in half"] = [{**query, "collection": "half"} for query in queries["item"]]
    times = {}
    for kind, each in queries.items():
        # Only a query's encoding is remembered, so the second time is all but that.
        answered = [client.get("/api/v1/items/", query).json()["count"] for query in each]
        assert any(answered), kind
        for name, address in (("page", "/search/"), ("api", "/api/v1/items/")):
            times[f"{kind}, {name}"] = summary([timed(client.get, address, q) for q in each])
    texts = [name for names in NAMES.items() for name in (names[0], *names[1])]
    meant = np.array([meaning.contrast(v, finder.empty_phrases) for v in encoder().texts(texts)])
    return {
        "items": Item.objects.count(),
        "without encoding": times,
        "item page": summary([timed(client.get, f"/items/{pk}/") for pk in range(1, 11)]),
        "front page": summary([timed(client.get, "/") for _ in range(5)]),
        "encoding a text": summary([timed(encoder().texts, [name]) for name in NAMES]),
        "encoding a picture": summary([timed(encoder().pictures, [each]) for each in asked]),
        "recall at 20, texts": recall(finder, meant),
        "recall at 20, pictures": recall(finder, encoder().pictures(pictures[:30])),
        "index MB": round((finder.looks.index.nbytes + finder.lines.index.nbytes) / 1e6),
        "process grew by MB": round(grown / 1e6),
        "loading the index, s": round(loading[0] / 1000, 1),
    }
