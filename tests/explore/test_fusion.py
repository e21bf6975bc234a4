"""How the pictures' rankings join the words'. Here `rank` is scripted; picture search tests it."""

import pytest
from django.core.exceptions import ValidationError

from citystories.archive.models import Item, SearchText
from citystories.explore.pictures import ranking
from citystories.explore.query import Query, matching_items


@pytest.fixture
def model_sees(shelf, monkeypatch, settings):
    """It pays no heed to `allowed`, so that the tests show what holds even then."""
    settings.ENCODER = "scripted"
    ids = dict(Item.objects.values_list("identifier", "pk"))

    def script(**by_query):
        def rank(*, words, like, allowed, limit, guess):
            named = by_query.get(f"{words}_guessed" if guess else like or words)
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


def test_the_page_says_when_only_the_texts_could_be_searched(model_sees, client):
    model_sees(square=[])
    assert "Only the texts" in client.get("/search/?q=cart").text
    assert "Only the texts" not in client.get("/search/?q=square").text


def test_a_picture_does_not_hide_what_an_unfinished_word_finds(model_sees, hits):
    model_sees(hor=["blank"])
    assert hits(q="hor")[0] == "blank"
    assert set(hits(q="hor")) == {"blank", "horse", "horses", "geneve"}


@pytest.mark.parametrize(
    ("name", "found"), [("Genf", "geneve"), ("Suva", "fiji"), ("Baur", "haus")]
)
def test_a_name_finds_no_picture_whose_title_tells_of_something_else(model_sees, hits, name, found):
    model_sees(**{name: ["horse", "blank"]})
    Item.objects.filter(identifier="blank").update(title="")
    Item.objects.filter(identifier="fiji").update(place="Suva, Fiji")
    Item.objects.filter(identifier="haus").update(creator="Baur, Anna")
    SearchText.objects.filter(item__identifier__in=["fiji", "haus"]).delete()
    assert hits(q=name) == [found, "blank"]


def test_a_year_is_not_guessed_from_pictures(model_sees, hits):
    model_sees(**{"1975": ["horse"]})
    assert hits(q="1975") == ["fiji"]


def test_what_comes_close_is_offered_only_if_nothing_is_found(model_sees, ask, client):
    model_sees(dusk=[], dusk_guessed=["haus", "fiji"], cart=[], cart_guessed=["fiji"])
    Item.objects.filter(identifier="haus").update(status="hidden")
    reply, page = ask(q="dusk"), client.get("/search/?q=dusk").text
    assert (reply["count"], [each["identifier"] for each in reply["guesses"]]) == (0, ["fiji"])
    assert "Nothing found" in page
    assert "Corn harvest" in page
    assert ask(q="cart")["guesses"] == ask(q="dusk", only="words")["guesses"] == []
