"""An archivist imports, finds and exports without a terminal."""

import pytest
from django.conf import settings
from PIL import Image
from playwright.sync_api import expect

from citystories.archive.models import Item

PICTURES = 30  # more than one batch


@pytest.mark.parametrize("screen", ["phone", "desktop"])
def test_a_folder_is_imported_in_the_browser(
    live_server, open_page, accessible, client, archivist, run_jobs, tmp_path, screen
):
    folder = tmp_path / "Old town"
    (folder / "scans").mkdir(parents=True)
    for n in range(PICTURES):
        Image.new("RGB", (60, 40), (8 * n, 90, 60)).save(folder / "scans" / f"{n}.jpg")
    rows = [f"{n:04};Château-{n};{n}.JPG" for n in range(PICTURES + 1)]
    (folder / "list.csv").write_text("\n".join(["Cote;Texte;Fichier", *rows]), encoding="utf-8")
    client.force_login(archivist)
    page = open_page(live_server.url, screen)
    session = client.cookies[settings.SESSION_COOKIE_NAME]
    page.context.add_cookies(
        [{"name": session.key, "value": session.value, "url": live_server.url}]
    )

    def work_until(heading):
        page.wait_for_selector("#running")
        run_jobs()
        expect(page.get_by_role("heading", name=heading)).to_be_visible()

    page.goto("/import/")
    page.get_by_label("Choose a folder").set_input_files(folder)
    expect(page.get_by_label("Name of the new collection")).to_have_value("Old town")
    accessible(page)
    page.route("**/files/", lambda route: route.abort(), times=1)  # a lost connection
    page.get_by_role("button", name="Upload and check").click()
    work_until("Ready to import")
    expect(page.get_by_text('list.csv, row 32: no file "30.JPG"')).to_be_visible()
    expect(page.get_by_label("Cote")).to_have_value("identifier")
    accessible(page)
    assert not Item.objects.exists()

    page.get_by_label("Texte").select_option("title")
    page.get_by_role("button", name="Import now").click()
    work_until("Imported")
    assert Item.objects.filter(cover__isnull=False).count() == PICTURES

    page.get_by_role("link", name="See the collection").click()
    page.get_by_label("Search this collection").fill("chateau 12")
    page.keyboard.press("Enter")
    expect(page.get_by_text("1 item", exact=True)).to_be_visible()
    accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert "0012,Château-12,12.JPG" in download.value.path().read_text(encoding="utf-8")
    page.get_by_role("link", name="Château-12").click()
    expect(page.get_by_alt_text("Château-12")).to_have_js_property("naturalWidth", 60)
    accessible(page)
