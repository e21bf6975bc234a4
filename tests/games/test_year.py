"""The Year-Finder, through the engine. All volunteers here are simulated."""

import random

import numpy as np
import pytest
from django.core.exceptions import ValidationError

from citystories.archive.models import Statement
from crowd.campaigns.lifecycle import update_campaign
from crowd.campaigns.models import Campaign
from crowd.games.year import YearFinder
from crowd.play.points import confirmed
from crowd.results.publishing import publish_everything
from crowd.results.refit import refit
from crowd.results.training import train
from mlcore.standing import Record, assess
from tests.games.dated import date, span, year_campaign, year_of

GAME = YearFinder({"first": 1840, "last": 2025, "precision": 20})


def answer_once(who, value, **body):
    return who.answer(who.offer(), value, **body)


def test_narrow_dates_are_gold_and_wide_ones_are_asked_within_their_bounds(make_collection):
    collection = make_collection(7)
    items = list(collection.items.order_by("pk"))
    dates = [(1910, 1912), (1900, 1950), (None, 1878), (1915, 1915), (1930, 1930), (1930, 1930)]
    for item, (first, last) in zip(items, dates, strict=False):
        item.year_from, item.year_to, item.date_is_approximate = first, last, first == 1915
        item.save()
    accepted = {"field": "year", "status": "accepted", "source": "archivist"}
    Statement.objects.create(item=items[4], scheme="edited_year", value=span(1950), **accepted)
    Statement.objects.create(item=items[5], scheme="edited_year", value="", **accepted)
    Statement.objects.create(item=items[6], scheme="another", value=span(1950), **accepted)
    questions = year_campaign(collection).questions.order_by("item")
    assert list(questions.values_list("known", "context")) == [
        (span(1911, 1), None),
        (None, [1900, 1950]),
        (None, [None, 1878]),
        (None, [1905, 1925]),
        (span(1950), None),
        (None, None),
        (None, None),
    ]


def test_a_result_stays_within_what_the_catalogue_knows(make_collection, player):
    collection = make_collection(1)
    collection.items.update(year_from=1900, year_to=1919)
    campaign = year_campaign(collection)
    for name in "ab":
        answer_once(player(campaign, name), span(1922, 5) | {"clue": "clothes"})
    list(publish_everything(campaign))
    statement = Statement.objects.get(field="year")
    assert statement.value.keys() == {"from", "to"}
    assert 1900 < statement.value["from"] < statement.value["to"] <= 1919
    assert 0.9 <= statement.confidence < 1
    assert campaign.questions.get().state == "settled"


@pytest.mark.parametrize("dated, answers", [(0, 0), (12, 0), (0, 1)])
def test_background_work_needs_no_answers_and_no_dates(make_collection, player, dated, answers):
    campaign = year_campaign(date(make_collection(14), dated))
    for _ in range(answers):
        answer_once(player(campaign), span(1910))
    train(campaign)
    refit(campaign)
    assert Campaign.objects.get().estimate["verified"] is False
    assert campaign.questions.filter(state="open").count() == 14 - dated


def test_two_camps_end_in_a_dispute(make_collection, player):
    campaign = year_campaign(make_collection(1), max_answers=4)
    for name, year in zip("abcd", (1890, 1950, 1891, 1951), strict=True):
        answer_once(player(campaign, name), span(year, 3))
    question = campaign.questions.get()
    assert question.state == "disputed"
    assert not any(1905 < year < 1935 for year in question.belief["dots"])


def test_one_who_knows_reaches_review_against_a_majority(make_collection, player):
    campaign = year_campaign(make_collection(1))
    answer_once(player(campaign, "a"), span(1948), certain=True, reason="My mother’s wedding.")
    for name in "bcdefg":
        if offer := (who := player(campaign, name)).offer():
            who.answer(offer, span(1910, 3))
    question = campaign.questions.get()
    assert question.belief["to"] < 1925
    assert question.state == "disputed"


def test_a_card_shows_no_year_and_looks_the_same_for_gold(make_collection, player):
    collection = date(make_collection(6), 3)
    collection.items.filter(identifier="0005").update(year_from=1900, year_to=1950)
    for item in collection.items.filter(date=""):
        item.record["area"] = "n.d."
        item.save()
    who = player(year_campaign(collection, shown=["title", "column:area"]))
    offers = [offer for _ in range(12) for offer in who.play(span(1920, 5))]
    assert {who.question(offer).known is None for offer in offers} == {True, False}
    shown = {str([offer[key] for key in ("title", "details", "ask")]) for offer in offers}
    assert shown == {"['Market day', [], None]"}


@pytest.mark.parametrize(
    "text, shown",
    [
        ("Main Street, ca. 1910s", "Main Street"),
        ("Reunion '48", "Reunion"),
        ("A 19th century mill", "A mill"),
        ("A nineteenth-century mill", "A mill"),
        ("Église du XIXe siècle", "Église"),
        ("Kirche, 19. Jahrhundert", "Kirche"),
        ("Bern in den 20er Jahren", "Bern"),
        ("Paris, années 30", "Paris"),
        ("Parade 3/4/12 in town", "Parade in town"),
        ("Flood (June 3, 1894)", "Flood"),
        ("Flood (1894, at the mill)", "Flood (at the mill)"),
        ("Harvest 1930-36. Farm", "Harvest. Farm"),
        ("IMG1912_04.jpg", "IMG.jpg"),
        ("scan_19100803.tif", "scan.tif"),
        ("Town hall MCMXII", "Town hall"),
        *((text, "") for text in ("3 August 1910", "le 1er mai 1906", "1910-08-03", "Dec-39")),
        *((text, "") for text in ("[193-?]", "between 1900 and 1910", "undated", "Unknown")),
        *((text, text) for text in ("May Day at 12 Main St.", "March of 300 men", "Louis XIV")),
    ],
)
def test_dates_in_any_spelling_leave_no_trace(text, shown):
    assert GAME.mask(text, None) == shown


