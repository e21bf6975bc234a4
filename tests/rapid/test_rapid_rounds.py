"""Rapid rounds through the API."""

import pytest
from django.core.exceptions import ValidationError
from django.db.models import F, Sum

from citystories.archive.models import Statement
from crowd.campaigns.known import set_known
from crowd.campaigns.leases import release_expired
from crowd.campaigns.lifecycle import update_campaign
from crowd.campaigns.models import Offer
from crowd.quality.models import Standing
from crowd.rapid.cascade import rule_out
from crowd.rapid.models import Round
from crowd.results.publishing import publish_everything
from crowd.results.refit import refit
from tests.campaign_fixtures import truth_of
from tests.rapid.conftest import shows


def answered(campaign):
    return set(campaign.answers.values_list("question", flat=True))


def test_late_taps_become_categories_and_one_look_settles_nothing(make_rapid, viewer):
    campaign = make_rapid(items=30)
    viewer(campaign).play()
    assert not campaign.questions.exclude(state="open", answer_count=1).exists()
    for name in "abcd":
        viewer(campaign, name).play()
    refit(campaign)
    list(publish_everything(campaign))
    found = Statement.objects.filter(field="category").values_list("item", "value", "source")
    people = [item.pk for item in campaign.collection.items.all() if "person" in truth_of(item)]
    assert people and sorted(found) == [(pk, "person", "crowd") for pk in sorted(people)]
    assert not campaign.questions.exclude(leased=0).exists()


def test_flashing_needs_consent_and_is_never_offered_in_public(make_rapid, viewer):
    campaign = make_rapid()
    adult, pupil = viewer(campaign), viewer(campaign, "pupil", is_sheltered=True)
    assert 1000 / adult.deal()["frame_ms"] <= 3
    assert "seizures" in adult.ask(pace="fast").text
    assert adult.deal(pace="fast", accepts_flashing=True)["frame_ms"] == 100
    assert adult.deal()["frame_ms"] == 350
    assert pupil.ask(pace="fast", accepts_flashing=True).status_code == 400


def test_known_pictures_cannot_be_told_from_real_ones(make_rapid, viewer):
    person = viewer(make_rapid(items=40, known=20))
    dealt = person.deal()
    is_known = [question.known is not None for question in person.questions(dealt)]
    assert any(is_known) and is_known not in (sorted(is_known), sorted(is_known)[::-1])
    assert len({str(picture).replace(picture["token"], "") for picture in dealt["pictures"]}) == 1
    assert person.client.get(dealt["pictures"][0]["media_url"]).status_code == 200
    assert person.deal() == dealt
    person.deal(pace="grid")
    assert {p["token"] for p in dealt["pictures"]} <= {
        p["token"] for p in person.deal()["pictures"]
    }


def test_a_round_sent_twice_counts_once(make_rapid, viewer):
    campaign = make_rapid(items=60)
    person = viewer(campaign)
    dealt = person.deal()
    first = person.send(dealt).json()
    person.deal()
    assert person.send(dealt, taps=[]).json() == first
    assert campaign.answers.count() == first["seen"] == 48
    assert first["total"] == first["points"] > 0
    assert viewer(campaign, "other").send(dealt).status_code == 404


def test_a_picture_that_was_not_really_shown_is_no_evidence(make_rapid, viewer):
    campaign = make_rapid(items=12)
    person = viewer(campaign)
    dealt = person.deal()
    questions, shown = person.questions(dealt), person.report(dealt)["shown"][:10]
    shown[1]["ms"], shown[2]["ms"] = 2000, 16
    broken = shown.pop(0)["token"]
    person.send(dealt, shown=shown, broken=[broken], taps=[], until=3500)
    assert answered(campaign) == {question.pk for question in questions[3:7]}
    assert set(person.questions(person.deal())) == {*questions[1:3], *questions[7:]}


@pytest.mark.parametrize("pace", ["grid", "steady"])
def test_a_round_counts_only_if_there_was_time_to_see_it(make_rapid, viewer, pace):
    campaign = make_rapid(items=12, min_seconds=30)
    hasty, honest = viewer(campaign), viewer(campaign, "honest")
    dealt = hasty.deal(pace=pace)
    Round.objects.update(dealt_at=F("dealt_at") + 600)
    outcome = hasty.send(dealt, until=99_000).json()
    assert (outcome["counted"], outcome["points"]) == (False, 0)
    dealt = honest.deal(pace=pace)
    Round.objects.update(dealt_at=F("dealt_at") - 600)
    assert honest.send(dealt, until=99_000).json()["counted"]
    assert campaign.questions.aggregate(n=Sum("answer_count"))["n"] == 12


