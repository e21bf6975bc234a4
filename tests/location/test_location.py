"""The Location-Finder, played over the API."""

import random

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from citystories.archive.models import Item, Statement
from citystories.curation.editing import edit_item
from citystories.knowledge.places.gazetteer import kilometres
from crowd.campaigns.lifecycle import update_campaign
from crowd.quality.status import set_rules
from tests.location.valley import campaign_for, catalogue, catch_up, place_of

VALAIS = {"centre": "46.25, 7.4", "reach": 60}
LAUSANNE, EVIAN = (46.507, 6.627), (46.401, 6.59)  # on two shores of one lake
SION, CHUR = (46.23, 7.36), (46.85, 9.53)


def pin(position, north=0.0, **more):
    return {"latitude": position[0] + north, "longitude": position[1], **more}


def miss(value, position):
    return kilometres((value["latitude"], value["longitude"]), position)


def suggest(items, position):
    Statement.objects.bulk_create(
        Statement(
            item=item, field="place", scheme="place_name", source="model", value=pin(position)
        )
        for item in items
    )


@pytest.fixture
def one_photo(make_collection, player):
    """`one_photo(pins)` has each dropped by another person, and gives the question."""

    def play(pins, **settings):
        campaign = campaign_for(make_collection(1), **settings)
        people = [player(campaign, f"person{number}") for number in range(len(pins))]
        for person, value in zip(people, pins, strict=True):
            person.answer(person.offer(), value)
        catch_up(campaign)
        return campaign.questions.get()

    return play


def test_pins_that_agree_settle_and_a_stray_one_moves_nothing(one_photo):
    near = [pin(SION, 0.001, radius=300, direction=350), pin(SION, radius=300, direction=20)]
    question = one_photo([pin((46.5, 7.9), direction=180), *near], **VALAIS)
    value = question.item.statements.get().value
    assert question.state == "settled"
    assert miss(value, SION) < 0.2 and value["radius"] < 3000 and value["direction"] == 5


@pytest.mark.parametrize("reach", [60, 200, 2000])
def test_two_camps_make_a_dispute_and_no_midpoint(make_collection, player, reach):
    campaign = campaign_for(make_collection(1), **VALAIS | {"reach": reach})
    campaign.change(fixed_answers=5)
    for number, shore in enumerate([LAUSANNE, EVIAN, LAUSANNE, EVIAN, LAUSANNE]):
        person = player(campaign, f"person{number}")
        person.answer(person.offer(), pin(shore, number / 1000))
    for _before_and_after_a_refit in range(2):
        question = campaign.questions.get()
        first, second = question.belief["camps"]
        assert question.state == "disputed"
        assert miss(question.belief, LAUSANNE) < 0.5 and miss(second, EVIAN) < 0.5
        assert first["share"] == pytest.approx(0.6, abs=0.05)
        catch_up(campaign)


def test_pins_on_both_sides_of_the_date_line_merge(one_photo):
    pins = [pin((-16.8, 179.99), radius=1000), pin((-16.8, -179.99), radius=1000)]
    question = one_photo(pins, centre="-17, 179", reach=200)
    assert question.state == "settled" and miss(question.belief, (-16.8, 180)) < 0.1


def test_the_region_of_a_collection_may_span_the_date_line(make_collection):
    collection = make_collection(4)
    for item, east in zip(collection.items.all(), [178.4, 179.3, -179.9, -178.8], strict=True):
        Item.objects.filter(pk=item.pk).update(latitude=-17, longitude=east)
    view = campaign_for(collection).game.view
    assert miss(view, (-17, 179.8)) < 50 and view["radius"] < 250_000


def test_the_map_does_not_open_on_the_only_known_place(make_collection):
    collection = make_collection(3)
    collection.items.update(**pin(SION))
    game = campaign_for(collection).game
    assert not game.agrees(game.view, pin(SION)) and miss(game.view, SION) < game.reach_km