@pytest.mark.parametrize(
    "value",
    [
        *([], "1910", {"from": 1910}, span(1910, -1), span(1500), span(10**30), span(1910.5)),
        *(span(1910) | {"clue": clue} for clue in ("hunch", ["clothes"])),
    ],
)
def test_a_bad_answer_is_refused(make_collection, player, value):
    who = player(year_campaign(make_collection(1)))
    assert who.move(who.offer(), "answer", value=value).status_code == 400


@pytest.mark.parametrize(
    "wanted", [{"first": 2020}, {"last": 9999}, {"precision": 0}, {"first": [1]}, {"frist": 1}]
)
def test_bad_settings_are_refused(make_collection, wanted):
    with pytest.raises(ValidationError):
        update_campaign(campaign=year_campaign(make_collection(1)), by=None, settings=wanted)


@pytest.mark.parametrize("reach", [1, 4, 12])
def test_the_span_that_someone_believes_earns_most(reach):
    years = range(1860, 1981)
    belief = np.exp(-0.5 * ((np.array(years) - 1920) / (reach + 0.5)) ** 2)
    options = [span(middle, wide) for middle in range(1917, 1924) for wide in range(30)]
    earnings = [belief @ [GAME.reward(said, span(year)) for year in years] for said in options]
    assert options[np.argmax(earnings)] == span(1920, reach)


def test_a_narrow_span_earns_more_when_right_and_less_when_wrong(make_collection, player):
    campaign = year_campaign(date(make_collection(12), 10))

    def points(off, reach):
        who = player(campaign, f"p{off}-{reach}")
        offer = who.offer()
        return who.answer(offer, span(year_of(who.question(offer).item) + off, reach))["points"]

    assert points(0, 1) > points(0, 10) > points(15, 10) > points(15, 1)


def test_vagueness_wins_no_agreement_bonus(make_collection, player):
    campaign = year_campaign(make_collection(1), fixed_answers=5)
    said = {"a": span(1910), "b": span(1912), "c": span(1909, 9), "d": span(1930, 25)}
    for name, value in said.items():
        answer_once(player(campaign, name), value)
    paid = confirmed(campaign, [campaign.questions.get().pk])
    names = campaign.participations.filter(pk__in=paid).values_list("volunteer__username")
    assert {name for (name,) in names} == {"a", "b", "c"}


PEOPLE = {
    "honest": lambda year, rng: span(year + round(rng.gauss(3, 9)), 7),
    "vague": lambda year, rng: span(year + round(rng.gauss(0, 12)), 20),
    "random": lambda year, rng: span(rng.randint(1845, 2020), 5),
    "whole timeline": lambda year, rng: span(1932, 92),
    "always the same": lambda year, rng: span(1920, 5),
}


def shares_let_in(kind):
    """Of two hundred such people, who passes a quiz, and who is kept after forty known answers."""
    rng, passed, kept = random.Random(0), [], []
    for _person in range(200):
        known = [span(rng.randint(1885, 1955)) for _ in range(40)]
        said = [PEOPLE[kind](value["from"], rng) for value in known]
        passed.append(GAME.grade(said[:10], known[:10]) >= 0.7)
        record = Record(GAME.traits(said), GAME.traits(known), np.ones(40, bool), np.zeros(40))
        kept.append(assess(record, bar=(0.7 - GAME.chance) / (1 - GAME.chance)).level != "failing")
    return np.mean(passed), np.mean(kept)


def test_quiz_and_standing_let_in_those_who_look_and_nobody_else():
    found = {kind: shares_let_in(kind) for kind in PEOPLE}
    assert min(*found["honest"], *found["vague"]) > 0.95
    assert max(*found["random"], *found["whole timeline"], found["always the same"][1]) < 0.03


def test_a_campaign_learns_a_volunteers_bias_and_a_prior(make_collection, player):
    campaign = year_campaign(date(make_collection(24), 20))
    for name, bias in (("late", 9), ("right", 0), ("early", -9), ("also", 1)):
        who = player(campaign, name)
        offer = who.offer()
        while offer:
            value = span(year_of(who.question(offer).item) + bias, 4)
            offer = who.answer(offer, value)["next"]
    train(campaign)
    refit(Campaign.objects.get())
    learned = dict(campaign.participations.values_list("volunteer__username", "reliability"))
    assert learned["late"]["bias"] > 4 > -4 > learned["early"]["bias"]
    for question in campaign.questions.filter(known__isnull=True):
        assert 1885 <= question.prior["from"] < question.prior["to"] <= 1955
        assert question.belief["from"] <= year_of(question.item) <= question.belief["to"]
        assert question.state == "settled"
