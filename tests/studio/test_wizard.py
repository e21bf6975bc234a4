import numpy as np
import pytest

from citystories.archive.models import Collection, Embedding
from citystories.jobs.models import Job
from crowd.campaigns.lifecycle import create_campaign
from crowd.campaigns.models import Campaign
from crowd.studio.api import campaign as campaign_calls
from crowd.studio.urls import campaign as campaign_pages
from tests.campaign_fixtures import truth_of


def untouched(form):
    """What a browser would post of the form as it was drawn."""
    parts = [form, form.own, form.own.categories.management_form, *form.own.categories]
    values = {field.html_name: field.value() for part in parts for field in part}
    values = {name: v for name, v in values.items() if v is not None and v is not False}
    return {"method": "bayes", "fusion": "auto", "multiple": "False", **values}


def names(campaign):
    campaign.refresh_from_db()
    return [name for name, _description in campaign.game.prompts]


def test_the_wizards_defaults_make_a_draft_that_starts_once_it_knows_who_may_play(
    desk, client, make_collection
):
    make_collection()
    form = client.get("/studio/new/?collection=town").context["form"]
    client.post("/studio/new/?collection=town", untouched(form))
    campaign = Campaign.objects.get()
    assert names(campaign) == ["place", "object", "person", "event", "tradition"]
    assert (campaign.status, campaign.accuracy) == ("draft", form.instance.accuracy)

    desk.submit("start/")
    desk.submit("status/", action="resume")
    desk.call("post", "start/", expect=400)
    assert Campaign.objects.get().status == "draft"
    page = desk.submit("start/", audience="invited")
    assert f"/join/{campaign.links.get().code}/" in page.text
    for action, status in (("pause", "paused"), ("resume", "running"), ("finish", "finished")):
        desk.submit("status/", action=action)
        assert Campaign.objects.values_list("status", "audience").get() == (status, "invited")


def test_going_back_in_the_wizard_changes_the_draft_and_makes_no_second(
    desk, client, make_collection
):
    make_collection()
    address = "/studio/new/?collection=town"
    fields = untouched(client.get(address).context["form"])
    client.post(address, fields)
    client.post(address, {**fields, "title": "Harbour"}, follow=True)  # a page that was kept
    assert "Harbour" in client.get(address, follow=True).text  # a page that is fetched again
    desk.submit("label/", question=Campaign.objects.get().questions.first().pk, value=["place"])
    client.post(address, fields)
    assert Campaign.objects.count() == 2


def test_without_pictures_volunteers_are_given_something_to_read(desk, make_collection):
    collection = make_collection(3)
    collection.items.update(cover=None)
    collection.items.filter(identifier="0000").update(title="")
    assert create_campaign(collection=collection, by=None).questions.count() == 2
    assert "no pictures" in str(desk.call("patch", expect=400, shown=[]))


def test_a_campaign_reopens_only_with_answers_to_spend_and_takes_in_what_came_meanwhile(
    desk, make_campaign, run_jobs
):
    campaign = make_campaign(3, budget=5)
    Job.objects.all().delete()
    campaign.questions.first().delete()  # as if its item had been imported since
    campaign.change(status="finished", spent=5)
    assert "Raise the limit" in desk.submit("status/", action="resume").text
    desk.call("patch", budget=9)
    desk.submit("status/", action="resume")
    run_jobs()
    assert campaign.questions.count() == 3


def test_a_column_counts_only_the_labels_that_it_gave(desk, make_campaign):
    make_campaign(4, known=1)
    assert desk.call("post", "labels/column/", column="labels")["loaded"] == 3


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"category-1-name": "Place"}, "Two categories are called"),
        ({"model_may_settle": "on"}, "only under a budget"),
        ({"accuracy": "100"}, "99.9"),
        ({"category-TOTAL_FORMS": "x"}, "Check the categories"),
    ],
)
def test_a_refused_form_says_why_and_keeps_what_was_typed(
    desk, client, make_collection, typed, message
):
    make_collection()
    form = client.get("/studio/new/?collection=town").context["form"]
    fields = {**untouched(form), "instructions": "Mind the boats", **typed}
    page = client.post("/studio/new/?collection=town", fields)
    assert message in page.text and "Mind the boats" in page.text
    assert not Campaign.objects.exists()


