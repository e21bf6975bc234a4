import random

import pytest
from django.core.exceptions import ValidationError

from citystories.archive.models import Statement
from citystories.jobs.queue import start_job
from crowd.campaigns.known import load_column, load_file
from crowd.campaigns.lifecycle import finish_campaign, update_campaign
from crowd.campaigns.models import Answer, Participation, Question
from crowd.results.evidence import read_evidence
from crowd.results.training import what_people_said
from tests.campaign_fixtures import CATEGORIES, truth_of


@pytest.fixture
def refit(run_jobs):
    def now(campaign):
        start_job("results.refit", campaign_id=campaign.pk)
        run_jobs()
        campaign.refresh_from_db()

    return now


def published(status="suggested"):
    return sorted(Statement.objects.filter(status=status).values_list("value", flat=True))


def test_people_who_agree_settle_an_item_and_it_is_asked_no_more(make_campaign, player, refit):
    campaign = make_campaign(items=1)
    asked = sum(len(player(campaign, f"p{n}").play(["place", "event"])) for n in range(7))
    assert 2 <= asked <= 4
    refit(campaign)
    assert Question.objects.get().state == "settled"
    assert published() == ["event", "place"]
    statement = Statement.objects.first()
    assert (statement.source, statement.verified) == ("crowd", False)
    assert statement.confidence >= campaign.accuracy


def test_an_even_split_ends_as_a_dispute_with_its_shares(make_campaign, player, refit):
    campaign = make_campaign(items=1, max_answers=4, settings={"multiple": False})
    for number in range(6):
        player(campaign, f"p{number}").play([("place", "event")[number % 2]])
    refit(campaign)
    assert (Question.objects.get().state, Answer.objects.count()) == ("disputed", 4)
    statement = Statement.objects.get()
    assert statement.disputed
    assert statement.shares["place"] == pytest.approx(statement.shares["event"], abs=0.1)


def test_an_item_that_people_call_ambiguous_is_disputed_not_settled(make_campaign, player):
    campaign = make_campaign(items=1)
    for number in range(5):
        player(campaign, f"p{number}").play(["place"], ambiguous=True)
    assert (Question.objects.get().state, Answer.objects.count()) == ("disputed", 3)


def test_guests_alone_never_settle_an_item(make_campaign, player, refit):
    campaign = make_campaign(items=1)
    for number in range(8):
        player(campaign, f"guest{number}", "guest").play(["event"])
    refit(campaign)
    assert Question.objects.get().state == "open"
    for number in range(6):
        player(campaign, f"p{number}").play(["place"])
    refit(campaign)
    assert published() == ["place"]


def test_what_is_unsettled_at_the_end_goes_to_review(make_campaign, player, run_jobs):
    campaign = make_campaign(items=3)
    player(campaign).play(most=1)
    finish_campaign(campaign=campaign, by=None)
    run_jobs()
    assert sorted(Question.objects.values_list("state", flat=True)) == ["disputed", "open", "open"]


def test_a_careless_volunteer_comes_to_weigh_less(make_campaign, player, refit):
    campaign, rng = make_campaign(items=60, fixed_answers=3), random.Random(1)
    careless = player(campaign, "careless")
    while offer := careless.offer():
        careless.answer(offer, [name for name in CATEGORIES if rng.random() < 0.5])
    for name in ("ann", "bob"):
        player(campaign, name).play()
    refit(campaign)
    skill = dict(Participation.objects.values_list("volunteer__username", "skill"))
    assert skill["careless"] < skill["ann"] - 0.2
    for question in Question.objects.select_related("item"):
        assert campaign.game.plain(campaign.game.result(question.belief)) == truth_of(question.item)


def test_the_model_tips_the_balance_and_is_named_as_a_source(make_campaign, player, refit):
    campaign = make_campaign(items=1, fixed_answers=2, settings={"categories": ["cat", "dog"]})
    refit(campaign)
    Question.objects.update(prior={"cat": 0.97, "dog": 0.03})
    player(campaign, "ann").play(["cat"])
    player(campaign, "bob").play(["dog"])
    belief = Question.objects.get().belief
    assert belief["cat"] > 0.5 > belief["dog"]
    refit(campaign)
    assert Statement.objects.get().source == "joint"


