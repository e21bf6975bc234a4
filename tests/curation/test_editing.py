import pytest
from django.urls import reverse

from citystories.archive.importing.runs import import_now
from citystories.archive.models import Item, Statement
from citystories.jobs.models import Job


def found(api, words):
    return [
        hit["identifier"] for hit in api().get("/api/v1/items/", {"q": words}).json()["results"]
    ]


def test_an_edit_is_shown_and_found_but_leaves_the_catalogue_alone(
    items, change, api, client, tmp_path
):
    item = items[1]
    change("edit", item, details={"title": "Cattle fair"})
    change("edit", item, details={"title": "Goat fair", "date": "ca. 1915", "tags": ["Chèvre"]})
    catalogue = tmp_path / "town.csv"
    catalogue.write_text(catalogue.read_text().replace("Stalls", "Booths"))
    import_now(tmp_path, slug="town")

    item.refresh_from_db()
    assert (item.title, item.date, item.record["title"]) == ("Market day", "1910", "Market day")
    titles = item.statements.filter(scheme="edited_title", source="archivist").order_by("pk")
    assert [(s.value, s.status) for s in titles] == [
        ("Cattle fair", "superseded"),
        ("Goat fair", "accepted"),
    ]
    page = client.get(item.get_absolute_url()).text
    assert "Goat fair</h1>" in page and "Title edited by an archivist" in page
    assert "ca. 1915" in page and "Cattle" not in page
    assert "Goat fair" in client.get(item.collection.get_absolute_url()).text
    shown = api().get(f"/api/v1/items/{item.pk}/").json()
    assert shown["title"] == "Goat fair" and shown["year_from"] <= 1915 <= shown["year_to"]
    assert shown["sources"] == {"title": "archivist", "year": "archivist"}
    assert (found(api, "goat chevre booths"), found(api, "cattle")) == (["1"], [])


def test_search_ranks_by_the_edited_title(items, change, api):
    change("edit", items[3], details={"title": "Church"})
    assert found(api, "church") == ["3", "1"]


def test_the_history_lists_events_and_superseded_values(items, change, staff):
    item = items[1]
    for title in ("One", "Two", "Two"):
        change("edit", item, details={"title": title})
    assert staff.delete(f"/api/v1/items/{item.pk}/edits/title/").status_code == 204
    entries = staff.get(f"/api/v1/items/{item.pk}/history/").json()
    assert [(e["what"], e["detail"], e["status"]) for e in entries] == [
        ("Went back to the catalogue's value", "Title", ""),
        ("Edited", "Title", ""),
        ("Title", "Two", "superseded"),
        ("Edited", "Title", ""),
        ("Title", "One", "superseded"),
    ]
    assert staff.get(f"/api/v1/items/{item.pk}/").json()["title"] == "Market day"


def test_filters_and_completeness_follow_edits(items, change, listed, staff):
    assert (listed(missing="date"), listed(missing="place")) == (["2", "3"], ["2"])
    change("edit", items[2], details={"date": "vor 1878", "latitude": 46.2, "longitude": 7.4})
    change("edit", items[1], details={"date": ""})
    assert (listed(missing="date"), listed(missing="place")) == (["1", "3"], [])
    assert (listed(source="archivist"), listed(q="1878")) == (["1", "2"], ["2"])
    Statement.objects.create(item=items[3], field="category", value="place", disputed=True)
    Statement.objects.create(item=items[2], field="category", value="place", status="accepted")
    assert listed(state="disputed") == ["3"]
    missing = staff.get("/api/v1/curation/town/").json()["missing"]
    assert missing == {"picture": 1, "title": 1, "date": 2, "place": 0, "categories": 2}


@pytest.mark.parametrize(
    "asked",
    [
        {"details": {"date": "long ago"}},
        {"details": {"latitude": 46}},
        {"details": {"latitude": "nan", "longitude": 7}},
        {"details": {"latitude": 91, "longitude": 7}},
        {"details": {"title": "a\0b"}},
        {"details": {"tags": ["x" * 81]}},
        {"details": {}},
        {"details": {"title": "All"}, "matching": {"mising": "date"}},
    ],
)
def test_a_bad_edit_is_refused_and_changes_nothing(items, change, asked):
    chosen = [] if "matching" in asked else [items[1]]
    assert change("edit", *chosen, **asked).status_code == 400
    assert not Statement.objects.exists()


def test_a_form_left_open_does_not_undo_a_colleagues_edit(items, change, client, archivist, api):
    client.force_login(archivist)
    address = reverse("curation:item", args=[items[1].pk])
    shown = {field.name: field.value() or "" for field in client.get(address).context["form"]}
    change("edit", items[1], details={"title": "Theirs"})
    form = {**shown, **{f"initial-{name}": value for name, value in shown.items()}}
    client.post(address, {**form, "action": "edit", "place": "Sierre"})
    now = api().get(f"/api/v1/items/{items[1].pk}/").json()
    assert (now["title"], now["place"]) == ("Theirs", "Sierre")


