import random
import time

import pytest

from crowd.campaigns.known import load_column
from crowd.campaigns.leases import release_expired
from crowd.campaigns.lifecycle import pause_campaign, update_campaign
from crowd.campaigns.models import Answer, Offer, Question
from crowd.play.turns import deal
from crowd.quality.status import set_rules


def test_an_offer_has_the_text_and_photo_and_nothing_that_leads_to_its_item(make_campaign, player):
    ann = player(make_campaign(items=1, shown=["title", "column:area"]))
    offer = ann.offer()
    assert offer["title"] == "Plate 0"
    assert offer["details"] == [{"name": "area", "text": "north"}]
    assert offer["media_url"] == f"/offers/{offer['token']}/photo.jpg"
    photo = ann.client.get(offer["media_url"], HTTP_ACCEPT="image/jpeg")
    assert photo.content[:2] == b"\xff\xd8"
    assert not {"ETag", "Last-Modified", "Content-Disposition"} & set(photo.headers)


def test_fields_that_staff_left_out_are_not_sent(make_campaign, player):
    assert player(make_campaign(shown=[])).offer()["title"] == ""


def test_an_offer_and_its_photo_belong_to_one_person(make_campaign, player):
    campaign = make_campaign()
    offer, other = player(campaign, "ann").offer(), player(campaign, "bob")
    assert other.move(offer, "answer", value=["place"]).status_code == 404
    assert other.client.get(offer["media_url"]).status_code == 404


def test_asking_again_gives_the_same_offer(make_campaign, player):
    ann = player(make_campaign())
    assert ann.offer() == ann.offer()


def test_a_retried_answer_is_counted_once(make_campaign, player):
    ann = player(make_campaign())
    offer = ann.offer()
    first, second = ann.answer(offer, ["place"]), ann.answer(offer, ["event"])
    for name in ("points", "total", "next"):
        assert first[name] == second[name]
    assert first["points"] > 0
    assert ann.campaign.game.plain(Answer.objects.get().value) == ["place"]


def test_a_volunteer_meets_every_item_once(make_campaign, player):
    titles = [offer["title"] for offer in player(make_campaign(items=80)).play()]
    assert sorted(titles) == sorted(f"Plate {number}" for number in range(80))


@pytest.mark.parametrize("value", [["castle"], {"place": 1}, [3], 7])
def test_a_bad_answer_is_refused_and_the_offer_stays(make_campaign, player, value):
    ann = player(make_campaign())
    offer = ann.offer()
    response = ann.move(offer, "answer", value=value)
    assert response.status_code == 400
    assert "categor" in response.json()["detail"]
    assert ann.offer() == offer


def test_one_category_means_exactly_one(make_campaign, player):
    ann = player(make_campaign(settings={"multiple": False}))
    offer = ann.offer()
    assert ann.move(offer, "answer", value=["place", "event"]).status_code == 400
    assert ann.move(offer, "answer", value=[]).status_code == 400
    assert ann.move(offer, "answer", value="Place").status_code == 200


def test_a_skipped_question_goes_to_others_but_not_back(make_campaign, player):
    campaign = make_campaign(items=1, fixed_answers=1)
    ann, bob = player(campaign, "ann"), player(campaign, "bob")
    offer = ann.offer()
    assert bob.offer() is None
    assert ann.move(offer, "skip").json()["next"] is None
    assert bob.offer()["title"] == offer["title"]


def test_undo_brings_the_question_back_and_keeps_the_slip_as_a_mark(make_campaign, player):
    ann = player(make_campaign(fixed_answers=1))
    offer = ann.offer()
    ann.answer(offer, ["event"])
    for _retry in range(2):
        reply = ann.move(offer, "undo").json()
        assert (reply["next"]["token"], reply["total"]) == (offer["token"], 0)
    assert ann.question(offer).state == "open"
    ann.answer(offer, ["place"])
    question = ann.question(offer)
    assert ann.campaign.game.words(ann.campaign.game.result(question.belief)) == ["place"]
    assert (question.answer_count, question.leased) == (1, 0)
    assert list(Answer.objects.order_by("pk").values_list("discount", flat=True)) == ["undone", ""]


