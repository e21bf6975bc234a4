"""Memory follows answers plus items by categories, and not answers by categories."""

import tracemalloc

import numpy as np
import pytest

from mlcore.crowd import Votes, agreement

ANSWERS, ITEMS, LABELS = 10_000, 100, 20


@pytest.mark.parametrize(
    "work",
    [lambda votes: votes.tally(ITEMS, LABELS), lambda votes: agreement(votes, "multi", LABELS)],
    ids=["tally", "agreement"],
)
def test_many_labels_take_less_than_two_numbers_a_tick(work):
    rng = np.random.default_rng(0)
    ticks = rng.choice([-1, 0, 1], (ANSWERS, LABELS), p=[0.7, 0.2, 0.1]).astype(np.int8)
    votes = Votes(rng.integers(ITEMS, size=ANSWERS), rng.integers(50, size=ANSWERS), ticks)
    work(votes[:300])  # Whatever it imports is not counted.
    tracemalloc.start()
    try:
        work(votes)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 16 * ticks.size
