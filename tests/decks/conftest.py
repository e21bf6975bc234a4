import random

import pytest

from crowd.decks import rounds
from crowd.decks.building import build_deck


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    monkeypatch.setattr(rounds, "rng", random.Random(1))


@pytest.fixture
def make_dated(make_collection):
    """Item "Plate N" is of the year 1900 + 3 N, and its description says so."""

    def make(items=15, visibility="public", **fields):
        collection = make_collection(items, visibility=visibility, **fields)
        for number, item in enumerate(collection.items.order_by("pk")):
            item.year_from = item.year_to = 1900 + 3 * number
            item.description = f"Taken in {item.year_from}."
            item.save()
        return collection

    return make


@pytest.fixture
def make_deck(make_dated):
    return lambda *args, **fields: build_deck(
        topic="Old Town", collection=make_dated(*args, **fields), by=None
    )
