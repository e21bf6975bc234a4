from datetime import timedelta

import pytest
from django.db.models import F

from crowd.campaigns.models import Answer, Offer, Question
from crowd.quality.models import Round
from crowd.quality.pausing import set_trusted
from crowd.quality.status import set_rules
from tests.campaign_fixtures import CATEGORIES, truth_of
from tests.quality.conftest import purpose, take_round


def is_qualified(who):
    return who.campaign.participations.get(volunteer=who.user).is_qualified


def test_ten_questions_with_feedback_and_points_lead_into_play(make_campaign, player):
    campaign = make_campaign(items=40, known=30)
    Question.objects.update(explanation="Look at the spire.")
    ann = player(campaign, role="guest")
    replies = take_round(ann)
    assert [reply["round"] for reply in replies[:-1]] == [
        {"answered": number, "length": 10} for number in range(1, 10)
    ]
    assert {reply["feedback"]["explanation"] for reply in replies} == {"Look at the spire."}
    last = replies[-1]
    assert last["result"] == {"purpose": "quiz", "score": 100, "pass_mark": 70, "passed": True}
    assert (last["stage"], last["total"], is_qualified(ann)) == ("playing", 100, True)
    assert purpose(last["next"]) in ("real", "gold")
    final = Offer.objects.get(question=Answer.objects.last().question)
    assert ann.answer({"token": final.token}, [])["result"] == last["result"]  # A retry.


def test_each_person_gets_their_own_quiz_with_every_category_present_and_absent(
    make_campaign, player
):
    campaign = make_campaign(items=61, known=60)
    quizzes = []
    for name in ("ann", "bob"):
        quizzes.append([reply["feedback"] for reply in take_round(player(campaign, name))])
        for category in CATEGORIES:
            assert 0 < sum(category in mark["value"] for mark in quizzes[-1]) < 10
    first, second = Round.objects.values_list("plan", flat=True)
    assert first != second


@pytest.mark.parametrize("value", [["place", "object"], [], list(CATEGORIES)])
def test_the_same_answer_every_time_fails(make_campaign, player, value):
    ann = player(make_campaign(items=40, known=30))
    assert take_round(ann, value)[-1]["result"]["score"] <= 50
    assert not is_qualified(ann)
    assert not Answer.objects.filter(discount="").exists()


def test_seven_of_ten_pass_where_one_category_is_chosen(make_campaign, player):
    campaign = make_campaign(items=11, settings={"multiple": False})
    names = list(CATEGORIES)
    for number, question in enumerate(campaign.questions.all()[:10]):
        known = campaign.game.clean(names[number % 5])
        Question.objects.filter(pk=question.pk).update(known=known, state="reviewed", wanted=0)
    ann = player(campaign)
    for number in range(10):
        offer = ann.offer()
        right = names.index(*campaign.game.plain(ann.question(offer).known))
        reply = ann.answer(offer, [names[right - (number < 3)]])
    assert (reply["result"]["score"], reply["result"]["passed"]) == (70, True)


def test_a_retry_gets_fresh_questions_and_the_figures_are_settings(make_campaign, player):
    campaign = make_campaign(items=40, known=30)
    set_rules(campaign=campaign, by=None, quiz_length=6, pass_mark=90, retries=1)
    ann = player(campaign)
    first, second = take_round(ann, []), take_round(ann, [])
    assert (len(first), first[-1]["stage"], first[-1]["result"]["pass_mark"]) == (6, "quiz", 90)
    assert Answer.objects.values("question").distinct().count() == 12
    assert (second[-1]["stage"], ann.offer()) == ("waiting", None)
    Round.objects.update(ended_at=F("ended_at") - timedelta(days=1))
    assert take_round(ann)[-1]["result"]["passed"]


@pytest.mark.parametrize(("known", "length"), [(0, 0), (4, 0), (7, 7)])
def test_few_known_answers_make_a_short_quiz_or_none(make_campaign, player, known, length):
    ann = player(make_campaign(known=known))
    assert [purpose(offer) for offer in ann.play()].count("quiz") == length
    assert is_qualified(ann) == bool(length)


