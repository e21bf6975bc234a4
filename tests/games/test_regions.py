import csv
import io
import json
import random

import numpy as np
import pytest
from django.core.exceptions import ValidationError
from iiif_prezi3 import Manifest

from citystories.archive.models import Collection, Media
from citystories.jobs.queue import start_job
from citystories.jobs.runner import run_now
from crowd.campaigns.known import set_known
from crowd.campaigns.lifecycle import start_campaign
from crowd.games.protocol import Vote
from crowd.games.regions import Regions
from crowd.quality.models import Standing
from crowd.results.bulk import accept_in_bulk
from crowd.results.publishing import publish_everything
from crowd.results.review import review_question
from tests.games import boxed

GAME = Regions({})
HORSE, CART, ROOF = [0.1, 0.5, 0.3, 0.25], [0.5, 0.5, 0.4, 0.3], [0.6, 0.05, 0.2, 0.1]


def region(name, box, *attributes, **relation):
    pairs = [{"verb": verb, "to": to} for verb, to in relation.items()]
    return {"name": name, "box": box, "attributes": [*attributes], "relation": (*pairs, None)[0]}


ANSWERS = [
    [region("horse", HORSE, "dappled", pulls=1), region("cart", CART)],
    [region("Cart", [0.52, 0.5, 0.4, 0.3]), region("Pferd", [0.1, 0.52, 0.3, 0.25], "Dappled")],
    [region("horse", [0.05, 0.45, 0.4, 0.3], "old"), region("gargoyle", ROOF, above=0)],
]


def merged(*answers, weight=1.0):
    return GAME.result(GAME.believe([Vote(GAME.clean(a), None, weight) for a in answers]))


@pytest.fixture
def answered(make_campaign, player):
    campaign = make_campaign(items=1, game_name="regions")
    Collection.objects.update(visibility="public")
    for number, value in enumerate(ANSWERS):
        who = player(campaign, f"player{number}")
        offer = who.offer()
        assert "dappled" not in json.dumps([offer, who.answer(offer, value)["next"]])
    list(publish_everything(campaign))
    return campaign.questions.get()


@pytest.fixture
def accepted(answered, archivist):
    review_question(question=answered, value=GAME.result(answered.belief), by=archivist)
    return answered.item


@pytest.fixture
def export(api, archivist):
    client = api(archivist)
    return lambda kind: client.get(f"/api/v1/collections/town/export/{kind}/").getvalue()


def test_boxes_merge_by_overlap_in_any_order_and_a_lone_one_stays_out():
    horse, cart = result = merged(*ANSWERS)
    assert horse == region("horse", HORSE, "Dappled", "old", pulls=1)
    assert (cart["name"].lower(), cart["box"]) == ("cart", [0.51, 0.5, 0.4, 0.3])
    assert merged(*reversed(ANSWERS)) == result == GAME.clean(GAME.plain(result))


def test_neighbours_that_one_person_tells_apart_stay_apart():
    twins = [region("Anna", [0.1, 0.1, 0.4, 0.8]), region("Berta", [0.18, 0.1, 0.4, 0.8])]
    assert merged(twins, twins[::-1]) == twins


def test_a_shared_name_joins_boxes_that_overlap_less():
    mill, shifted = [region("the old mill", [0, 0, 0.4, 0.4])], [0.17, 0, 0.4, 0.4]
    assert GAME.words(merged(mill, [region("Mills", shifted)])) == ["the old mill"]
    assert merged(mill, [region("old man", shifted)]) == []


def test_guests_who_may_be_one_person_do_not_agree_with_each_other():
    assert merged(ANSWERS[0], ANSWERS[0], weight=0.5) == []


def test_every_result_can_be_accepted_as_it_is():
    rng = random.Random(0)
    for photo in range(40):
        result = merged(*(boxed.scattering(12)(photo, rng) for _person in range(4)))
        assert GAME.clean(json.loads(json.dumps(result))) == result


@pytest.mark.parametrize(
    "given",
    [
        {"name": "horse"},
        ["horse"],
        [region("?", HORSE)],
        [region("x" * 81, HORSE)],
        [region("horse", [0.9, 0, 0.2, 0.2])],
        [region("horse", [0, 0, 0, 0.2])],
        [region("horse", [0, 0, float("nan"), 0.2])],
        [region("horse", [0, 0, "1", 1])],
        [region("horse", HORSE, *"abcdefg")],
        [region("horse", HORSE, pulls=0)],
        [region("horse", HORSE, pulls=[1])],
        [region("horse", HORSE)] * 13,
    ],
)
def test_what_is_no_list_of_named_boxes_is_refused(given):
    with pytest.raises(ValidationError):
        GAME.clean(given)


def test_three_people_settle_a_photo_and_a_refit_agrees(answered):
    assert (answered.state, answered.confidence) == ("settled", 0.75)
    run_now(start_job("results.refit", campaign_id=answered.campaign_id))
    assert answered.campaign.questions.values_list("state", "belief").get() == (
        "settled",
        answered.belief,
    )


