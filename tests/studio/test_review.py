from unittest.mock import ANY

import pytest

from citystories.archive.models import Statement
from crowd.results import bulk
from crowd.studio.views import review as pages
from tests.campaign_fixtures import CATEGORIES


@pytest.fixture
def campaign(make_campaign, simulate):
    """Five settled items, and a last one that people found ambiguous."""
    made = make_campaign(6)
    *plain, doubtful = made.questions.order_by("pk")
    for name in "abc":
        simulate(made, name, plain, ["place"])
    for name, value in zip("def", ("event", "event", "person"), strict=True):
        simulate(made, name, [doubtful], [value], is_ambiguous=True, reason=f"<b>{name}</b>")
    return made


def published(question):
    live = Statement.objects.filter(origin=question.origin).exclude(status="superseded")
    return list(live.order_by("pk").values_list("value", "source", "status", "bulk"))


def belief(**chances):
    return dict.fromkeys(CATEGORIES, 0.02) | chances


def test_the_disputed_come_first_with_vote_shares_and_reasons(desk, campaign):
    first = desk.call("get", "review/")["results"][0]
    assert (first["state"], first["ambiguous"], first["verified"]) == ("disputed", 3, False)
    assert first["votes"]["event"] == pytest.approx(2 / 3, abs=1e-3)
    page = desk.page("review/")
    assert page.context["rows"][0].question.pk == first["question"]
    assert "&lt;b&gt;d&lt;/b&gt;" in page.text and "sure, unverified" in page.text
    assert desk.call("get", "review/", category="place", confidence=0.6)["count"] == 5


def test_accepting_and_correcting_publish_at_once_and_can_be_undone(desk, campaign):
    one, other = campaign.questions.order_by("pk")[:2]
    desk.submit("review/decide/", question=one.pk, value=["place"])
    assert desk.call("post", f"review/{other.pk}/", value=["event"])["review"] == "corrected"
    assert published(one) == [("place", "crowd", "accepted", False)]
    assert published(other) == [("event", "archivist", "accepted", False)]
    assert campaign.questions.filter(state="reviewed", wanted=0).count() == 2
    assert desk.call("delete", f"review/{other.pk}/")["state"] == "settled"
    assert published(other) == [("place", "crowd", "suggested", False)]
    desk.call("post", f"review/{other.pk}/", expect=400, value=["dragon"])


def test_what_is_accepted_is_what_was_on_the_screen(desk, campaign, simulate):
    page = desk.page("review/").context
    one, moved, answered = campaign.questions.order_by("pk")[:3]
    campaign.questions.filter(pk__in=(one.pk, moved.pk)).update(belief=belief(object=0.99))
    simulate(campaign, "late", [answered], ["place"])
    desk.submit("review/decide/", question=one.pk, value=["place"])
    assert published(one) == [("place", "archivist", "accepted", False)]
    desk.submit("review/bulk/", seen=page["seen"], through=page["through"], pile="waiting")
    left = campaign.questions.filter(state="settled")
    assert set(left) == {moved, answered}


def test_a_bulk_accept_takes_no_more_than_its_button_offered(desk, campaign):
    assert 'name="at_most" value="5"' in desk.page("review/", category="place").text
    campaign.questions.filter(state="disputed").update(state="settled", belief=belief(place=0.99))
    page = desk.submit("review/bulk/", through=10**6, category="place", at_most=5)
    assert "has grown" in page.text and not campaign.questions.filter(state="reviewed").exists()
    assert desk.call("post", "review/batches/", expect=201, at_most=6)["items"] == 6


@pytest.mark.parametrize("at_once", [200, 1])
def test_a_bulk_accept_is_marked_spares_disputes_and_is_undone(
    desk, campaign, run_jobs, monkeypatch, at_once
):
    monkeypatch.setattr(bulk, "AT_ONCE", at_once)
    monkeypatch.setattr(bulk, "STEP", 2)
    one, other = campaign.questions.order_by("pk")[:2]
    batch = desk.call("post", "review/batches/", expect=201, pile="waiting")
    assert batch["is_working"] == (at_once == 1)
    run_jobs()
    assert published(one) == [("place", ANY, "accepted", True)]
    assert campaign.questions.exclude(review="bulk").get().state == "disputed"
    assert "5 accepted in bulk" in desk.page("review/").text
    desk.call("post", "review/batches/", expect=400, pile="disputed")

    desk.call("post", f"review/{other.pk}/", value=["event"])
    desk.submit("review/bulk/", undo=batch["id"])
    run_jobs()
    assert published(one) == [("place", ANY, "suggested", False)]
    assert campaign.questions.get(state="reviewed") == other
    assert desk.call("get", "review/batches/") == []


def test_a_bulk_accept_undone_before_the_worker_came_accepts_nothing(
    desk, campaign, run_jobs, monkeypatch
):
    monkeypatch.setattr(bulk, "AT_ONCE", 1)
    batch = desk.call("post", "review/batches/", expect=201)
    desk.call("delete", f"review/batches/{batch['id']}/", expect=204)
    run_jobs()
    assert not campaign.questions.filter(state="reviewed").exists()


def test_the_models_guesses_alone_can_be_reviewed(desk, make_campaign):
    keys = ["1910", "été"]
    campaign = make_campaign(2, settings={"categories": keys})
    for question, key in zip(campaign.questions.order_by("pk"), keys, strict=True):
        guess = dict.fromkeys(keys, 0.1) | {key: 0.9}
        campaign.questions.filter(pk=question.pk).update(prior=guess, belief=guess, confidence=0.9)
    for key in keys:
        (row,) = desk.page("review/", category=key).context["rows"]
        assert row.model.words == [key]
    desk.submit("review/decide/", question=row.question.pk, value=row.joint.value)
    assert published(row.question) == [("été", "model", "accepted", False)]


def test_the_next_page_passes_over_nothing_after_reviewing(desk, campaign, monkeypatch):
    monkeypatch.setattr(pages, "PAGE", 2)
    mark, seen = "", []
    while mark or not seen:
        page = desk.page("review/", after=mark).context
        mark = page["next"]
        seen += [row.question.pk for row in page["rows"]]
        desk.call("post", f"review/{seen[-1]}/", value=[])
    assert sorted(seen) == sorted(campaign.questions.values_list("pk", flat=True))


def test_the_grid_makes_no_query_for_each_item(
    desk, make_campaign, simulate, django_assert_max_num_queries
):
    simulate(make_campaign(24), "ann")
    with django_assert_max_num_queries(16):
        assert len(desk.page("review/").context["rows"]) == 24


def test_nonsense_gets_a_message_and_changes_nothing(desk, campaign):
    desk.page("review/", after="x_y", pile="?", confidence="nan", category="\0")
    for fields in ({"seen": "[1]"}, {"seen": '{"x": 1}'}, {"category": "gone"}, {"undo": "77"}):
        assert "notice error" in desk.submit("review/bulk/", through=10**6, **fields).text
    assert not campaign.questions.filter(state="reviewed").exists()