def test_nobody_is_locked_out_for_want_of_fresh_questions(make_campaign, player):
    ann = player(make_campaign(items=14, known=10))
    assert take_round(ann, [])[-1]["stage"] == "waiting"
    Round.objects.update(ended_at=F("ended_at") - timedelta(days=1))
    assert purpose(ann.offer()) == "real"
    assert not is_qualified(ann)


@pytest.mark.parametrize(("options", "stage"), [({}, "quiz"), ({"fixed_answers": 3}, "waiting")])
def test_a_retry_may_use_what_other_people_settled_but_adds_no_answer_to_it(
    make_campaign, player, options, stage
):
    campaign = make_campaign(items=40, known=10, **options)
    for name in ("bob", "cat", "dan"):
        player(campaign, name).play(most=22)
    before = list(Question.objects.order_by("pk").values_list("answer_count", "belief"))
    ann = player(campaign)
    assert take_round(ann, [])[-1]["stage"] == stage
    if stage == "quiz":
        assert take_round(ann)[-1]["result"]["passed"]
    assert list(Question.objects.order_by("pk").values_list("answer_count", "belief")) == before


def test_a_pass_carries_over_to_the_same_categories_alone(make_campaign, player):
    ann = player(make_campaign(items=12, known=10))
    take_round(ann)
    ann.campaign = make_campaign(items=12, known=10, slug="same")
    assert purpose(ann.offer()) != "quiz"
    assert is_qualified(ann)
    settings = {"categories": [*CATEGORIES, "animal"]}
    ann.campaign = make_campaign(items=12, known=10, slug="other", settings=settings)
    assert purpose(ann.offer()) == "quiz"


def test_trusted_volunteers_and_staff_take_no_quiz(make_campaign, player):
    campaign = make_campaign(items=14, known=10)
    ann, staff = player(campaign), player(campaign, "staff", "archivist")
    set_trusted(volunteer=ann.user, trusted=True, by=None)
    for who in (ann, staff):
        assert purpose(who.offer()) != "quiz"
        assert is_qualified(who)


def test_nobody_is_quizzed_when_no_work_is_left(make_campaign, player):
    assert player(make_campaign(items=10, known=10)).offer() is None


def test_feedback_cannot_be_used_to_repair_a_grade(make_campaign, player):
    ann = player(make_campaign(items=40, known=30))
    offer = ann.offer()
    reply = ann.answer(offer, [])
    assert ann.move(offer, "undo").status_code == 400
    ann.move(offer, "skip")
    again = ann.answer(offer, reply["feedback"]["value"])
    assert (again["feedback"], again["total"]) == (reply["feedback"], reply["total"])


@pytest.mark.parametrize(("skips", "score"), [(2, 100), (8, 40), (12, 0)])
def test_two_skips_are_free_and_more_count_as_wrong(make_campaign, player, skips, score):
    ann = player(make_campaign(items=40, known=30))
    for _skip in range(skips):
        reply = ann.move(ann.offer(), "skip").json()
    assert (reply["result"] or take_round(ann)[-1]["result"])["score"] == score


def test_examples_are_never_asked(make_campaign, player):
    campaign = make_campaign(items=40, known=12)
    Question.objects.filter(item__identifier__lt="0004").update(is_example=True)
    ann = player(campaign)
    met = {ann.question(offer).item.identifier for offer in ann.play()}
    assert len(met) == 36
    assert min(met) == "0004"


def test_a_quiz_survives_a_lapsed_lease_and_a_withdrawn_answer(make_campaign, player):
    ann = player(make_campaign(items=40, known=30))
    first = ann.answer(ann.offer())["next"]
    Offer.objects.filter(state="open").update(state="expired")
    assert ann.offer() == first
    item = ann.question(first).item
    Question.objects.filter(item=item).update(known=None)
    assert ann.answer(first, truth_of(item))["feedback"] is None
    assert take_round(ann)[-1]["result"]["passed"]
