from citystories.archive.models import Item
from tests.conftest import PASSWORD


def test_an_archivist_asks_why_and_corrects_the_models_reasons(
    live_server, open_page, accessible, make_campaign, archivist, run_jobs
):
    campaign = make_campaign(items=1)
    Item.objects.update(title="A festival by the lake")
    run_jobs()

    page = open_page(live_server.url, "phone")
    page.goto("/sign-in/?next=/studio/campaigns/town/review/")
    page.fill("[name=username]", archivist.username)
    page.fill("[name=password]", PASSWORD)
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Why?").click()
    page.get_by_text("Asking the model").wait_for()
    run_jobs()
    page.get_by_role("link", name="Event").click()
    before = campaign.questions.get().prior["event"]
    page.get_by_role("button", name="Wrong festival").click()
    page.get_by_label("A word or name").fill("lake")
    page.get_by_role("button", name="Add").click()
    page.get_by_role("button", name="Take back lake").wait_for()
    accessible(page)

    run_jobs()
    page.get_by_label("A word or name").fill("half-typ")
    page.wait_for_event("request")
    page.wait_for_event("response")
    run_jobs()
    page.get_by_text("added by staff").wait_for()
    assert page.get_by_label("A word or name").input_value() == "half-typ"
    assert campaign.questions.get().prior["event"] > before + 0.2