def test_the_page_edits_all_that_a_filter_finds_after_asking(items, change, client, archivist):
    change("edit", items[2], details={"tags": ["boats"]})
    client.force_login(archivist)
    address = reverse("curation:change", args=["town"], query={"missing": "date"})
    asked = {"action": "edit", "everything": "on"}
    assert "Edit: 2 items" in client.post(address, asked).text
    client.post(address, {**asked, "confirmed": "", "tags": "Boats, undated"})
    tags = Statement.objects.published().order_by("item", "pk")
    assert [(s.item.identifier, s.value) for s in tags] == [
        *[("2", "boats"), ("2", "undated")],
        *[("3", "Boats"), ("3", "undated")],
    ]


def test_large_changes_are_a_job_that_keeps_their_order_and_can_be_stopped(
    make_collection, change, run_jobs, staff
):
    make_collection(items=105)
    assert change("bin", matching={}).status_code == 202
    assert staff.delete("/api/v1/curation/town/changes/").status_code == 204
    change("mark_sensitive", matching={})
    change("hide", matching={})
    change("show", matching={})
    assert staff.get("/api/v1/curation/town/").json()["left_to_change"] == 315
    run_jobs()
    assert Item.objects.filter(status="shown", is_sensitive=True).count() == 105
    assert Job.objects.filter(name="campaigns.extend").count() == 1


def test_suggestions_are_decided_here_unless_a_campaign_owns_them(items, staff, listed, api):
    def suggest(field, value, origin):
        said = {"field": field, "value": value, "origin": origin, "source": "model"}
        return Statement.objects.create(item=items[2], scheme=f"exif_{field}", **said).pk

    year = suggest("year", {"from": 1987, "to": 1987}, "media:1")
    place, owned = suggest("place", "Vevey", "media:1"), suggest("tag", "boat", "question:1")
    assert listed(state="suggested") == ["2"]
    assert staff.post(f"/api/v1/suggestions/{owned}/accept/").status_code == 404
    assert staff.post(f"/api/v1/suggestions/{year}/accept/").json()["status"] == "accepted"
    assert staff.post(f"/api/v1/suggestions/{place}/reject/").json()["status"] == "rejected"
    now = api().get(f"/api/v1/items/{items[2].pk}/").json()
    assert (now["year_from"], now["place"], now["sources"]) == (1987, "", {"year": "model"})
    assert (found(api, "1987"), found(api, "vevey"), listed(state="suggested")) == (["2"], [], [])


def test_the_items_page_decides_reverts_and_embargoes(items, change, client, archivist, listed):
    item = items[2]
    said = Statement.objects.create(item=item, field="place", value="Vevey", source="model")
    change("edit", item, details={"date": "1900"})
    client.force_login(archivist)
    address = reverse("curation:item", args=[item.pk])
    client.post(reverse("curation:suggestion", args=[said.pk]), {"accept": ""})
    client.post(address, {"revert": "year"})
    assert (
        "in the future" in client.post(address, {"action": "embargo", "until": "2001-01-01"}).text
    )
    client.post(address, {"action": "embargo", "until": "2999-01-01"})
    assert listed(q="vevey", missing="date", state="embargoed") == ["2"]


def test_an_accepted_position_joins_the_catalogues_place_name(items, api):
    position = {"latitude": 46.2, "longitude": 7.4}
    said = {"field": "place", "source": "crowd", "status": "accepted"}
    Statement.objects.create(item=items[1], value={"name": "Sitten", **position}, **said)
    now = api().get(f"/api/v1/items/{items[1].pk}/").json()
    assert (now["place"], now["latitude"], now["sources"]) == ("Sion", 46.2, {"position": "crowd"})


def test_an_archivist_reaches_only_their_own_collections(items, stranger, client, api):
    pk = items[1].pk
    said = Statement.objects.create(item=items[1], field="place", value="Sion")
    client.force_login(stranger)
    pages = [("collection", "town"), ("item", pk), ("binned-thumb", pk), ("suggestion", said.pk)]
    pages += [("change", "town"), ("stop", "town"), ("accept-gifts", "town")]
    for name, key in pages:
        assert client.post(reverse(f"curation:{name}", args=[key])).status_code == 404, name
    theirs = api(stranger)
    assert theirs.get("/api/v1/curation/town/items/").status_code == 404
    assert theirs.get(f"/api/v1/items/{pk}/history/").status_code == 404
    assert theirs.delete(f"/api/v1/items/{pk}/edits/title/").status_code == 404
    assert theirs.get("/api/v1/suggestions/").json()["count"] == 0
    assert "Curate" not in client.get(items[1].collection.get_absolute_url()).text


def test_the_chart_starts_a_campaign_or_leads_to_the_list(town, client, archivist):
    client.force_login(archivist)
    page = client.get(reverse("curation:collection", args=["town"])).text
    assert f"{reverse('studio:new')}?collection=town&amp;game=categories" in page
    assert 'href="?missing=date"' in page
