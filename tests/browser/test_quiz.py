import pytest
from playwright.sync_api import expect

from crowd.campaigns.models import Question
from crowd.quality.models import Dispute
from crowd.quality.status import set_rules
from tests.browser.playing import PlayPage
from tests.campaign_fixtures import CATEGORIES, truth_of


@pytest.fixture
def game(make_campaign, volunteer, open_page, live_server):
    made = PlayPage(open_page(live_server.url, "phone"), volunteer)
    made.campaign = make_campaign(items=70, known=30)
    set_rules(campaign=made.campaign, by=None, quiz_length=3)
    Question.objects.update(explanation="Look at the spire.")
    return made


def take_round(game, value=None):
    for number in (1, 2, 3):
        expect(game.page.locator("#round")).to_contain_text(f"{number} of 3")
        game.answer(value)
        expect(game.page.locator("#marked")).to_contain_text("Look at the spire.")
        game.page.get_by_role("button", name="Continue").click()


def test_a_failed_quiz_is_retried_and_a_passed_one_leads_into_play(game, accessible):
    page = game.open().page
    take_round(game, [])
    expect(page.get_by_role("heading", name="Not this time")).to_be_visible()
    accessible(page)
    page.get_by_role("button", name="Try new photos").click()
    take_round(game)
    expect(page.locator("#result")).to_contain_text("100%")
    page.get_by_role("button", name="Let’s play").click()
    assert game.offer().purpose in ("real", "gold")
    expect(page.locator("#round")).to_be_hidden()


def test_gold_gives_feedback_and_a_paused_volunteer_practises_their_way_back(
    game, accessible, archivist, open_page, live_server
):
    set_rules(campaign=game.campaign, by=None, quiz_length=0)
    page, reply = game.open().page, {"stage": "playing"}
    while reply["stage"] == "playing":
        right = truth_of(game.offer().question.item)
        reply = game.answer([name for name in list(CATEGORIES)[:3] if name not in right])
        if reply["feedback"] and not Dispute.objects.exists():
            expect(page.locator("#note")).to_contain_text("Look at the spire.")
            expect(page.locator("#turn [data-undo]")).to_be_disabled()
            accessible(page)
            game.send(page.get_by_role("button", name="I disagree").click)
    expect(page.get_by_role("heading", name="Let’s take a breather")).to_be_visible()
    accessible(page)

    staff = PlayPage(open_page(live_server.url), archivist).page
    staff.goto("/studio/campaigns/town/volunteers/")
    staff.get_by_role("link", name="volunteer", exact=True).click()
    expect(staff.locator("main")).to_contain_text("too far under to be bad luck")
    accessible(staff)

    set_rules(campaign=game.campaign, by=None, quiz_length=3)
    page.get_by_role("button", name="Practise").click()
    take_round(game)
    expect(page.get_by_role("heading", name="Welcome back!")).to_be_visible()
    assert Dispute.objects.count() == 1
