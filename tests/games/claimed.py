"""A collection that a made-up model has looked at, and a linker has read."""

import numpy as np
import pytest

from citystories.archive import embeddings
from citystories.archive.models import Embedding
from citystories.knowledge.models import Entity, Mention
from mlcore.model.sights import SIGHTS

SEEN = ["castle", "lake", "bridge", "horse"]


def seen_in(item):
    """What the model sees first and second. Only the first is really there."""
    return [SEEN[(int(item.identifier) + step) % 4] for step in (0, 1)]


def is_true(question):
    claim = question.context
    return claim["value"] == seen_in(question.item)[0] or claim["name"] == "Geneva"


@pytest.fixture
def claimed(make_collection, settings, monkeypatch):
    """The catalogue's subjects confirm the first tag of the first `confirmed` items."""

    def make(items=8, confirmed=0):
        collection = make_collection(items)
        monkeypatch.setattr(embeddings, "sight_vectors", lambda: np.eye(len(SIGHTS), dtype="f4"))
        for number, item in enumerate(collection.items.order_by("pk")):
            vector = np.zeros(len(SIGHTS), np.float16)
            vector[[SIGHTS.index(word) for word in SEEN]] = -1
            vector[[SIGHTS.index(word) for word in seen_in(item)]] = 0.9, 0.4
            Embedding.objects.create(
                media=item.cover, encoder=settings.ENCODER, vector=vector.tobytes()
            )
            if number < confirmed:
                item.subjects = f"Postcards; {seen_in(item)[0].title()}s"
                item.save()
        return collection

    return make


def link(item, text, name, confidence):
    entity = Entity.objects.get_or_create(
        uri=f"http://dbpedia.org/resource/{name}", labels={"en": name}, kind="place"
    )[0]
    where = {"field": "title", "start": 0, "end": len(text), "text": text, "name": text.lower()}
    return Mention.objects.create(item=item, entity=entity, confidence=confidence, **where)