def test_gold_and_real_questions_look_the_same(make_collection, player):
    collection = catalogue(make_collection(30), placed=15)
    suggest(collection.items.filter(latitude=None)[:5], SION)
    ann, offers = player(campaign_for(collection)), []
    while offer := ann.offer():
        offers.append((offer, question := ann.question(offer)))
        ann.answer(offer, place_of(question.item))
    assert {question.known is None for _offer, question in offers} == {True, False}
    names = "title", "description", "details", "ask"
    assert len({str([offer[name] for name in names]) for offer, _question in offers}) == 1


def test_with_text_shown_gold_names_its_place_as_often_as_real_questions(make_collection):
    collection = catalogue(make_collection(40), placed=20)
    unnamed = list(collection.items.order_by("pk").values_list("pk", flat=True)[:8])
    Item.objects.filter(pk__in=unnamed).update(title="A street")
    Item.objects.filter(identifier__gte="0036").update(title="A farm in Idaho")
    gold = campaign_for(collection, shows_text=True).questions.filter(known__isnull=False)
    assert gold.filter(item__title="A street").count() == 8
    assert gold.exclude(item__title="A street").count() == 2


def test_an_archivists_edit_decides_what_is_gold(make_collection, archivist):
    moved, cleared, placed, _other = catalogue(make_collection(4), placed=2).items.order_by("pk")
    for item in moved, placed:
        edit_item(item=item, by=archivist, **pin(CHUR))
    edit_item(item=cleared, by=archivist, latitude=None, longitude=None)
    questions = campaign_for(moved.collection).questions.order_by("item")
    assert [q.known and q.known["latitude"] for q in questions] == [CHUR[0], None, CHUR[0], None]


@pytest.mark.parametrize(("region", "km"), [("town", 2), ("continent", 1500)])
def test_the_quiz_admits_who_knows_and_not_who_clicks(make_collection, player, region, km):
    def within(distance):
        return [degrees + random.uniform(-distance, distance) / 111 for degrees in SION]

    collection = make_collection(45)
    for item in collection.items.all()[:40]:
        Item.objects.filter(pk=item.pk).update(**pin(within(km)))
    campaign, passed = campaign_for(collection), {}
    ways = {
        "knows": lambda known: {**known, "latitude": known["latitude"] + km / 111 / 10},
        "clicks": lambda known: pin(within(km)),
        "stays": lambda known: pin(SION),
    }
    for name, way in ways.items():
        person = player(campaign, name)
        for _question in range(10):
            offer = person.offer()
            reply = person.answer(offer, way(person.question(offer).known))
        passed[name] = reply["result"]["passed"]
    assert passed == {"knows": True, "clicks": False, "stays": False}


def test_hidden_gold_pauses_who_clicks_and_not_who_knows(make_collection, player):
    campaign = campaign_for(catalogue(make_collection(260), placed=100))
    set_rules(campaign=campaign, by=None, quiz_length=0)
    ways = {"knows": place_of, "clicks": lambda item: place_of(Item(identifier=f"not {item.pk}"))}
    for name, way in ways.items():
        person = player(campaign, name)
        offer, turns = person.offer(), 0
        while offer and (turns := turns + 1) <= 120:
            offer = person.answer(offer, way(person.question(offer).item))["next"]
    stages = campaign.participations.values_list("volunteer__username", "standing__stage")
    assert dict(stages) == {"knows": "playing", "clicks": "paused"}


def living_in(person, home):
    type(person.user).objects.filter(pk=person.user.pk).update(**pin(home))
    return person


def test_people_get_photos_from_their_region_however_few(make_collection, player):
    collection = make_collection(300)
    local = list(collection.items.order_by("pk")[100:104])
    suggest(local[:2], (46.6, 9.1))
    suggest(local[2:], CHUR)
    suggest(collection.items.order_by("pk")[:50], SION)
    ann = living_in(player(campaign_for(collection)), (46.75, 9.5))
    met = [ann.question(offer).item for offer in ann.play(pin(CHUR), most=6)]
    assert set(met[:2]) == set(local[2:]) and set(met[2:4]) == set(local[:2]) and len(met) == 6


