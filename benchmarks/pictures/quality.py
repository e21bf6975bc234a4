"""Whether copies and simulated sketches find their original, and names their category."""

import csv
import io
from pathlib import Path

import numpy as np
from django.core.files import File
from PIL import Image
from sklearn.metrics import average_precision_score

from benchmarks.pictures import simulation
from citystories.archive.embeddings import encoder
from citystories.archive.media.attaching import attach_file
from citystories.archive.models import Collection
from citystories.explore.pictures import examples
from citystories.explore.pictures.finder import Finder
from citystories.explore.pictures.indexing import embedding_steps, tracing_steps
from mlcore.retrieval import meaning

# The translations, and the queries that should find nothing, are a model's.
NAMES = {
    "panoramas": ("panoramas", "Panoramen"),
    "mountains": ("montagnes", "Berge"),
    "horses": ("chevaux", "Pferde"),
    "streets": ("rues", "Straßen"),
    "rivers": ("rivières", "Flüsse"),
    "mining": ("exploitation minière", "Bergbau"),
    "railroads": ("chemins de fer", "Eisenbahnen"),
    "hotels": ("hôtels", "Hotels"),
    "interiors": ("intérieurs", "Innenräume"),
    "parades": ("défilés", "Paraden"),
}
ABSENT = [
    *("a kangaroo", "a microwave oven", "scuba diver", "a hamburger", "video game console"),
    *("un kangourou", "un four à micro-ondes", "un plongeur", "un aspirateur", "une fusée"),
    *("ein Känguru", "Mikrowelle", "ein Taucher", "Staubsauger", "Spielkonsole"),
]
NONSENSE = ["qzxvk", "hjkhjk", "wwwwww", "brzlfx nmpq", "7q9z", "tyuiop", "mnbvcx", "zzzqqq"]


def collection_of(slug, files):
    """Pictures with no text at all. Gives each file's item."""
    collection = Collection.objects.get_or_create(slug=slug, title=slug)[0]
    ids = []
    for path in files:
        item = collection.items.get_or_create(identifier=path.name)[0]
        if not item.cover_id:
            attach_file(item, path, path.name)
        ids.append(item.pk)
    return np.array(ids)


def as_upload(picture):
    picture.save(file := io.BytesIO(), "PNG", compress_level=1)
    return examples.uploaded(file=File(file, name="copy.png")).like


def prepare(data):
    cards = sorted((data / "collections" / "cartes-postales").rglob("*.jpg"))
    with (data / "classification" / "idaho.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    photos = [data / "collections" / row["image"] for row in rows]
    return cards, collection_of("cards", cards), rows, collection_of("idaho", photos)


def measure(data: Path, sample: int):
    cards, card_ids, rows, photo_ids = prepare(data)
    for steps in (tracing_steps, embedding_steps):
        list(steps())
    finder = Finder()
    finder.catch_up()
    return {
        "cartes-postales": originals(finder, cards, card_ids, sample),
        "idaho": categories(finder, rows, photo_ids),
        "queries with no hit, of those that should have none": {
            name: f"{sum(not hits(finder, ids, words=text) for text in texts)} of {len(texts)}"
            for kind, texts in (("absent things", ABSENT), ("nonsense", NONSENSE))
            for where, ids in (("cartes-postales", card_ids), ("idaho", photo_ids))
            for name in [f"{kind}, {where}"]
        },
    }


def hits(finder, ids, *, words="", like="", limit=10):
    return [pk for pk, _score in finder.rank(words=words, like=like, allowed=ids, limit=limit)]


def originals(finder, files, ids, sample):
    rng, outcomes = np.random.default_rng(0), {}
    for number in rng.choice(len(files), sample, replace=False):
        picture, original = Image.open(files[number]).convert("RGB"), ids[number]
        for alter in simulation.COPIES:
            found = hits(finder, ids, like=as_upload(alter(picture, rng)))
            outcomes.setdefault(f"{alter.__name__}, first", []).append(original in found[:1])
        strokes = simulation.sketch(picture, rng)
        for count in (simulation.STROKES, 10):
            drawn = examples.sketched(strokes=strokes[:count], over=examples.Example())
            found = hits(finder, ids, like=drawn.like)
            for top in (1, 10):
                name = f"simulated sketch of {count} strokes, top {top}"
                outcomes.setdefault(name, []).append(original in found[:top])
    shares = {name: round(float(np.mean(each)), 3) for name, each in outcomes.items()}
    return {"pictures": len(files), "queries of each kind": sample, **shares}


def categories(finder, rows, ids):
    truth = np.array([[name in row["labels"].split(";") for name in NAMES] for row in rows])
    found = {"pictures": len(rows), "chance": round(float(truth.mean()), 3)}
    french, german = zip(*NAMES.values(), strict=True)
    for language, names in {"en": NAMES, "fr": french, "de": german}.items():
        scores, shown = [], []
        for name in names:
            query = meaning.contrast(encoder().texts([name])[0], finder.empty_phrases)
            ranked = finder.looks.scan(query[None], ids).best(len(ids))
            scores.append([ranked[pk] for pk in ids])
            shown.append(np.isin(ids, hits(finder, ids, words=name, limit=len(ids))))
        right = (np.transpose(shown) & truth).sum()
        found[language] = {
            "mean average precision": round(
                average_precision_score(truth, np.transpose(scores)), 3
            ),
            "names with no hit": int((~np.any(shown, axis=1)).sum()),
            "precision of what is shown": round(right / np.sum(shown), 3),
            "recall of what is shown": round(right / truth.sum(), 3),
        }
    return found
