from django.urls import reverse

from citystories.archive import collections
from citystories.archive.models import Collection, Import, Item

SETTINGS = reverse("archive:settings", args=["town"])


def test_staff_open_a_collection_on_its_settings_page(imported, scans, client, archivist):
    imported(scans("a.jpg"))
    client.force_login(archivist)
    client.post(SETTINGS, {"title": "Old town", "visibility": "public"})
    client.logout()
    assert "Old town" in client.get(reverse("explore:collections")).text


def test_deleting_needs_its_name_and_takes_only_its_files(
    imported, scans, client, archivist, settings
):
    for slug in ("town", "other"):
        imported(scans("a.jpg"), collection=slug)
    client.force_login(archivist)
    assert "Nothing was deleted" in client.post(SETTINGS, {"delete": "", "name": "twon"}).text
    client.post(SETTINGS, {"delete": "", "name": "town"})
    kept = Item.objects.get(collection__slug="other").cover
    assert [c.slug for c in Collection.objects.all()] == ["other"]
    files = {str(p.relative_to(settings.MEDIA_ROOT)) for p in settings.MEDIA_ROOT.rglob("*.jpg")}
    assert files == {kept.web, kept.thumb}


def test_a_large_collection_closes_at_once_and_goes_in_the_background(
    imported, scans, api, archivist, run_jobs, monkeypatch
):
    monkeypatch.setattr(collections, "DELETED_AT_ONCE", 1)
    imported(scans("a.jpg", "b.jpg"), "--visibility", "public")
    assert api(archivist).delete("/api/v1/collections/town/").status_code == 202
    assert api().get("/api/v1/items/").json()["count"] == 0
    run_jobs()
    assert not Collection.objects.exists()


def test_the_api_makes_and_changes_collections_for_staff_only(api, archivist, volunteer):
    staff, address = api(archivist), "/api/v1/collections/"
    made = staff.post(address, {"title": "Zürich 1900"}).json()
    assert (made["slug"], made["visibility"]) == ("zurich-1900", "private")
    assert staff.post(address, {"title": "Twin", "slug": "zurich-1900"}).status_code == 400
    assert api(volunteer).get(address).json()["count"] == 0
    staff.patch(f"{address}zurich-1900/", {"visibility": "volunteers"})
    assert api(volunteer).get(address).json()["count"] == 1
    assert api(volunteer).delete(f"{address}zurich-1900/").status_code == 403


def test_only_an_admin_names_the_archivists_of_a_collection(
    imported, scans, api, client, admin, archivist
):
    imported(scans("a.jpg"), "--visibility", "public")
    address, access = "/api/v1/collections/town/", reverse("archive:access", args=["town"])
    closed = {"all_archivists": False, "archivists": ["archivist"]}
    assert api(archivist).patch(address, closed).status_code == 403
    client.force_login(archivist)
    assert client.post(access, {"all_archivists": "False"}).status_code == 403
    assert api(admin).patch(address, closed).json().items() >= closed.items()
    assert "archivists" not in api().get(address).json()
    assert client.get(SETTINGS).status_code == 200
    client.force_login(admin)
    client.post(access, {"all_archivists": "False"})
    assert not Collection.objects.curated_by(archivist).exists()


def test_an_archivist_without_access_reaches_no_staff_page_or_call(
    imported, scans, api, client, archivist
):
    imported(scans("a.jpg"), "--visibility", "public")
    Collection.objects.update(all_archivists=False)
    run, staff = Import.objects.get().pk, api(archivist)
    client.force_login(archivist)
    pages = [f"/import/{run}/{end}" for end in ("", "changes/", "pair/")]
    pages += [f"/collections/town/{end}" for end in ("settings/", "duplicates/", "export.csv")]
    calls = [f"imports/{run}/{end}" for end in ("", "problems/", "changes/", "received/")]
    calls += [f"collections/town/{end}" for end in ("duplicates/", "export/csv/")]
    replies = [*map(client.get, pages), *(staff.get(f"/api/v1/{call}") for call in calls)]
    replies += [client.post(f"/import/{run}/{end}/") for end in ("stop", "discard")]
    replies += [staff.patch("/api/v1/collections/town/"), staff.delete("/api/v1/collections/town/")]
    assert {reply.status_code for reply in replies} == {404}
    assert staff.get("/api/v1/imports/").json()["count"] == 0
    assert "no access" in staff.post("/api/v1/imports/", {"collection": "town"}).json()["detail"]
