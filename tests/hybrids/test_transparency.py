import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from crowd.campaigns.models import Answer, Offer, Participation
from crowd.play.points import confirmed
from crowd.quality.standing import assess_people
from crowd.results.refit import refit
from crowd.results.training import lesson_of


def copy_or_know(town):
    return lambda item, offer: offer["ask"]["guess"] if offer["ask"] else [town.truth(item)]


def test_no_guess_is_shown_by_default_and_showing_costs_no_query(make_town, regular):
    town = make_town(30, known=20)
    town.catch_up()

    def queries(name):
        player = regular(town.campaign, name)
        asks = [offer["ask"] for _question, offer in town.play(player, most=5)]
        offer = player.offer()
        with CaptureQueriesContext(connection) as made:
            player.answer(offer, ["hill"])
        return len(made), asks

    before, asks = queries("first")
    assert asks == [None] * 5
    town.call("put", "transparency", shown="guess")
    after, asks = queries("second")
    assert after == before
    assert {frozenset(ask or ()) for ask in asks} == {frozenset(), frozenset({"guess", "words"})}


def test_gold_and_real_questions_show_it_alike_and_the_report_finds_copying(make_town, regular):
    town = make_town(100, known=60, gold_share=30, settings={"transparency": "confidence"})
    town.catch_up()
    met = [m for name in "abc" for m in town.play(regular(town.campaign, name), copy_or_know(town))]
    for is_gold in (True, False):
        asks = [offer["ask"] for question, offer in met if bool(question.known) is is_gold]
        assert 0.3 < sum(map(bool, asks)) / len(asks) < 0.7
        assert {tuple(ask) for ask in asks if ask} == {("guess", "words", "confidence")}
    (trial,) = town.call("get", "transparency")["trials"]
    assert trial["agreement"]["shown"] == 1 and trial["agreement"]["difference"]["low"] > 0
    assert trial["accuracy"]["hidden"] == 1 > trial["accuracy"]["shown"]
    assert trial["accuracy_where_model_errs"]["shown"] == 0


def test_repeating_the_guess_confirms_neither_the_model_nor_a_volunteer(
    make_town, regular, monkeypatch
):
    town = make_town(24, known=20, settings={"transparency": "guess"})
    campaign, real = (
        town.campaign,
        town.campaign.questions.filter(known__isnull=True).order_by("pk"),
    )
    town.catch_up()
    estimate = campaign.estimate
    monkeypatch.setattr("crowd.campaigns.leases.random.random", lambda: 0.4)  # Always shown.
    town.play(regular(campaign, "first"), copy_or_know(town))
    after_one = [question.confidence for question in real.all()]
    for name in "abcd":
        town.play(regular(campaign, name), copy_or_know(town))
    assert Answer.objects.filter(influence="followed").count() == 20
    for _in_request_then_refitted in range(2):
        assert {question.state for question in real.all()} == {"open"}
        assert [q.confidence for q in real.all()] == pytest.approx(after_one, abs=0.01)
        refit(campaign)
        campaign.refresh_from_db()
    assert campaign.estimate["fusion"] == estimate["fusion"]
    assert (lesson_of(campaign).weights > 0).sum() == 20
    assert not confirmed(campaign, [question.pk for question in real])
    people = list(Participation.objects.values_list("pk", flat=True))
    assert {found.compared for found in assess_people(campaign, people).values()} == {0}


def test_differing_from_the_guess_is_heard(make_town, regular, monkeypatch):
    town = make_town(21, known=20, settings={"transparency": "guess"})
    town.catch_up()
    monkeypatch.setattr("crowd.campaigns.leases.random.random", lambda: 0.4)
    for name in "abcdef":
        town.play(regular(town.campaign, name), lambda _item, _offer: ["hill"])
    town.catch_up()
    question = town.campaign.questions.get(known__isnull=True)
    assert question.belief["hill"] > 0.5 > question.prior["hill"]


def test_neither_the_quiz_nor_staff_labels_show_a_guess(make_town, player):
    town = make_town(40, known=30, settings={"transparency": "guess"})
    town.catch_up()
    met = town.play(player(town.campaign), most=8)
    assert Offer.objects.filter(purpose="quiz").count() > 8
    assert [offer["ask"] for _question, offer in met] == [None] * 8
    assert town.call("get", "labels/next")["card"]["ask"] is None
