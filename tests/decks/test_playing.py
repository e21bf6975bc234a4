import random
from collections import Counter

import pytest

from citystories.accounts.models import User
from crowd.campaigns.lifecycle import create_campaign, start_campaign
from crowd.decks.building import build_deck
from crowd.decks.years import options_for, without_year


class Guesser:
    def __init__(self, client, deck):
        self.client, self.deck = client, deck

    def start(self):
        return self.client.post(f"/api/v1/decks/{self.deck.pk}/rounds/").json()

    def joker(self, card):
        return self.client.post(f"/api/v1/decks/draws/{card['id']}/joker/")

    def guess(self, card, right=True):
        year = 1900 + 3 * int(card["title"].split()[1])
        chosen = year if right else next(other for other in card["options"] if other != year)
        return self.client.post(f"/api/v1/decks/draws/{card['id']}/guess/", {"year": chosen}).json()

    def play(self, right):
        """A whole round, with this many right."""
        table = self.start()
        while table["next"]:
            table = self.guess(table["next"], table["right"] < right)["round"]
        return table

    def points(self):
        return self.client.get("/api/v1/me/rewards/").json()["honours"]["points"]


@pytest.fixture
def ada(make_deck, volunteer, api):
    return Guesser(api(volunteer), make_deck())


@pytest.mark.parametrize(("right", "topics", "points"), [(6, [], 30), (7, ["old town"], 55)])
def test_seven_in_ten_qualifies(ada, volunteer, right, topics, points):
    table = ada.play(right)
    volunteer.refresh_from_db()
    assert (volunteer.qualified_topics, volunteer.card_skill) == (topics, {"old town": right / 10})
    assert table["points"] == ada.points() == points
    (shown,) = ada.client.get("/api/v1/decks/").json()
    assert (shown["stars"], shown["seen"], shown["size"]) == (3, 10, 15)


def test_qualifying_opens_a_campaign_that_requires_the_topic(ada):
    campaign = create_campaign(collection=ada.deck.collection, by=None, slug="town")
    start_campaign(campaign=campaign, by=None, audience="anyone")
    campaign.change(required_topic="OLD TOWN")
    assert ada.client.post("/api/v1/campaigns/town/offers/").status_code == 403
    ada.play(10)
    assert ada.client.post("/api/v1/campaigns/town/offers/").status_code == 200


def test_the_year_is_told_only_after_the_guess(ada):
    card = ada.start()["next"]
    assert (card["year"], card["story"]) == (None, "Taken in ····.")
    assert ada.client.get(card["media_url"]).status_code == 200
    told = ada.guess(card)["card"]
    assert told["story"] == f"Taken in {told['year']}."


def test_reloading_deals_nothing_new_and_the_first_guess_stands(ada):
    table = ada.start()
    assert ada.start() == table
    wrong = ada.guess(table["next"], right=False)
    assert ada.guess(table["next"]) == wrong
    assert ada.points() == 0


def test_a_retry_has_fresh_cards_and_seen_ones_never_count(ada, volunteer):
    ada.play(0)
    assert (ada.play(5)["size"], ada.points()) == (5, 25)
    practice = ada.play(10)
    volunteer.refresh_from_db()
    assert (practice["is_practice"], practice["right"], ada.points()) == (True, 10, 25)
    assert (volunteer.qualified_topics, volunteer.card_skill) == ([], {"old town": 5 / 15})


def test_a_bad_start_can_be_made_good(make_deck, volunteer, api):
    ada = Guesser(api(volunteer), make_deck(30))
    assert [ada.play(right)["has_qualified"] for right in (0, 7, 10)] == [False, True, False]
    assert ada.points() == 17 * 5 + 20


def test_an_answer_seen_in_one_deck_earns_nothing_in_another(make_deck, volunteer, api):
    first = Guesser(api(volunteer), make_deck(5))
    twin = build_deck(topic="Twin", collection=first.deck.collection, by=None)
    second = Guesser(first.client, twin)
    second.start()
    first.play(0)
    table = second.play(5)
    assert (table["right"], table["has_qualified"], second.points()) == (5, False, 0)


