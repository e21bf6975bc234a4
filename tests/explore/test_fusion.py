"""How the pictures' rankings join the words'. Here `rank` is scripted; picture search tests it."""

import pytest
from django.core.exceptions import ValidationError

from citystories.archive.models import Item
from citystories.explore.pictures import ranking
from citystories.explore.query import Query, matching_items


@pytest.fixture
def model_sees(shelf, monkeypatch, settings):
    """It pays no heed to `allowed`, so that the tests show what holds even then."""
    settings.ENCODER = "scripted"
    ids = dict(Item.objects.values_list("identifier", "pk"))

    def script(**by_query):
        def rank(*, words, like, allowed, limit):
            named = by_query.get(like or words)
            return named and [(ids[name], 1 / place) for place, name in enumerate(named, 1)]

        monkeypatch.setattr(ranking, "rank", rank)

    return script


def test_what_both_find_comes_first_and_pictures_without_the_word_follow(model_sees, hits):
    model_sees(square=["blank", "horse"])
    assert hits(q="square") == ["horse", "horses", "blank"]
    assert set(hits(q="square", only="words")) == set(hits(q='"square"')) == {"horse", "horses"}


def test_filters_and_visibility_hold_for_pictures_too(model_sees, hits):
    model_sees(sunset=["fiji", "haus", "blank"], upload=["haus", "fiji", "horse", "horses"])
    Item.objects.filter(identifier="haus").update(status="hidden")
    assert hits(q="sunset") == ["fiji", "blank"]
    assert hits(q="sunset", years="1912") == ["blank"]
    assert hits(like="upload") == ["fiji", "horse", "horses"]
    assert set(hits(like="upload", q="square")) == {"horse", "horses"}


def test_without_the_model_words_work_and_a_picture_says_why_not(model_sees, hits, api, client):
    model_sees()
    assert hits(q="cart") == ["horses"]
    assert api().get("/api/v1/search/?like=upload").status_code == 503
    assert "not available now" in client.get("/search/?like=upload").text
    with pytest.raises(ValidationError, match="not available now"):
        matching_items(Query(like="upload"), user=None)