def test_a_first_pin_sends_a_photo_to_people_who_live_there(make_collection, player):
    campaign = campaign_for(make_collection(40), **VALAIS)
    bob = player(campaign, "bob")
    bob.play(pin(SION), most=20)
    bob.answer(offer := bob.offer(), pin((-16.8, 179.9)))
    ann = living_in(player(campaign, "ann"), (-16.75, -179.75))
    assert ann.question(ann.offer()) == bob.question(offer)


def test_a_home_adds_no_query_to_an_answer(make_collection, player):
    campaign, counts = campaign_for(make_collection(20), **VALAIS), []
    for person in player(campaign, "ann"), living_in(player(campaign, "bob"), SION):
        offer = person.answer(person.offer(), pin(SION))["next"]
        random.seed(2)  # The toss for gold comes out the same.
        with CaptureQueriesContext(connection) as queries:
            person.answer(offer, pin(CHUR))
        counts.append(len(queries))
    assert counts[0] == counts[1]


@pytest.mark.parametrize(
    "value",
    [
        "Sion",
        [46, 7],
        {"latitude": 46},
        {"latitude": 91, "longitude": 0},
        {"latitude": "46", "longitude": 7},
        {"latitude": True, "longitude": 7},
        pin(SION, radius=0),
        pin(SION, radius=10**400),
        pin(SION, direction=[90]),
    ],
)
def test_what_is_no_place_is_refused_and_the_offer_stays(make_collection, player, value):
    ann = player(campaign_for(make_collection(1)))
    offer = ann.offer()
    assert ann.move(offer, "answer", value=value).status_code == 400
    assert ann.offer()["token"] == offer["token"]


def test_extreme_and_empty_answers_leave_a_result(make_collection, player, api, archivist):
    campaign = campaign_for(make_collection(1), **VALAIS)
    said = [[], pin((90, 0), radius=1), pin((-90, 180), radius=20_000_000), pin((-46.25, -172.6))]
    for number, value in enumerate(said):
        person = player(campaign, f"person{number}")
        person.answer(person.offer(), value, ambiguous=not value)
        catch_up(campaign)
        assert api(archivist).get("/api/v1/campaigns/town/review/").status_code == 200
    result = campaign.game.result(campaign.questions.get().belief)
    assert campaign.game.clean(result) == result and result["radius"] > 1_000_000


def test_staff_name_the_region_by_a_town(make_collection):
    campaign = campaign_for(make_collection(1), centre="moscow, ID", reach=30)
    assert campaign.settings["centre"] == "Moscow, Idaho"
    assert miss(campaign.game.view, (46.73, -117)) < 1
    with pytest.raises(ValidationError, match="no town “Atlantis, Peru”"):
        update_campaign(campaign=campaign, by=None, settings={"centre": "Atlantis, Peru"})


def test_towns_are_found_by_their_first_letters_near_the_region(api, volunteer):
    def first(query):
        return api(volunteer).get(f"/api/v1/towns/?{query}").json()[0]["name"]

    assert first("name=mosc&begun=true") == "Moscow, Russia"
    assert first("name=mosc&begun=true&near=46.5,-116.5") == "Moscow, ID, United States"
    assert first("name=Moscow, Idaho") == "Moscow, ID, United States"


def test_the_towns_on_a_map_reach_across_the_date_line(api, volunteer):
    for box in "-23,170,-12,190", "-23,-190,-12,-170":
        names = [town["name"] for town in api(volunteer).get(f"/api/v1/towns/?box={box}").json()]
        assert {"Suva", "Apia"} <= set(names) and "Nouméa" not in names


@pytest.mark.parametrize("query", ["box=1,2,3", "box=nan,0,1,1", "name=Sion&near=here"])
def test_a_bad_query_for_towns_is_refused(api, volunteer, query):
    assert api(volunteer).get(f"/api/v1/towns/?{query}").status_code == 400
