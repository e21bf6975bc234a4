"""Mentions on pages, corrections, and who sees what."""

import pytest

from citystories.archive.models import Collection, Item
from citystories.knowledge.choices import relink, set_linking
from citystories.knowledge.models import Entity
from tests.knowledge.services import links
from tests.knowledge.test_places import upload

CORRECTIONS = "/api/v1/collections/town/link-corrections/"


def test_mentions_are_marked_by_type_and_the_rest_stays_text(linked, client):
    (item,) = linked(
        {"title": "<i>A day</i> in Geneva", "description": "🎉 With the Red Cross & co"}
    )
    page = client.get(item.get_absolute_url()).text
    assert '&lt;i&gt;A day&lt;/i&gt; in <a class="mention kind-place"' in page
    assert '🎉 With the <a class="mention kind-organisation"' in page
    assert "Correct this link" not in page
    Item.objects.update(title="Another title altogether")
    assert "<h1>Another title altogether</h1>" in client.get(item.get_absolute_url()).text


def test_browsers_fetch_thumbnails_only_if_staff_chose_so(linked, client):
    (item,) = linked("A day in Geneva")
    pages = item.get_absolute_url(), item.mentions.get().entity.get_absolute_url()
    assert ["wikimedia" in client.get(page).text for page in pages] == [False, False]
    assert not any("wikimedia" in client.get(page)["Content-Security-Policy"] for page in pages)
    set_linking(collection=item.collection, by=None, thumbnails=True)
    assert ["wikimedia" in client.get(page).text for page in pages] == [True, True]
    assert all("wikimedia" in client.get(page)["Content-Security-Policy"] for page in pages)


def test_an_entity_shows_and_counts_only_what_the_visitor_may_see(linked, client, api):
    linked("Open, in Geneva", {"title": "Hidden, in Geneva", "status": "hidden"})
    linked("Private, in Geneva and Moscow", slug="private", visibility="private")
    geneva, moscow = (Entity.objects.get(labels__en=name).pk for name in ("Geneva", "Moscow"))
    page = client.get(f"/entities/{geneva}/").text
    assert [word in page for word in ("Open,", "Hidden,", "Private,")] == [True, False, False]
    assert api().get(f"/api/v1/entities/{geneva}/items/").json()["count"] == 1
    assert api().get("/api/v1/collections/town/entities/").json()["results"][0]["items"] == 1
    assert "1 item<" in client.get("/collections/town/names/").text
    for path in (
        f"/entities/{moscow}/",
        f"/api/v1/entities/{moscow}/",
        "/collections/private/names/",
    ):
        assert client.get(path).status_code == 404


def test_a_private_list_stays_in_its_collection(linked, api, archivist, client, run_jobs):
    (private,) = linked("Rue Basse", visibility="private")
    upload(api(archivist))
    (public,) = linked("Rue Basse", slug="other")
    entity = private.mentions.get().entity
    assert (links(public), client.get(entity.get_absolute_url()).status_code) == ([], 404)
    borrowed = {"text": "Rue Basse", "uri": entity.uri}
    reply = api(archivist).post("/api/v1/collections/other/link-corrections/", borrowed)
    assert reply.status_code == 400


def test_a_correction_holds_for_the_whole_collection_and_outlasts_relinking(
    linked, api, archivist, run_jobs
):
    one, two = linked("A barn in Moscow", "A mill in Moscow")
    (elsewhere,) = linked("A barn in Moscow", slug="other")
    address = "https://en.wikipedia.org/wiki/Moscow%2C_Idaho"
    made = api(archivist).post(CORRECTIONS, {"text": "Moscow", "uri": address}).json()
    assert links(one) == [("Moscow", "Moscow, Idaho")]
    run_jobs()
    assert links(one) == links(two) == [("Moscow", "Moscow, Idaho")]
    assert one.mentions.get().entity.kind == "place"
    assert (links(elsewhere), one.statements.count()) == ([("Moscow", "Moscow")], 0)
    api(archivist).delete(f"{CORRECTIONS}{made['id']}/")
    run_jobs()
    assert links(one) == [("Moscow", "Moscow")]


def test_a_removed_link_stays_removed_and_spares_longer_names(linked, api, archivist, run_jobs):
    (item,) = linked("The Geneva Festival in Geneva")
    api(archivist).post(CORRECTIONS, {"text": "Geneva", "uri": ""})
    relink(item.collection)
    run_jobs()
    assert links(item) == [("Geneva Festival", "Geneva Festival")]


@pytest.mark.parametrize("path", ["linking/", "names/", "link-corrections/"])
def test_only_a_collections_own_staff_manage_its_links(linked, api, volunteer, archivist, path):
    linked("A day", look_up=False)
    assert api(archivist).get(f"/api/v1/collections/town/{path}").status_code == 200
    assert api(volunteer).get(f"/api/v1/collections/town/{path}").status_code == 403
    Collection.objects.update(all_archivists=False)
    assert api(archivist).get(f"/api/v1/collections/town/{path}").status_code == 404
