"""The ways in, a volunteer's own settings and the account pages, in Chromium."""

import json

import pytest
from playwright.sync_api import expect

from citystories.accounts.models import User
from crowd.visitors.classes import create_class
from crowd.visitors.kiosks import create_kiosk
from tests.conftest import PASSWORD


@pytest.fixture
def campaign(transactional_db, make_campaign):
    made = make_campaign(known=2, audience="invited", topic_column="area")
    made.questions.filter(known__isnull=False).update(is_example=True, explanation="A tower.")
    return made


def tap(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def test_from_a_link_to_a_photo_a_card_and_erasure(campaign, live_server, open_page, accessible):
    page = open_page(live_server.url, "phone")
    page.goto(f"/join/{campaign.links.get().code}/")
    page.get_by_text("The archivist’s answer").first.click()
    expect(page.get_by_text("A tower.").first).to_be_visible()
    accessible(page)
    tap(page, "Play")
    expect(page.locator("#photo img")).to_be_visible()

    page.goto("/me/profile/")
    page.get_by_label("Calm mode").check()
    tap(page, "Save")
    expect(page.locator("html")).to_have_class("calm")
    tap(page, "Card", "link")
    tap(page, "Make my card")

    other = open_page(live_server.url, color_scheme="dark")
    other.goto(page.get_by_role("link", name="Your QR code").get_attribute("href"))
    tap(other, "That’s me, sign in")
    expect(other.get_by_role("button", name="Continue")).to_be_visible()
    accessible(other)
    other.goto("/me/data/")
    with other.expect_download() as download:
        tap(other, "Download my data", "link")
    assert json.loads(download.value.path().read_text())["profile"]["is_calm"]
    other.get_by_label("I understand").check()
    tap(other, "Erase my account")
    expect(other.get_by_text("Your account is erased")).to_be_visible()


def test_an_idle_kiosk_starts_afresh_once(campaign, admin, live_server, open_page):
    kiosk = create_kiosk(campaign=campaign, by=admin, label="Hall")
    page = open_page(live_server.url)
    page.clock.install()
    page.goto(f"/kiosk/{kiosk.secret}/")
    tap(page, "Start kiosk mode")
    tap(page, "Play")
    expect(page.locator("#photo img")).to_be_visible()
    name = page.locator(".visitor-bar b")
    first = name.inner_text()
    page.clock.fast_forward("01:45")
    tap(page, "I’m still here")
    page.clock.fast_forward("01:45")
    expect(name).to_have_text(first)
    page.clock.fast_forward("00:21")
    expect(name).not_to_have_text(first)
    page.wait_for_load_state()
    page.clock.fast_forward("10:00")
    expect(page.get_by_role("dialog")).to_be_hidden()
    second = name.inner_text()
    tap(page, "Next visitor")
    expect(name).not_to_have_text(second)
    assert User.objects.filter(is_sheltered=True).count() == 3


def test_a_pupil_types_a_code_and_finds_their_class(campaign, admin, live_server, open_page):
    school_class = create_class(campaign=campaign, by=admin, label="5b")
    page = open_page(live_server.url, "phone")
    page.goto("/")
    tap(page, "Play with your class", "link")
    page.get_by_label("Class code").fill(school_class.spelled.lower())
    tap(page, "Join and play")
    expect(page.locator("#photo img")).to_be_visible()
    tap(page, "My class", "link")
    expect(page.get_by_role("heading", name="5b")).to_be_visible()


def test_an_admin_signs_in_names_an_archivist_and_prints_a_poster(
    campaign, admin, volunteer, live_server, open_page, accessible
):
    page = open_page(live_server.url, "phone")
    page.goto("/people/")
    page.get_by_label("Name").fill("Admin")
    page.get_by_label("Password").fill(PASSWORD)
    tap(page, "Sign in")
    tap(page, "volunteer", "link")
    page.get_by_label("Role").select_option("archivist")
    tap(page, "Save")
    expect(page.get_by_role("row", name="volunteer Archivist")).to_be_visible()
    accessible(page)
    page.goto("/studio/campaigns/town/share/")
    page.get_by_label("Where will you share it?").fill("Library")
    tap(page, "Make a link")
    accessible(page)
    page.get_by_role("article").filter(has_text="Library").get_by_text("Poster").click()
    expect(page.get_by_text(campaign.links.get(label="Library").code)).to_be_visible()
