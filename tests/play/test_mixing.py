import pytest


@pytest.fixture
def mix(make_user, api):
    client = api(make_user("ann"))

    def after(slug=None):
        response = client.post("/api/v1/mix/", {"after": slug} if slug else {})
        return None if response.status_code == 204 else response.json()["campaign"]

    return after


def test_the_games_take_turns_however_many_campaigns_each_has(make_campaign, mix):
    for slug in ("a", "b"):
        make_campaign(slug=slug)
    make_campaign(slug="years", game_name="year")
    assert [mix(), mix("a"), mix("b")] == ["years"] * 3
    assert mix("years") in ("a", "b")


def test_only_campaigns_that_have_a_question_for_them_are_mixed(make_campaign, mix, client):
    make_campaign(slug="closed", game_name="year", audience="invited")
    make_campaign(slug="pairs", game_name="tags")
    make_campaign(slug="locked", game_name="year").change(required_topic="Rail")
    town = make_campaign()
    assert "Mix the games" not in client.get("/").text
    assert mix("town") == "town"
    make_campaign(slug="done", game_name="year").questions.update(state="withdrawn", wanted=0)
    assert mix("town") == "town"
    town.change(status="paused")
    assert mix("town") is None