def test_the_model_is_taught_by_people_and_never_by_itself(make_campaign, player):
    campaign = make_campaign(items=2, fixed_answers=1)
    answered = player(campaign)
    answered.answer(offer := answered.offer(), ["event"])
    before = what_people_said(campaign, read_evidence(campaign))
    Question.objects.update(prior=dict.fromkeys(CATEGORIES, 0.99))
    Question.objects.exclude(pk=answered.question(offer).pk).update(
        review="bulk", final={"place": True}, state="reviewed"
    )
    assert what_people_said(campaign, read_evidence(campaign)) == before
    assert sorted(weight > 0 for weight in before[1]) == [False, True]


def test_renaming_a_category_keeps_its_answers_and_renames_its_results(
    make_campaign, player, refit
):
    campaign = make_campaign(items=1, fixed_answers=1)
    player(campaign).play(["place", "event"])
    refit(campaign)
    categories = [
        {**category, "name": "landscape"} if category["key"] == "place" else category
        for category in campaign.game.categories
        if category["key"] != "event"
    ]
    update_campaign(campaign=campaign, by=None, settings={"categories": categories})
    refit(campaign)
    assert (published(), Question.objects.get().state) == (["landscape"], "settled")
    update_campaign(campaign=campaign, by=None, settings={"categories": [*categories, "event"]})
    refit(campaign)
    assert published() == ["event", "landscape"]


def test_a_category_added_later_is_not_taken_as_absent_in_earlier_answers(
    make_campaign, player, refit
):
    campaign = make_campaign(items=1, fixed_answers=1, settings={"categories": ["cat", "dog"]})
    ann = player(campaign, "ann")
    stale = ann.offer()
    update_campaign(campaign=campaign, by=None, settings={"categories": ["cat", "dog", "bird"]})
    ann.answer(stale, ["cat"])
    assert Answer.objects.get().value == {"cat": True, "dog": False}
    player(campaign, "bob").play(["cat", "bird"])
    refit(campaign)
    assert (published(), Question.objects.get().state) == (["bird", "cat"], "settled")


def test_answers_for_a_retired_category_leave_no_result(make_campaign, player, refit):
    settings = {"multiple": False, "categories": ["cat", "dog", "bird"]}
    campaign = make_campaign(items=1, fixed_answers=1, settings=settings)
    player(campaign).play(["bird"])
    refit(campaign)
    update_campaign(campaign=campaign, by=None, settings={"categories": ["cat", "dog"]})
    refit(campaign)
    assert (published(), Question.objects.get().state) == ([], "open")


def test_one_or_many_cannot_change_once_people_have_answered(make_campaign, player):
    campaign = make_campaign()
    player(campaign).play(most=1)
    with pytest.raises(ValidationError, match="meaning"):
        update_campaign(campaign=campaign, by=None, settings={"multiple": False})


def test_known_answers_are_exported_but_kept_off_pages_until_the_end(make_campaign, run_jobs):
    campaign = make_campaign(items=2, known=1)
    run_jobs()
    assert published("accepted")
    assert not Statement.objects.published().exists()
    finish_campaign(campaign=campaign, by=None)
    run_jobs()
    assert Statement.objects.published().count() == len(published("accepted"))


def test_a_column_of_labels_becomes_known_answers_and_is_hidden_from_volunteers(make_campaign):
    campaign = make_campaign(items=5, shown=["title", "column:labels"])
    assert load_column(campaign=campaign, column="labels", by=None) == (5, [])
    assert campaign.shown == ["title"]
    for question in Question.objects.select_related("item"):
        assert campaign.game.plain(question.known) == truth_of(question.item)


def test_a_file_of_known_answers_reports_its_bad_rows_and_keeps_the_rest(make_campaign, tmp_path):
    campaign, path = make_campaign(items=4), tmp_path / "gold.csv"
    path.write_text(
        'Item;Label\n0000;"Place; EVENT"\n0001;castle\n9;place\n0002;person\n0002;place\n0003;\n'
    )
    loaded, problems = load_file(campaign=campaign, path=path, by=None)
    assert loaded == 2
    assert [problem.split(":")[0] for problem in problems] == [
        f"gold.csv, row {number}" for number in (3, 4, 6)
    ]
    known = Question.objects.filter(known__isnull=False).order_by("item")
    assert [campaign.game.plain(question.known) for question in known] == [["place", "event"], []]
