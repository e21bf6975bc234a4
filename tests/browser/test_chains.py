"""Two chained campaigns, from the wizard to the export."""

import csv
import io

from crowd.campaigns.models import Campaign
from crowd.results.publishing import publish_everything
from tests.browser.playing import PlayPage


def test_what_one_campaign_finds_to_be_a_person_is_dated_by_the_next(
    live_server, open_page, accessible, make_campaign, make_user, archivist
):
    first = make_campaign(2, fixed_answers=1)
    page = PlayPage(open_page(live_server.url), archivist).page
    page.goto("/studio/new/?collection=town&game=year")
    page.get_by_label("Name of the campaign").fill("When")
    page.get_by_text("More: accuracy").click()
    page.get_by_label("Seconds that an answer must take").fill("0")
    page.get_by_label("results of another campaign").select_option(label="Town: person")
    page.get_by_role("button", name="Continue").click()
    page.get_by_text("More questions come as").wait_for()
    accessible(page)
    page.get_by_label("Anyone, even without an account").check()
    page.get_by_role("button", name="Start the campaign").click()
    page.get_by_label("Share this link").wait_for()

    sorter = PlayPage(open_page(live_server.url, "phone"), make_user("sorter")).open()
    for _turn in range(2):
        is_person = sorter.offer().question.item.identifier == "0001"
        sorter.page.tap(f"[value={'person' if is_person else 'place'}]")
        sorter.send(sorter.page.locator("#send").tap)
    list(publish_everything(first))

    dater = PlayPage(open_page(live_server.url), make_user("dater"))
    dater.page.goto("/campaigns/when/play/")
    assert dater.offer().question.item.identifier == "0001"
    dater.page.keyboard.type("1925")
    assert dater.send(lambda: dater.page.keyboard.press("Enter"))["next"] is None
    list(publish_everything(Campaign.objects.get(slug="when")))

    exported = page.request.get("/collections/town/export.csv").body().decode("utf-8-sig")
    place, person = csv.DictReader(io.StringIO(exported))
    start, end = map(int, person["when"].split("/"))
    assert (place["town"], place["when"], person["town"]) == ("place", "", "person")
    assert start <= 1925 <= end
