"""What an archivist meets in the games that are not about categories."""

import csv
from collections import Counter

import pytest

from crowd.campaigns.known import set_known
from crowd.campaigns.progress import progress_of
from crowd.quality import flags
from crowd.quality.status import set_rules
from crowd.results.audit import drawable
from crowd.results.bulk import acceptable
from crowd.results.overview import overview_of
from crowd.results.review import review_question
from tests.games.claimed import claimed  # noqa: F401
from tests.games.dated import date, span, year_campaign
from tests.games.test_validator import play, validator
from tests.location.valley import campaign_for, catalogue


@pytest.fixture
def page(client, archivist):
    client.force_login(archivist)
    return lambda path, slug="town": client.get(f"/studio/campaigns/{slug}/{path}").text


def found(campaign):
    return {row["name"]: row["items"] for row in overview_of(campaign)["found"]["headings"]}


def test_years_are_filtered_by_their_width_and_the_widest_come_first(make_collection, player, page):
    campaign = year_campaign(make_collection(2))
    vague, sharp = campaign.questions.order_by("pk")
    for name in "abc":
        person = player(campaign, name)
        while offer := person.offer():
            person.answer(offer, span(1925, 50 if person.question(offer) == vague else 2))
    assert 'name="width"' in page("review/") and 'name="confidence"' not in page("review/")
    assert page("review/").index("Plate 0") < page("review/").index("Plate 1")
    assert "Accept 1 result without" in page("review/?width=20")
    assert list(acceptable(campaign, width=20)) == [sharp]
    assert found(campaign) == {"1920–1929": 1}
    assert "1920–1929" in page("")


def test_bulk_leaves_an_open_question_that_someone_knows_for_certain(make_collection, player):
    campaign = year_campaign(make_collection(2))
    ann = player(campaign)
    offer = ann.answer(ann.offer(), span(1925, 20), certain=True, reason="I was there")["next"]
    ann.answer(offer, span(1925, 20))
    assert list(acceptable(campaign)) == [ann.question(offer)]


def test_what_the_catalogue_knew_is_not_counted_as_done(make_collection):
    progress = progress_of(year_campaign(date(make_collection(8), 5)))
    assert (progress.done, progress.total) == (0, 3)


def test_staff_label_places_with_the_text_that_volunteers_do_not_get(make_collection, page):
    campaign_for(catalogue(make_collection(4), placed=3))
    assert "Plate 3" in page("label/")
    assert "Plate 3" not in page("preview/")
    settings = page("settings/")
    assert settings.index('name="shows_text"') < settings.index('name="shown"')


def test_a_found_place_is_shown_and_exported_with_its_radius(
    make_collection, client, page, archivist
):
    question = campaign_for(make_collection(1)).questions.get()
    pin = {"latitude": 46.2, "longitude": 7.4, "radius": 12_000}
    review_question(question=question, value=pin, by=archivist)
    assert "(within 12 km)" in client.get(question.item.get_absolute_url()).text
    export = client.get("/collections/town/export.csv").getvalue().decode("utf-8-sig")
    assert next(csv.DictReader(export.splitlines()))["town_radius_m"] == "12000"


def test_a_game_without_a_model_speaks_of_none(claimed, player, page):  # noqa: F811
    campaign = validator(claimed(4))
    for name in "abcd":
        play(player(campaign, name))
    assert "Does the tag" in page("review/", "checks")
    assert "No guess yet" not in page("review/", "checks")
    assert "The model" not in page("", "checks")
    assert found(campaign) == {"Right tags": 4, "Wrong tags": 4}


def test_no_word_gives_a_false_tag_away(claimed):  # noqa: F811
    campaign = validator(claimed(12))
    said = list(campaign.questions.values_list("context__value", "known"))
    false = Counter(word for word, known in said if known and known["no"])
    assert len(false) == 4 and max(false.values()) <= 3


def test_words_that_make_no_tag_yet_are_no_result(make_campaign, player, page):
    campaign = make_campaign(2, game_name="tags")
    second = campaign.questions.order_by("pk").last()
    for name in "abcd":
        person = player(campaign, name)
        while offer := person.offer():
            person.answer(offer, ["boat" if person.question(offer) == second else name * 3])
    assert list(acceptable(campaign)) == list(drawable(campaign)) == [second]
    review = page("review/")
    assert review.index("Plate 1") < review.index("Plate 0")
    assert review.count(">Accept</button>") == 1 and "None of these" not in review
    assert found(campaign) == {"boat": 1}


def test_the_wizard_says_that_guests_need_a_quiz_to_make_tags(make_campaign, page):
    campaign = make_campaign(12, game_name="tags", start=False)
    assert "guests alone will yield no tags" in page("start/")
    for question in campaign.questions.all()[:10]:
        set_known(question=question, value=["boat"], by=None)
    assert "guests alone" not in page("start/")


@pytest.mark.parametrize(("words", "is_flagged"), [(["boat", "gull"], False), (["cow"], True)])
def test_known_tags_are_doubted_only_if_people_name_none_of_them(
    make_campaign, player, words, is_flagged
):
    campaign = make_campaign(1, game_name="tags", max_answers=9)
    set_rules(campaign=campaign, by=None, gold_share=0)
    campaign.change(fixed_answers=6)
    campaign.questions.update(wanted=6)
    for name in "abcdef":
        player(campaign, name).play(words)
    question = campaign.questions.get()
    set_known(question=question, value=["boat", "pier", "sky", "rope"], by=None)
    flags.inspect(campaign, [question.pk])
    assert flags.flagged(campaign).exists() == is_flagged
