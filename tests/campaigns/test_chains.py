"""One campaign's results feed the next, and a search picks a campaign's items."""

import io

import pytest
from django.core.management import call_command

from citystories.archive.importing.runs import import_now
from citystories.archive.models import Statement
from crowd.campaigns.lifecycle import start_campaign
from crowd.campaigns.models import Campaign
from crowd.results.review import review_question, undo_review
from tests.campaign_fixtures import truth_of


@pytest.fixture
def chain(make_campaign, api, admin):
    """What is a person in `town` goes to `who`."""
    first = make_campaign(12)
    wanted = {"collection": "town", "slug": "who", "follows": "town:person", "min_seconds": 0}
    response = api(admin).post("/api/v1/campaigns/", {**wanted, "categories": ["child", "adult"]})
    assert response.status_code == 201, response.content
    second = Campaign.objects.get(slug="who")
    start_campaign(campaign=second, by=None, audience="anyone")
    return first, second


def asked(campaign):
    return {question.item for question in campaign.questions.exclude(state="dropped")}


def test_items_arrive_as_they_are_settled_and_not_before(chain, player, run_jobs):
    first, second = chain
    player(first, "a").play()
    call_command("campaign", "report", "town", stdout=io.StringIO())
    assert Statement.objects.filter(value="person").exists() and not asked(second)
    for name in "bcd":
        player(first, name).play()
    call_command("campaign", "report", "town", stdout=io.StringIO())
    people = {item for item in first.collection.items.all() if "person" in truth_of(item)}
    assert people and asked(second) == people


def test_a_changed_result_withdraws_its_question_and_suggestion_but_keeps_the_answers(
    chain, player, admin
):
    first, second = chain
    cause = first.questions.earliest("pk")
    review_question(question=cause, value=["person"], by=admin)

    def suggested():
        call_command("campaign", "report", "who", stdout=io.StringIO())
        return list(Statement.objects.filter(scheme="who").values_list("value", flat=True))

    assert len(player(second, "a").play(["child"])) == 1
    assert suggested() == ["child"]
    undo_review(question=cause, by=admin)
    review_question(question=cause, value=["place"], by=admin)
    assert (suggested(), player(second, "b").offer()) == ([], None)
    review_question(question=cause, value=["place", "person"], by=admin)
    assert suggested() == ["child"] and player(second, "c").offer()


@pytest.mark.parametrize(
    "follows, words",
    [("who", "loop"), ("who:child", "loop"), ("town", "loop"), ("nobody", "Choose among: who,")],
)
def test_a_loop_or_an_unknown_campaign_is_refused(chain, api, admin, follows, words):
    response = api(admin).patch("/api/v1/campaigns/town/", {"follows": follows})
    assert response.status_code == 400 and words in response.text


def test_a_campaign_that_is_followed_cannot_be_deleted(chain, api, admin):
    assert "follows this campaign" in api(admin).delete("/api/v1/campaigns/town/").text


def test_a_search_picks_the_items_also_of_a_later_import(db, tmp_path, run_jobs, api, admin):
    def catalogue(rows):
        (tmp_path / "c.csv").write_text(f"id,title\n{rows}")
        import_now(tmp_path / "c.csv", slug="town")
        run_jobs()

    catalogue("A,The old mill\nB,A bridge\n")
    create = {"collection": "town", "scope": "q=mills"}
    assert api(admin).post("/api/v1/campaigns/", create).status_code == 201
    catalogue("A,The old mill\nB,A bridge\nC,Mill race\n")
    assert {item.identifier for item in asked(Campaign.objects.get())} == {"A", "C"}
    for scope, words in (("q=zebra", "finds nothing"), ("near=here", "A point is")):
        assert words in api(admin).post("/api/v1/campaigns/", {**create, "scope": scope}).text