def test_a_report_that_makes_no_sense_is_refused_and_loses_nothing(make_rapid, viewer):
    campaign = make_rapid(items=4)
    person = viewer(campaign)
    dealt = person.deal()
    frame = person.report(dealt)["shown"][0]
    for change in (
        {"shown": [frame, frame]},
        {"shown": [frame | {"token": "another"}]},
        {"shown": [{"token": frame["token"]}]},
        {"picked": [frame["token"]]},
        {"broken": [frame["token"]]},
        *({"taps": taps} for taps in (["nan"], ["inf"], [-1], [10**8], [1] * 201)),
    ):
        assert person.send(dealt, **change).status_code == 400, change
    assert person.send(dealt).json()["seen"] == 4


def test_a_round_stays_within_the_budget_and_may_come_back_late(make_rapid, viewer):
    campaign = make_rapid(budget=5)
    person = viewer(campaign)
    dealt = person.deal()
    assert len(dealt["pictures"]) == 5 and viewer(campaign, "other").deal() is None
    Offer.objects.update(expires_at=0)
    release_expired()
    assert person.send(dealt).json()["seen"] == 5
    campaign.refresh_from_db()
    assert campaign.spent == 5


def test_a_slow_hand_is_learned_from_the_known_pictures(make_rapid, viewer):
    campaign = make_rapid(items=150, known=50, categories=["object"])
    viewer(campaign, delay=640).play()
    marks = [(a.value["mark"] > 0.5, shows(a.question)) for a in campaign.answers.order_by("pk")]
    assert all(said == truth for said, truth in marks[48:]) and len(marks) > 100


def test_the_commonest_category_comes_first(make_rapid, viewer):
    campaign = make_rapid(items=25, known=30, categories=["event", "place"])
    refit(campaign)
    person = viewer(campaign)
    rounds = person.play()
    assert [dealt["name"] for dealt in rounds] == ["place", "event"]
    first, second = (
        {question.item for question in person.questions(dealt) if not question.known}
        for dealt in rounds
    )
    assert first == second and len(first) == 10


def test_where_only_one_applies_a_found_picture_leaves_the_cascade(make_rapid, viewer):
    campaign = make_rapid(items=4, categories=["place", "event"], multiple=False)
    place, event = campaign.questions.filter(item__identifier="0000").order_by("pk")
    for said, state in (("yes", "settled"), ("no", "open")):
        set_known(question=place, value=campaign.game.clean(said), by=None)
        list(rule_out(campaign))
        refit(campaign := type(campaign).objects.get())
        event.refresh_from_db()
        assert event.state == state
    assert campaign.questions.filter(state="open").count() == 7


def test_the_quiz_is_a_grid_with_feedback(make_rapid, viewer):
    person = viewer(make_rapid(items=40, known=25, quiz=10))
    dealt = person.deal()
    outcome = person.send(dealt).json()
    assert dealt["pace"] == "grid"
    assert [mark["verdict"] for mark in outcome["feedback"]] == ["right"] * 10
    assert outcome["result"]["passed"] and person.deal()["pace"] == "steady"


def test_known_pictures_tell_who_is_watching(make_rapid, viewer):
    campaign = make_rapid(items=160, known=40, categories=["object"])
    for name, changes in (("idle", {"taps": []}), ("keen", {})):
        person = viewer(campaign, name)
        for _round in range(3):
            person.send(person.deal(), **changes)
    idle, keen = Standing.objects.order_by("pk").values_list("level", flat=True)
    assert idle == "doubt" != keen
    refit(campaign)
    idle, keen = campaign.participations.order_by("pk").values_list("skill", flat=True)
    assert idle < keen


def test_a_retired_category_is_asked_no_more(make_rapid, viewer, run_jobs):
    campaign = make_rapid(items=5, categories=["place", "event"])
    person = viewer(campaign)
    person.send(person.deal())
    update_campaign(campaign=campaign, by=None, settings={"categories": ["event"]})
    run_jobs()
    assert [dealt["name"] for dealt in viewer(campaign, "other").play()] == ["event"]
    assert not Statement.objects.filter(value="place").exists()
    for wrong in ({"categories": []}, {"categories": "x"}, {"multiple": 2}, {"pace": 100}):
        with pytest.raises(ValidationError):
            update_campaign(campaign=campaign, by=None, settings=wrong)


def test_drumming_along_finds_nothing(make_rapid, viewer):
    campaign = make_rapid(items=48)
    person = viewer(campaign)
    person.send(person.deal(), taps=list(range(378, 17_000, 350)))
    beliefs = [question.belief["yes"] for question in campaign.questions.all()]
    assert max(beliefs) < 0.5


def test_an_ordinary_answer_is_taken_but_cannot_name_its_own_weight(make_rapid, player):
    campaign = make_rapid(items=2)
    person = player(campaign)
    assert person.client.get("/api/v1/campaigns/town/").json()["game"] == "rapid"
    offer = person.offer()
    assert person.move(offer, "answer", value={"mark": 9}).status_code == 400
    person.answer(offer, "yes")
    assert campaign.answers.get().value == {"mark": 1}