def test_a_box_with_no_two_names_alike_is_disputed(make_campaign, player):
    campaign = make_campaign(items=1, game_name="regions", max_answers=3)
    for name in ("Anna", "Berta", "Clara"):
        player(campaign, name).play([region(name, HORSE)])
    question = campaign.questions.get()
    assert question.state == "disputed"
    assert question.belief["regions"][0]["other_names"] == ["Berta", "Clara"]


def test_no_word_is_public_until_an_archivist_has_looked(answered, archivist, client, export):
    def public():
        found = client.get("/api/v1/items/", {"q": "dappled"}).json()["count"]
        paths = (answered.item.get_absolute_url(), f"/api/v1/items/{answered.item_id}/")
        texts = [
            *(client.get(path).content for path in paths),
            *map(export, ("iiif", "annotations")),
        ]
        return [bool(found), *(b"Dappled" in text for text in texts)]

    with pytest.raises(ValidationError):
        accept_in_bulk(campaign=answered.campaign, by=archivist)
    assert not any(public())
    review_question(question=answered, value=GAME.result(answered.belief), by=archivist)
    assert all(public())
    assert b"gargoyle" not in export("jsonl")


def test_regions_export_with_their_boxes_and_relations(accepted, export):
    horse, cart = json.loads(export("annotations"))["items"]
    assert horse["target"]["selector"]["value"] == "xywh=6,20,18,10"
    assert horse["target"]["source"].endswith(f"/{accepted.cover_id}/web.jpg")
    said = [(body["purpose"], body.get("value", body.get("source"))) for body in horse["body"]]
    assert {("identifying", "horse"), ("tagging", "old"), ("linking", cart["id"])} <= set(said)

    (row,) = csv.DictReader(io.StringIO(export("csv").decode("utf-8-sig")))
    assert row["town"].startswith("horse (Dappled, old) pulls Cart [0.1 0.5 0.3 0.25]; Cart [")
    assert json.loads(export("jsonl"))["statements"][0]["value"]["box"] == HORSE
    assert b">horse (Dappled, old) pulls Cart</dc:subject>" in export("dc")


def test_boxes_stay_on_their_own_picture(accepted, export, client):
    drawn_on = accepted.cover
    Media.objects.filter(pk=drawn_on.pk).update(position=1)
    Media.objects.create(item=accepted, name="back.jpg", web="b", thumb="b", width=9, height=9)
    manifest = json.loads(export("iiif"))
    Manifest(**manifest)
    back, front = manifest["items"]
    assert "annotations" not in back
    assert front["annotations"][0]["items"][0]["target"] == f"{front['id']}#xywh=6,20,18,10"

    drawn_on.delete()
    page = client.get(accepted.get_absolute_url()).text
    assert "region-box" not in page
    assert "pulls Cart" in page
    assert json.loads(export("annotations"))["items"] == []


def test_a_sensitive_item_keeps_its_regions_back(accepted, export, client):
    accepted.is_sensitive = True
    accepted.save()
    assert "horse" not in client.get(accepted.get_absolute_url()).text
    assert "horse" in client.get(f"{accepted.get_absolute_url()}?uncover").text
    assert json.loads(export("annotations"))["items"] == []


def test_the_quiz_and_standing_tell_simulated_honest_volunteers_from_blind_ones():
    rng = random.Random(0)
    for draws, is_honest in ((boxed.HONEST, True), (boxed.BLIND, False)):
        fates = [boxed.fate(GAME, draw, rng, gold=25) for draw in [*draws.values()] * 5]
        passed, paused = np.mean(fates, axis=0)
        assert (passed > 0.8 > 0.1 > paused) if is_honest else (paused > 0.8 > 0.2 > passed)


def test_simulated_honest_volunteers_play_to_the_end_and_find_real_things(
    make_campaign, player, client, archivist
):
    campaign, rng = make_campaign(items=44, game_name="regions", start=False), random.Random(0)
    for question in campaign.questions.select_related("item").order_by("item")[:14]:
        value = boxed.boxing(4, named_alike=1)(question.item.identifier, rng)
        set_known(question=question, value=GAME.clean(value), by=None)
    start_campaign(campaign=campaign, by=None, audience="anyone")
    for number, draw in enumerate([boxed.scattering(3), *boxed.HONEST.values(), boxed.boxing(3)]):
        who = player(campaign, f"player{number}")
        offer = who.offer()
        while offer:
            photo = who.question(offer).item.identifier
            value = draw(photo, random.Random(f"{number} {photo}"))
            offer = who.answer(offer, value)["next"]
    run_now(start_job("quality.review", campaign_id=campaign.pk))
    stages = list(Standing.objects.order_by("pk").values_list("stage", flat=True))
    assert stages == ["entering", *["playing"] * 4]
    real = campaign.questions.filter(known__isnull=True).select_related("item")
    found = [
        GAME.closeness([one], boxed.things_in(question.item.identifier)) > 0
        for question in real
        for one in GAME.result(question.belief)
    ]
    assert len(found) > len(real)
    assert np.mean(found) > 0.95
    run_now(start_job("results.refit", campaign_id=campaign.pk))
    client.force_login(archivist)
    for page in ("", "review/", "accuracy/", "settings/"):
        assert client.get(f"/studio/campaigns/town/{page}").status_code == 200, page
