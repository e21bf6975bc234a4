from datetime import timedelta

import pytest
from django.utils import timezone

from citystories.archive.models import Item
from crowd.decks.building import build_deck
from crowd.decks.models import Challenge


def today(client):
    return client.post("/api/v1/daily/").json()


def guess(client, card, year, day=None):
    body = {"day": str(day or timezone.localdate()), "number": card["id"], "year": year}
    return client.post("/api/v1/daily/guess/", body)


def year_of(card):
    return Item.objects.get(title=card["title"]).year_from


def test_everyone_gets_the_same_five_photos_without_their_years(make_deck, make_user, api):
    deck = make_deck(5)
    build_deck(topic="The same again", collection=deck.collection, by=None)
    ann, bob = api(make_user("ann")), api(make_user("bob"))
    cards = today(ann)["cards"]
    guess(ann, cards[0], year_of(cards[0]))
    assert today(bob)["cards"] == cards
    assert len({card["title"] for card in cards}) == 5
    assert {(card["year"], card["story"]) for card in cards} == {(None, "Taken in ····.")}


def test_the_first_guess_stands_and_the_result_spoils_nothing(make_deck, make_user, api):
    make_deck()
    ann = api(make_user("ann"))
    for card, steps in zip(today(ann)["cards"], (0, 1, 2, 0, 0), strict=True):
        assert today(ann)["share"] == ""
        options, right = card["options"], card["options"].index(year_of(card))
        guess(ann, card, next(y for n, y in enumerate(options) if abs(n - right) == steps))
        result = guess(ann, card, year_of(card)).json()
    assert result["share"].splitlines()[1:] == ["🟩🟨⬜🟩🟩 3/5"]
    assert today(ann) == result


def test_the_next_day_starts_afresh_and_refuses_a_late_guess(
    make_deck, make_user, api, monkeypatch
):
    make_deck()
    ann, day = api(make_user("ann")), timezone.localdate()
    first = today(ann)["cards"][0]
    assert guess(ann, first, 1066).status_code == 400
    assert guess(ann, first, year_of(first)).json()["right"] == 1
    monkeypatch.setattr(timezone, "localdate", lambda: day + timedelta(1))
    cards = today(ann)["cards"]
    assert [card["guess"] for card in cards] == [None] * 5
    assert guess(ann, cards[0], year_of(cards[0]), day).status_code == 400


@pytest.mark.parametrize(
    ("visibility", "change"),
    [
        ("private", {}),
        ("volunteers", {}),
        ("public", {"is_sensitive": True}),
        ("public", {"cover": None}),
        ("public", {"status": "hidden"}),
    ],
)
def test_without_five_public_photos_there_is_no_challenge_even_for_staff(
    make_deck, archivist, client, api, visibility, change
):
    make_deck(5, visibility)
    Item.objects.filter(title="Plate 0").update(**change)
    client.force_login(archivist)
    assert "Daily challenge" not in client.get("/").text
    assert "no challenge today" in client.post("/daily/").text
    assert today(api(archivist))["cards"] == []
    assert not Challenge.objects.exists()


def test_a_photo_hidden_during_the_day_is_passed_over(make_deck, make_user, api):
    make_deck()
    ann = api(make_user("ann"))
    first, *others = today(ann)["cards"]
    Item.objects.filter(title=first["title"]).update(status="hidden")
    assert today(ann)["cards"] == others
    assert guess(ann, first, year_of(first)).status_code == 400
