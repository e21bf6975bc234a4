from django.urls import reverse

from citystories.curation.models import Report
from citystories.curation.reports import REPORTS_PER_HOUR


def test_anyones_report_reaches_the_collections_own_archivists(
    items, client, archivist, stranger, api, staff
):
    said = {"reason": "privacy", "message": "<b>My aunt</b>", "contact": "me@example.org"}
    for _double_tap in range(2):
        client.post(reverse("curation:report", args=[items[1].pk]), said)
    (report,) = staff.get("/api/v1/reports/").json()["results"]
    close = f"/api/v1/reports/{report['id']}/close/"
    assert api().get("/api/v1/reports/").status_code == 401
    assert api(stranger).post(close).status_code == 404
    client.force_login(stranger)
    assert "aunt" not in client.get(reverse("curation:inbox")).text
    client.force_login(archivist)
    assert "&lt;b&gt;My aunt" in client.get(reverse("curation:inbox")).text

    assert staff.post(close, {"hide_item": True}).status_code == 200
    assert api().get(f"/api/v1/items/{items[1].pk}/").status_code == 404
    assert "Nothing is waiting" in client.get(reverse("curation:inbox")).text


def test_the_inbox_closes_a_report_and_leaves_the_item(items, api, client, archivist):
    report = api().post(f"/api/v1/items/{items[1].pk}/reports/", {"reason": "hurtful"}).json()
    client.force_login(archivist)
    page = client.post(reverse("curation:close-report", args=[report["id"]]), follow=True)
    assert "Nothing is waiting" in page.text
    assert api().get(f"/api/v1/items/{items[1].pk}/").status_code == 200


def test_reports_are_limited_for_each_sender(items, api, client, volunteer):
    address = f"/api/v1/items/{items[1].pk}/reports/"
    assert api().post(address, {"reason": "mistake"}).status_code == 400
    for number in range(REPORTS_PER_HOUR):
        assert api().post(address, {"reason": "mistake", "message": number}).status_code == 201
    more = {"reason": "hurtful", "message": "One more"}
    assert api().post(address, more).status_code == 429
    page = client.post(reverse("curation:report", args=[items[1].pk]), more)
    assert page.status_code == 429 and "One more" in page.text
    assert api(volunteer).post(address, more).status_code == 201
    assert Report.objects.count() == REPORTS_PER_HOUR + 1