def test_there_are_two_jokers_and_each_strikes_two_wrong_years(ada):
    card = ada.start()["next"]
    for left in (1, 0):
        move = ada.joker(card).json()
        assert ada.joker(card).json() == move
        assert (move["round"]["jokers"], len(move["card"]["struck"])) == (left, 2)
        told = ada.guess(card)
        assert told["card"]["year"] not in move["card"]["struck"]
        card = told["round"]["next"]
    assert ada.joker(card).status_code == 400
    assert ada.points() == 4


def test_a_guess_is_one_of_the_options_on_ones_own_card(ada, make_user, api):
    card = ada.start()["next"]
    path = f"/api/v1/decks/draws/{card['id']}/guess/"
    for year in (1, "soon", None, 10**30):
        assert ada.client.post(path, {"year": year}).status_code == 400
    assert api(make_user("ben")).post(path, {"year": card["options"][0]}).status_code == 404


@pytest.mark.parametrize(
    ("visibility", "players"),
    [("private", []), ("volunteers", ["volunteer"]), ("public", ["guest", "volunteer"])],
)
def test_a_deck_is_as_open_as_its_collection(make_deck, make_user, api, visibility, players):
    deck = make_deck(5, visibility)
    for role in ("guest", "volunteer"):
        client = api(make_user(role, role))
        assert bool(client.get("/api/v1/decks/").json()) == (role in players)
        reply = client.post(f"/api/v1/decks/{deck.pk}/rounds/")
        assert reply.status_code == (200 if role in players else 404)


def test_an_item_that_is_hidden_during_a_round_is_passed_over(ada):
    card = ada.start()["next"]
    ada.deck.collection.items.filter(title=card["title"]).update(status="hidden")
    assert ada.joker(card).status_code == 404
    assert ada.play(10)["size"] == 9


def test_a_sheltered_player_meets_no_sensitive_item(ada, volunteer):
    User.objects.filter(pk=volunteer.pk).update(is_sheltered=True)
    ada.deck.collection.items.filter(year_from__gte=1918).update(is_sensitive=True)
    assert ada.start()["size"] == 6


def test_choosing_an_interest_keeps_the_others(ada, volunteer):
    User.objects.filter(pk=volunteer.pk).update(interests=["boats"])
    for is_liked, interests in ((True, ["boats", "Old Town"]), (False, ["boats"])):
        ada.client.post("/api/v1/decks/interests/", {"topic": "Old Town", "is_liked": is_liked})
        volunteer.refresh_from_db()
        assert volunteer.interests == interests


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Market, 1923.", "Market, ····."),
        ("IMG_19230803, 1923-08-03, 1921-24", "IMG_····, ····-08-03, ····"),
        ("The 1920s, die 1920er, 1923年", "The ····s, die ····er, ····年"),
        ("Summer of '23, 3.8.23, the 20s, années 20", "Summer of '··, 3.8.··, the ··s, années ··"),
        ("Built in 1291, 23 m high, at 4478 m", "Built in 1291, 23 m high, at 4478 m"),
    ],
)
def test_a_story_does_not_give_its_year_away(text, shown):
    assert without_year(text, 1923) == shown


def test_the_right_year_is_as_often_in_any_place():
    rng = random.Random(1)
    for year in (120, 1923, 2015):
        rows = [options_for(year, 50, rng) for _ in range(800)]
        assert all(160 < n < 240 for n in Counter(row.index(year) for row in rows).values())
        assert min(map(min, rows)) > 0


def test_the_pages_take_bad_input_calmly(ada, volunteer, client):
    path = f"/cards/{ada.start()['next']['id']}/"
    client.force_login(volunteer)
    for body in ({}, {"year": "soon"}, {"year": "1"}):
        page = client.post(path, body, follow=True).text
        assert "notice error" in page and "Which year?" in page
    assert client.get(f"/cards/{10**30}/").status_code == 404
    assert "No cards on" in client.get("/cards/", {"topic": "<none>\0"}).text
    assert "Cards played" in client.get("/cards/", {"topic": "old TOWN"}).text