def test_categories_change_mid_campaign_and_only_a_new_one_reopens_items(
    desk, make_campaign, simulate, run_jobs
):
    campaign = make_campaign(4)
    for name in "abcd":
        simulate(campaign, name)
    changes = {"category-0-name": "scenery", "category-4-retired": "on", "accuracy": "85"}
    stale = untouched(desk.page("settings/").context["form"])
    desk.submit("settings/", **{**stale, **changes})
    run_jobs()
    assert names(campaign) == ["scenery", "object", "person", "event"]
    assert campaign.accuracy == 0.85
    assert campaign.questions.filter(state="settled").count() == 4
    assert "changed the settings meanwhile" in desk.submit("settings/", **stale).text

    added = {"category-TOTAL_FORMS": 6, "category-5-name": "boat"}
    desk.submit("settings/", **{**untouched(desk.page("settings/").context["form"]), **added})
    run_jobs()
    assert names(campaign) == ["scenery", "object", "person", "event", "boat"]
    assert campaign.questions.filter(state="open").count() == 4
    assert campaign.answers.count() == 16


def test_only_an_unanswered_campaign_can_be_deleted(desk, make_campaign, simulate):
    campaign = make_campaign(2)
    simulate(campaign, "ann")
    assert "Finish it instead" in desk.submit("status/", action="delete").text
    campaign.answers.all().delete()
    desk.call("delete", expect=204)
    assert not Campaign.objects.exists()


def test_the_preview_shows_only_the_chosen_fields_and_stores_nothing(desk, make_campaign):
    campaign = make_campaign(3, start=False, shown=["column:area"])
    card = desk.page("preview/").context["start"]["preview"][0]
    assert (card["title"], card["details"]) == ("", [{"name": "area", "text": "north"}])
    assert desk.client.get(card["media_url"]).status_code == 200
    assert len(desk.call("get", "preview/")) == 3
    assert not campaign.participations.exists()


def test_the_first_three_labels_are_examples_and_a_skipped_photo_stays_away(desk, make_campaign):
    campaign = make_campaign(6, start=False)
    skipped = desk.page("label/").context["question"]
    page, given = desk.submit("label/", question=skipped.pk, skip=""), []
    while question := page.context["question"]:
        given.append(question.pk)
        page = desk.submit("label/", question=question.pk, value=["event"], explanation="Flags")
    assert len(set(given)) == 5 and skipped.pk not in given
    examples = campaign.questions.filter(is_example=True)
    assert set(examples.values_list("pk", flat=True)) == set(given[:3])

    desk.submit("labels/", question=given[0], action="hide")
    changed = desk.call("post", f"labels/{given[4]}/", is_example=True)
    assert (changed["value"], changed["explanation"]) == (["event"], "Flags")
    desk.call("delete", f"labels/{given[1]}/", expect=204)
    assert set(examples.values_list("pk", flat=True)) == {given[2], given[4]}
    assert desk.call("get", "labels/")["count"] == 4


def label_some(desk, campaign, number):
    for _turn in range(number):
        pk = desk.call("get", "labels/next/")["question"]
        desk.call("post", f"labels/{pk}/", value=["place"])
        yield campaign.questions.get(pk=pk)


def test_photos_to_label_are_unlike_each_other(desk, make_campaign, settings):
    campaign = make_campaign(40, start=False)
    questions = list(campaign.questions.select_related("item").order_by("pk"))
    kinds = {question.pk: max(0, number - 36) for number, question in enumerate(questions)}
    for question in questions:
        vector = np.eye(4, dtype=np.float16)[kinds[question.pk]].tobytes()
        Embedding.objects.create(media=question.item.cover, encoder=settings.ENCODER, vector=vector)
    assert {kinds[question.pk] for question in label_some(desk, campaign, 4)} == {0, 1, 2, 3}


def test_a_rare_category_is_met_among_the_photos_to_label(desk, make_campaign):
    campaign = make_campaign(100, start=False, settings={"categories": ["place", "boat"]})
    campaign.questions.update(prior={"place": 0.9, "boat": 0})
    rare = campaign.questions.order_by("pk")[50]
    campaign.questions.filter(pk=rare.pk).update(prior={"place": 0.1, "boat": 0.6})
    assert rare in list(label_some(desk, campaign, 4))


