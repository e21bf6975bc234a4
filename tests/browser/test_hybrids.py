from playwright.sync_api import expect

from crowd.campaigns.lifecycle import start_campaign
from crowd.hybrids.choosing import choose_hybrid
from crowd.hybrids.models import Committee
from crowd.hybrids.switching import switch
from crowd.results.training import train
from tests.campaign_fixtures import truth_of


def test_an_archivist_is_advised_picks_a_point_and_shows_the_guess(
    live_server, open_page, accessible, make_campaign, archivist, client
):
    campaign = make_campaign(50, known=30, start=False)
    for item in campaign.collection.items.all():  # So that a committee can be sure of something.
        item.title = " and ".join(truth_of(item))
        item.save()
    client.force_login(archivist)
    page = open_page(live_server.url, "phone")
    cookie = {"name": "sessionid", "value": client.session.session_key, "url": live_server.url}
    page.context.add_cookies([cookie])

    page.goto("/studio/campaigns/town/start/")
    page.get_by_text("How the model and people work together").click()
    expect(page.get_by_text("Nothing changes until")).to_be_hidden()
    page.get_by_label("Quick results").fill("10")
    expect(page.locator("#advice")).to_contain_text("Recommended: Confidence switching.")
    expect(page.get_by_text("Nothing changes until")).to_be_visible()
    page.get_by_role("button", name="Use this way").click()
    expect(page.get_by_text("The models are being tested")).to_be_visible()

    campaign.refresh_from_db()
    start_campaign(campaign=campaign, by=None, audience="anyone")
    train(campaign)
    switch(campaign)
    page.reload()
    accessible(page)
    point = page.locator(".trade-off input").first
    point.check()
    threshold = float(point.get_attribute("value"))
    page.get_by_role("button", name="Use this point").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    assert Committee.objects.get().t == threshold < 1

    page.get_by_role("link", name="Showing the guess").click()
    page.get_by_label("and how sure it is").check()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("With confidence switching, a sure guess")).to_be_visible()
    choose_hybrid(campaign=campaign, hybrid="joint", by=None)
    page.get_by_label("and how sure it is").check()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("The effect appears here once")).to_be_visible()
    page.goto("/studio/campaigns/town/preview/")
    expect(page.locator(".guess")).to_contain_text("% sure")
    expect(page.locator("[name=value]:checked")).to_have_count(0)