def test_only_the_latest_answer_can_be_undone(make_campaign, player):
    ann = player(make_campaign())
    first, _second = ann.play(most=2)
    assert ann.move(first, "undo").status_code == 400


def test_an_expired_lease_frees_the_question_and_a_late_answer_is_kept(make_campaign, player):
    campaign = make_campaign(items=1, fixed_answers=1)
    ann, bob = player(campaign, "ann"), player(campaign, "bob")
    late = ann.offer()
    Offer.objects.update(expires_at=time.time() - 1)
    release_expired()
    bob.play()
    ann.answer(late)
    assert (ann.question(late).answer_count, ann.question(late).leased) == (2, 0)


def test_someone_who_comes_back_gets_the_question_that_they_left(make_campaign, player):
    ann = player(make_campaign(items=1))
    offer = ann.offer()
    Offer.objects.update(expires_at=time.time() - 1)
    release_expired()
    assert ann.offer() == offer
    assert Question.objects.get().leased == 1


def test_a_pause_stops_offers_but_keeps_the_answer_on_its_way(make_campaign, player):
    ann = player(make_campaign())
    offer = ann.offer()
    pause_campaign(campaign=ann.campaign, by=None)
    assert ann.answer(offer)["next"] is None
    assert ann.question(offer).answer_count == 1


def test_an_answer_too_fast_to_have_been_looked_at_does_not_count(make_campaign, player):
    ann = player(make_campaign(min_seconds=30))
    offer = ann.offer()
    reply = ann.answer(offer, seconds=99)
    assert (reply["counted"], reply["points"]) == (False, 0)
    assert ann.question(offer).answer_count == 0


def test_a_missing_photo_is_withdrawn_but_not_on_a_browsers_word(make_campaign, player, settings):
    ann = player(make_campaign())
    fine = ann.offer()
    broken = ann.move(fine, "skip", broken=True).json()["next"]
    (settings.MEDIA_ROOT / "town.jpg").unlink()
    ann.move(broken, "skip", broken=True)
    assert (ann.question(fine).state, ann.question(broken).state) == ("open", "withdrawn")


def test_a_budget_is_never_overspent(make_campaign, player):
    campaign = make_campaign(items=10)
    first = player(campaign, "ann").play(most=3)
    update_campaign(campaign=campaign, by=None, budget=8)
    assert len(first) + len(player(campaign, "bob").play()) + 1 == 8  # Ann still holds one.


def test_a_lease_that_overdraws_the_budget_is_taken_back(make_campaign, player):
    campaign = make_campaign(items=10, budget=1)
    ann = player(campaign)
    (card,) = deal(campaign=campaign, volunteer=ann.user, hand=2).hand
    campaign.refresh_from_db()
    assert campaign.spent == sum(Question.objects.values_list("leased", flat=True)) == 1
    assert Offer.objects.get(state="open").token == card["token"]
    assert ann.answer(card)["next"] is None


@pytest.mark.parametrize(("items", "known", "before"), [(30, 10, 10), (400, 300, 70)])
def test_an_answer_takes_the_same_few_queries_however_many_came_before(
    make_campaign, player, django_assert_num_queries, items, known, before
):
    random.seed(1)
    campaign = make_campaign(items=items)
    load_column(campaign=campaign, column="labels", by=None)
    Question.objects.filter(item__identifier__gte=f"{known:04}").update(
        known=None, state="open", wanted=1
    )
    ann = player(campaign)
    ann.play(most=before)
    set_rules(campaign=campaign, by=None, gold_share=0)  # This offer and the next are real.
    offer = ann.answer(ann.offer())["next"]
    with django_assert_num_queries(20):
        assert ann.move(offer, "answer", value=["place"]).json()["next"]