def test_a_column_gives_labels_and_is_hidden_from_volunteers(desk, make_campaign, run_jobs):
    campaign = make_campaign(12, start=False, shown=["title", "column:labels"])
    first, second = campaign.collection.items.order_by("pk")[:2]
    for item, cell in ((first, "Sailing"), (second, "")):
        item.record["labels"] = cell
        item.save()
    loaded = desk.call("post", "labels/column/", column="labels")
    assert loaded["loaded"] == 10
    assert len(loaded["problems"]) == 1 and "0000: There is no category" in loaded["problems"][0]
    known = campaign.questions.filter(known__isnull=False)
    assert all(campaign.game.words(q.known) == truth_of(q.item) for q in known)
    assert known.filter(is_example=True).count() == 2
    assert desk.call("get")["shown"] == ["title"]

    desk.submit("labels/", action="forget")
    run_jobs()
    assert campaign.questions.filter(state="open", known__isnull=True, wanted__gt=0).count() == 12
    desk.call("post", "labels/column/", expect=400, column="nothing")


def test_a_columns_own_words_are_matched_to_categories_or_become_them(desk, make_campaign):
    campaign = make_campaign(4, start=False)
    terms = desk.page("labels/column/", column="area").context["terms"]
    assert terms == [("north", 2, ""), ("south", 2, "")]
    desk.submit("labels/column/?column=area", term=["north", "south"], meaning=["event", ";new"])
    assert names(campaign)[-1] == "south"
    words = [campaign.game.words(q.known) for q in campaign.questions.order_by("item")]
    assert words == [["event"], ["south"], ["event"], ["south"]]


def test_volunteers_read_the_campaigns_open_to_them_and_nothing_of_staffs(
    api, volunteer, archivist, make_campaign, make_collection
):
    make_campaign(1)
    make_campaign(1, slug="closed", audience="invited")
    make_collection(1, "other")
    wanted = {"collection": "other", "slug": "draft", "categories": ["a", "b"], "budget": 9}
    assert api(volunteer).post("/api/v1/campaigns/", wanted).status_code == 403
    assert api(archivist).post("/api/v1/campaigns/", wanted).json()["budget"] == 9
    (listed,) = api(volunteer).get("/api/v1/campaigns/").json()["results"]
    assert listed == api(volunteer).get("/api/v1/campaigns/town/").json()
    assert listed["categories"][0].keys() == {"key", "name", "description"}
    assert not listed.keys() & {"link", "settings", "min_seconds", "collection"}
    for slug in ("closed", "draft"):
        assert api(volunteer).get(f"/api/v1/campaigns/{slug}/").status_code == 404


def test_only_those_who_curate_the_collection_reach_its_campaigns(
    client, api, volunteer, archivist, make_campaign
):
    pk = str(make_campaign(1).questions.get().pk)
    Collection.objects.update(all_archivists=False)
    for user, refusal in ((volunteer, 403), (archivist, 404)):
        client.force_login(user)
        caller = api(user)
        for route in campaign_pages:
            assert client.post(f"/studio/campaigns/town/{route.pattern}").status_code == refusal
        for route in campaign_calls:
            path = str(route.pattern).replace("<int:question>", pk).replace("<int:batch>", "1")
            for method in ("get", "post", "patch", "delete"):
                if hasattr(route.callback.view_class, method) and (path or method != "get"):
                    reply = getattr(caller, method)(f"/api/v1/campaigns/town/{path}")
                    assert reply.status_code == refusal, (method, path)
    assert "Town" not in client.get("/studio/").text


def test_one_click_on_the_studio_removes_the_sample(desk, client, make_collection):
    make_collection(1, is_sample=True)
    assert "/sample/remove/" in client.get("/studio/").text
    assert "Begin with your photographs" in client.post("/sample/remove/", follow=True).text


@pytest.mark.parametrize(
    "body",
    [
        {"accuracy": "NaN"},
        {"min_seconds": "NaN"},
        {"budget": 10**30},
        {"settings": {"method": ["x"]}},
        {"categories": []},
        {"shown": ["column:nothing"]},
        {"title": "a\0b"},
    ],
)
def test_a_bad_change_over_the_api_is_refused(desk, make_campaign, body):
    stamp = make_campaign(1).stamp
    desk.call("patch", expect=400, **body)
    assert Campaign.objects.get().stamp == stamp
