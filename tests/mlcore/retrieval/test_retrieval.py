import numpy as np
import pytest
from PIL import Image

from mlcore.retrieval import copies, index, meaning, outlines


@pytest.fixture
def filled(monkeypatch):
    """Unit vectors with one huge dimension, as embeddings have; two to an owner."""
    monkeypatch.setattr(index, "BLOCK_ROWS", 256)
    vectors = np.random.default_rng(0).normal(size=(1500, 64)).astype(np.float32)
    vectors[:, 0] += 20
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    made = index.VectorIndex(vectors[:10])
    for rows in np.array_split(np.arange(len(vectors)), 7):
        made.add(vectors[rows], rows // 2)
    return made, vectors


@pytest.mark.parametrize(
    "allowed", [None, np.flatnonzero(np.arange(750) % 9), np.arange(0, 750, 3), np.arange(700, 730)]
)
def test_the_index_agrees_with_exact_search_under_any_filter(filled, allowed):
    made, vectors = filled
    owners = np.arange(750) if allowed is None else allowed
    shared = []
    for query in vectors[:20] - vectors.mean(axis=0):
        exact = (vectors @ query).reshape(-1, 2).max(axis=1)
        hits = made.scan(query[None], allowed).best(20)
        assert len(hits) == 20 and set(hits) <= set(owners)
        assert list(hits.values()) == pytest.approx(exact[list(hits)], abs=0.002)
        shared.append(np.isin(owners[np.argsort(-exact[owners])[:20]], list(hits)).mean())
    assert np.mean(shared) >= 0.95


def test_nothing_allowed_or_nothing_near_enough_gives_no_hit(filled):
    made, vectors = filled
    assert made.scan(vectors[:1], np.array([], int)).best(5) == {}
    assert not len(made.scan(vectors[:1], np.array([], int)).upper(0.25))
    assert made.scan(vectors[:1], None).best(5, floor=2) == {}


def test_a_blank_picture_has_no_outline_and_is_nobodys_copy():
    blank = Image.new("RGB", (50, 1), "tan")
    assert not outlines.of_picture(blank).any()
    assert copies.originals(copies.miniature(blank), [copies.miniature(blank)]) == []
    assert copies.originals(copies.miniature(blank), []) == []


def test_a_stroke_is_the_same_drawn_backwards():
    stroke = [[0.1, 0.2], [0.6, 0.3], [0.7, 0.9]]
    assert outlines.of_strokes([stroke]) == pytest.approx(
        outlines.of_strokes([stroke[::-1]]), abs=1e-4
    )


def test_a_query_loses_what_it_shares_with_the_nearest_empty_phrase():
    english, french, horse = np.eye(3, dtype=np.float32)
    cheval = (french + horse) / np.sqrt(2)
    query = meaning.contrast(cheval, np.array([english, french]))
    assert query @ french < 0 < meaning.MATCH < query @ horse
