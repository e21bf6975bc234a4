"""A request sees to the first items of a large campaign, and the worker to the others."""

import pytest

from crowd.campaigns import backlog, sql
from crowd.campaigns.known import finish_columns
from crowd.campaigns.models import Campaign
from crowd.results import labels
from crowd.results.review import Top, pile_of

NOTICE = "for the first items only"


@pytest.fixture
def large(desk, make_collection, monkeypatch):
    monkeypatch.setattr(backlog, "AT_ONCE", 4)
    make_collection(10)
    wanted = {"collection": "town", "slug": "town", "shown": ["title", "column:labels"]}
    assert desk.api.post("/api/v1/campaigns/", wanted).status_code == 201
    return Campaign.objects.get()


def test_a_large_campaign_can_be_set_up_and_started_before_the_worker_comes(large, desk, run_jobs):
    assert large.questions.count() == 4
    page = desk.page("start/").text
    assert NOTICE in page
    assert "left out" not in page
    assert NOTICE in desk.submit("labels/column/?column=labels").text
    assert desk.call("patch", topic_column="area")["shown"] == ["title"]
    desk.call("post", "start/", audience="anyone")
    run_jobs()
    large.refresh_from_db()
    assert large.topics == ["north", "south"]
    rows = large.questions.order_by("item").values_list("known_source", "topic")
    assert list(rows) == [("catalogue", 0), ("catalogue", 1)] * 5


def test_labels_that_are_forgotten_while_they_load_do_not_come_back(
    large, desk, run_jobs, monkeypatch
):
    run_jobs()
    assert NOTICE not in desk.page("start/").text
    loaded = desk.call("post", "labels/column/", column="labels")
    assert loaded == {"loaded": 4, "problems": [], "more_to_come": True}
    monkeypatch.setattr(sql, "BATCH", 2)
    job = finish_columns(large)
    next(job)
    desk.call("delete", "labels/column/", expect=204)
    list(job)
    run_jobs()
    assert not large.questions.filter(known__isnull=False).exists()


def test_a_columns_values_are_counted_in_a_sample_until_all_are_asked_for(
    large, desk, run_jobs, monkeypatch
):
    run_jobs()
    monkeypatch.setattr(labels, "SAMPLED", 4)
    assert "Counting in all items" in desk.page("labels/column/?column=area&all=1").text
    run_jobs()
    for query, counted in {"": 4, "&all=1": 10}.items():
        page = desk.page(f"labels/column/?column=area{query}")
        assert sum(term.items for term in page.context["terms"]) == counted
        assert ("drawn sample of 4 items" in page.text) == (counted == 4)
    assert "Counting in all items" in desk.page("labels/column/?column=labels&all=1").text


def test_a_loaded_column_is_not_loaded_again_over_a_later_change(large, desk, run_jobs):
    desk.call("post", "labels/column/", column="labels")
    run_jobs()
    desk.call("delete", f"labels/{large.questions.latest('pk').pk}/", expect=204)
    desk.call("patch", topic_column="area")
    run_jobs()
    assert large.questions.filter(known__isnull=False).count() == 9


def test_a_piles_pages_are_in_the_order_of_the_whole_pile(make_campaign):
    campaign = make_campaign(12)
    standings = [("settled", sureness) for sureness in (0.97, 0.9, 0.9, 0.99, 0, None, 0.9)]
    standings += [("disputed", 0.98), ("open", 0.5), ("open", 0.995), ("open", 0), ("open", 0.9)]
    for question, (state, sureness) in zip(campaign.questions.all(), standings, strict=True):
        changes = {"state": state, "confidence": sureness, "answer_count": 1}
        campaign.questions.filter(pk=question.pk).update(**changes)
    pile = pile_of(campaign).values_list("pk", flat=True)
    assert [pk for at in range(12) for pk in Top(campaign, pile)[at : at + 1]] == list(pile)
