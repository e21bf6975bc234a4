import re

import pytest

from citystories.archive.models import Item
from crowd.campaigns.known import set_known
from crowd.campaigns.models import Offer, Question
from crowd.quality.models import Standing
from tests.campaign_fixtures import truth_of
from tests.quality.conftest import opposite, purpose, reach_gold, standing, take_round


def masked(response):
    """All that arrives, less the random tokens, the item's own number and the running score."""
    body = response.content.decode("latin-1")
    body = re.sub(r'\b[0-9a-f]{32}\b|[A-Za-z0-9]{64}|Plate \d+|"total": ?\d+', "_", body)
    body = re.sub(r'"points":\d+', "_", body)
    headers = {k: v for k, v in response.items() if k not in ("Content-Length", "Expires")}
    return response.status_code, body, sorted(headers.items()), sorted(response.cookies)


def test_nothing_that_a_browser_receives_tells_gold_from_a_real_question(
    without_quiz, player, client
):
    campaign = without_quiz(items=90, known=45)
    Question.objects.filter(known__isnull=False).update(explanation="A secret")
    ann = player(campaign)
    ann.user.is_calm = True  # No running score on the page.
    ann.user.save()
    client.force_login(ann.user)
    seen = {"gold": set(), "real": set()}
    for _turn in range(20):
        page = client.get("/campaigns/town/play/")
        offer = page.context["start"]["next"]
        received = [
            page,
            client.post("/api/v1/campaigns/town/offers/"),
            client.get(offer["media_url"]),
            client.post(f"/api/v1/offers/{offer['token']}/dispute/"),
            client.post(f"/api/v1/offers/{offer['token']}/answer/", {"value": "7"}),
            client.post(f"/api/v1/offers/{offer['token']}/skip/?ahead=1"),
            client.post(f"/api/v1/offers/{offer['token']}/undo/?ahead=1"),
        ]
        assert [response.status_code for response in received] == [200] * 3 + [400] * 2 + [200] * 2
        seen[purpose(offer)].add(repr([masked(response) for response in received]))
        ann.move(offer, "skip")
    assert len(seen["gold"]) == 1
    assert seen["gold"] == seen["real"]


@pytest.mark.parametrize(
    ("level", "least", "most"),
    [("doubt", 0.24, 0.42), ("good", 0.05, 0.16), ("proven", 0.01, 0.09)],
)
def test_gold_is_rarer_the_better_a_volunteer_is_known(without_quiz, player, level, least, most):
    campaign = without_quiz(items=250)
    known = campaign.game.clean(["place"])
    Question.objects.filter(item__identifier__lt="0080").update(known=known, wanted=0)
    ann = player(campaign)
    offer = ann.offer()
    Standing.objects.update(level=level)
    for _turn in range(150):
        offer = ann.move(offer, "skip").json()["next"]
    assert least < Offer.objects.filter(purpose="gold").count() / 151 < most


def test_gold_gives_feedback_afterwards_and_cannot_be_taken_back(without_quiz, player):
    ann = player(without_quiz(items=40, known=10))
    offer = reach_gold(ann)
    reply = ann.answer(offer, opposite(ann, offer))
    assert reply["feedback"]["verdict"] == "wrong"
    assert reply["feedback"]["known"] == truth_of(ann.question(offer).item)
    assert ann.client.get(reply["feedback"]["media_url"]).status_code == 200
    assert ann.move(offer, "undo").status_code == 400
    assert ann.answer(offer)["total"] == reply["total"]


def test_play_goes_on_when_gold_runs_out_and_staff_are_asked_for_ten_more(
    without_quiz, player, api, archivist
):
    campaign = without_quiz(items=70, known=3)
    ann, alerts = player(campaign), "/api/v1/campaigns/town/checks/alerts/"
    met = ann.play(most=45)
    assert len({offer["title"] for offer in met}) == 45
    assert api(archivist).get(alerts).json()["labels_wanted"] == 10
    for question in campaign.questions.filter(offers=None)[:10]:
        value = campaign.game.clean(truth_of(question.item))
        set_known(question=question, value=value, by=archivist, source="audit")
    assert api(archivist).get(alerts).json()["labels_wanted"] == 0
    Standing.objects.update(level="doubt")
    assert ann.question(reach_gold(ann)).known_source == "audit"


def test_gold_obeys_the_rules_on_what_may_be_seen(make_campaign, player):
    ann = player(make_campaign(items=40, known=20))
    Item.objects.filter(identifier__lt="0008").update(is_sensitive=True)
    ann.user.is_sheltered = True
    ann.user.save()
    assert min(ann.question(offer).item.identifier for offer in ann.play()) >= "0008"


def test_gold_that_good_volunteers_keep_failing_is_flagged_and_rested(
    make_campaign, player, review, api, archivist
):
    campaign = make_campaign(items=30, known=10)
    wrong, staff = campaign.questions.get(item__identifier="0000"), api(archivist)
    right = truth_of(wrong.item)
    set_known(question=wrong, value={**wrong.known, "object": "object" not in right}, by=None)
    for number in range(5):
        take_round(player(campaign, f"good{number}"))
    review(campaign)
    (flag,) = staff.get("/api/v1/campaigns/town/gold/").json()["results"]
    assert (flag["identifier"], flag["failures"], flag["is_suspended"]) == ("0000", 5, True)
    assert len(take_round(player(campaign, "next"))) == 9
    assert (
        staff.put(f"/api/v1/campaigns/town/gold/{wrong.pk}/", {"value": right}).status_code == 204
    )
    review(campaign)
    assert staff.get("/api/v1/campaigns/town/gold/").json()["results"] == []
    assert len(take_round(player(campaign, "last"))) == 10


def test_disputed_gold_is_flagged_until_staff_stand_by_it(make_campaign, player, client, archivist):
    campaign = make_campaign(items=14, known=10)
    question = campaign.questions.get(item__identifier="0000")
    client.force_login(archivist)
    for name, flags in (("ann", 0), ("bob", 1)):
        who = player(campaign, name)
        take_round(who)
        offer = Offer.objects.get(question=question, participation__volunteer=who.user)
        for _twice in range(2):
            assert who.move({"token": offer.token}, "dispute").status_code == 200
        assert len(client.get("/studio/campaigns/town/gold/").context["flags"]) == flags
    given = {"question": question.pk, "value": truth_of(question.item), "explanation": "A spire."}
    page = client.post("/studio/campaigns/town/gold/", given, follow=True)
    question.refresh_from_db()
    assert (page.context["flags"], question.explanation) == ([], "A spire.")


@pytest.mark.parametrize("stage", ["paused", "entering"])
def test_correcting_gold_repairs_standing(make_campaign, without_quiz, player, review, stage):
    campaign = (without_quiz if stage == "paused" else make_campaign)(items=90, known=20)
    gold = list(campaign.questions.filter(known__isnull=False))
    for question in gold:
        set_known(question=question, value={k: not v for k, v in question.known.items()}, by=None)
    ann = player(campaign)
    ann.play()
    review(campaign)
    assert standing(ann).stage == stage
    for question in gold:
        set_known(question=question, value=campaign.game.clean(truth_of(question.item)), by=None)
    review(campaign)
    assert standing(ann).stage == "playing"
    assert set(campaign.answers.values_list("discount", flat=True)) == {""}
    assert ann.offer()
