"""The Annotation-Competition, in two browsers at once."""

import csv
import io
from collections import deque

from playwright.sync_api import expect

from citystories.archive.models import Item
from crowd.campaigns.known import set_known
from crowd.campaigns.lifecycle import start_campaign
from crowd.campaigns.models import Answer, Campaign
from crowd.results.publishing import publish_stale
from tests.browser.playing import signed_in


def say(page, *words):
    page.locator("#photo img").wait_for()
    for word in words:
        page.keyboard.type(word)
        with page.expect_response("**/words/"):
            page.keyboard.press("Enter")


def matches(page):
    return expect(page.locator("#words .matched"))


def test_two_pairs_tag_a_photo_and_the_tag_is_exported(
    make_collection, make_user, archivist, open_page, live_server, accessible
):
    make_collection(1)
    Item.objects.update(subjects="Lakes")
    staff = signed_in(open_page(live_server.url), archivist)
    staff.goto("/studio/new/?collection=town&game=tags")
    staff.get_by_label("Name of the campaign").fill("Town")
    staff.get_by_label("Seconds for a photo").fill("180")
    staff.get_by_role("button", name="Continue").click()
    staff.wait_for_url("**/campaigns/town/**")
    campaign = Campaign.objects.get()
    campaign.change(min_seconds=0)
    start_campaign(campaign=campaign, by=archivist, audience="accounts")

    phone = signed_in(open_page(live_server.url, "phone"), make_user("ann"))
    desk = signed_in(open_page(live_server.url, color_scheme="dark"), make_user("bob"))
    phone.goto("/campaigns/town/play/")
    phone.get_by_role("button", name="Invite a friend").click()
    accessible(phone)
    desk.goto(phone.get_by_label("Invitation link").input_value())
    phone.get_by_role("button", name="Close").click()
    expect(phone.get_by_text("Your friend is here.")).to_be_visible()
    phone.get_by_role("button", name="Start").tap()
    expect(phone.locator("#against")).to_contain_text("You go first")
    desk.keyboard.press("Tab")
    desk.keyboard.press("Enter")
    for page in (phone, desk):
        expect(page.locator("#against")).to_have_text("Live with your friend")
    say(phone, "swans", "<b>quillwort", "rude", "lac")
    expect(phone.locator("#toast")).to_contain_text("taboo")
    phone.reload()
    expect(phone.locator("#words li")).to_have_text(["swans", "<b>quillwort", "rude"])
    say(desk, "Schwäne", "rude")
    matches(phone).to_have_text(["swans", "rude"])
    matches(desk).to_have_text(["Schwäne", "rude"])
    assert "quillwort" not in desk.content()
    accessible(phone)
    phone.get_by_role("button", name="Done").tap()
    desk.keyboard.press("Escape")
    for page in (phone, desk):
        expect(page.locator("#tally")).to_contain_text("2 matches!")
    accessible(desk)
    phone.get_by_role("button", name="I know this for certain").tap()
    phone.get_by_label("How do you know?").fill("I fed them")
    accessible(phone)
    phone.keyboard.press("Enter")
    expect(phone.locator("#toast")).to_contain_text("An archivist will look")
    assert Answer.objects.get(is_certain=True).reason == "I fed them"

    for page, name in ((phone, "cal"), (desk, "dov")):
        signed_in(page, make_user(name)).goto("/campaigns/town/play/")
        page.get_by_role("button", name="Start").click()
        expect(page.locator("#against")).to_contain_text("recorded" if page == phone else "Live")
    for page in (phone, desk):
        say(page, "swans")
    for page in (phone, desk):
        page.keyboard.press("Escape")
        expect(page.locator("#tally")).to_contain_text("One match!")

    staff.goto("/studio/campaigns/town/review/")
    staff.get_by_text("Correct it").click()
    staff.get_by_role("button", name="Remove swans").wait_for()
    accessible(staff)
    staff.get_by_label("What does it show?").fill("pier")
    staff.keyboard.press("Enter")
    staff.keyboard.press("Enter")
    staff.get_by_text("Corrected").wait_for()
    deque(publish_stale(Campaign.objects.get()))
    exported = staff.request.get("/api/v1/collections/town/export/csv/").body().decode("utf-8-sig")
    assert next(csv.DictReader(io.StringIO(exported)))["town"] == "swans; pier"


def test_the_clock_ends_a_round_but_not_in_calm_mode(
    make_campaign, make_user, open_page, live_server
):
    make_campaign(2, game_name="tags")
    page = open_page(live_server.url, "phone")
    page.clock.install()
    for name, is_calm in (("ann", False), ("bob", True)):
        user = make_user(name)
        user.is_calm = is_calm
        user.save()
        signed_in(page, user).goto("/campaigns/town/play/")
        page.get_by_role("button", name="Start").click()
        say(page, "boat")
        expect(page.get_by_role("timer")).to_be_visible(visible=not is_calm)
        page.clock.fast_forward(60_000)
        expect(page.locator("#tally")).to_be_visible(visible=not is_calm)
    say(page, "sky")
    assert Answer.objects.get().value == ["boat"]


def test_the_quiz_tells_the_known_tags(
    make_campaign, make_user, open_page, live_server, accessible
):
    campaign = make_campaign(6, game_name="tags")
    for question in campaign.questions.all()[:5]:
        set_known(question=question, value=["swan", "pier"], by=None)
    page = signed_in(open_page(live_server.url, "phone"), make_user("ann"))
    page.clock.install()
    page.goto("/campaigns/town/play/")
    page.get_by_role("button", name="Start").click()
    for number in range(1, 6):
        expect(page.locator("#warm-up")).to_have_text(f"Warm-up: photo {number} of 5")
        page.keyboard.type("cygne")
        page.keyboard.press("Escape")
        expect(page.locator("[data-known]:visible")).to_contain_text("pier")
        page.clock.fast_forward(1000)
        page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="You’re in!")).to_be_visible()
    accessible(page)
    page.get_by_role("button", name="Let’s play").click()
    expect(page.get_by_role("timer")).to_be_visible()
