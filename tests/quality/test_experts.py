import pytest

from crowd.quality.models import ExpertTask
from crowd.quality.pausing import set_trusted

BASE = "/api/v1/campaigns/town/experts/"


@pytest.fixture
def trusted(make_user):
    user = make_user("trusted")
    set_trusted(volunteer=user, trusted=True, by=None)
    return user


def label_all(client, values):
    task = client.get(f"{BASE}next/").json()
    for value in values:
        assert (task["deciding"], task["labels"]) == (False, [])
        reply = client.post(f"{BASE}{task['id']}/", {"value": value})
        task = reply.json() if reply.status_code == 200 else None
    return task


def test_two_rounds_and_a_third_for_disagreements_make_known_answers(
    make_campaign, api, archivist, trusted
):
    campaign = make_campaign(items=6, known=2)
    staff, expert = api(archivist), api(trusted)
    assert staff.post(BASE, {"count": 30}).json()["first_round"] == 4
    assert expert.get(expert.get(f"{BASE}next/").json()["media_url"]).status_code == 200
    assert label_all(staff, [["place"], ["place"], ["event"], ["event"]]) is None
    assert label_all(expert, [["place"], ["place"], ["event"], ["place"]]) is None
    summary = staff.get(BASE).json()
    assert (summary["done"], summary["third_round"], summary["kappa"]) == (3, 1, 0.5)

    task = staff.get(f"{BASE}next/").json()
    assert task["labels"] == [["event"], ["place"]]
    decision = {"value": ["place", "event"], "deciding": True}
    assert expert.post(f"{BASE}{task['id']}/", decision).status_code == 400
    assert staff.post(f"{BASE}{task['id']}/", decision).status_code == 204
    made = [task.question for task in ExpertTask.objects.order_by("pk")]
    assert {question.known_source for question in made} == {"experts"}
    assert campaign.game.plain(made[-1].known) == ["place", "event"]


def test_a_double_tap_is_not_a_second_opinion(make_campaign, client, archivist):
    make_campaign(items=1)
    client.force_login(archivist)
    client.post("/studio/campaigns/town/experts/", {"count": 1})
    task = client.get("/campaigns/town/expert/").context["task"]
    for _twice in range(2):
        client.post(f"/campaigns/town/expert/{task['id']}/", {"value": ["place"]})
    assert ExpertTask.objects.get().turn == 2


def test_experts_do_not_meet_their_own_labels_as_gold(make_campaign, api, player, archivist):
    ann = player(make_campaign(items=40))
    set_trusted(volunteer=ann.user, trusted=True, by=None)
    api(archivist).post(BASE, {"count": 6})
    for client in (ann.client, api(archivist)):
        label_all(client, [["place"]] * 6)
    assert len(ann.play()) == 34


def test_only_staff_see_standing_and_only_experts_label(
    make_campaign, player, client, archivist, trusted, api
):
    ann = player(make_campaign())
    ann.offer()
    person = f"volunteers/{ann.user.pk}/"
    for user, status in ((trusted, 403), (archivist, 200)):
        client.force_login(user)
        for page in ("volunteers/", person, "gold/", "quiz/", "experts/"):
            assert client.get(f"/studio/campaigns/town/{page}").status_code == status
        for call in ("volunteers/", person, "gold/", "checks/", "checks/alerts/", "experts/"):
            assert api(user).get(f"/api/v1/campaigns/town/{call}").status_code == status
    client.force_login(ann.user)
    assert client.get("/campaigns/town/expert/").status_code == 404
    assert ann.client.get(f"{BASE}next/").status_code == 404


def test_settings_are_checked_on_the_page_and_in_the_api(make_campaign, client, api, archivist):
    make_campaign()
    staff, address = api(archivist), "/api/v1/campaigns/town/checks/"
    assert staff.patch(address, {"pass_mark": 101}).status_code == 400
    client.force_login(archivist)
    figures = {"quiz_length": 12, "pass_mark": 60, "retries": 0, "gold_share": 5}
    refused = client.post("/studio/campaigns/town/quiz/", figures | {"quiz_length": -1})
    assert list(refused.context["form"].errors) == ["quiz_length"]
    client.post("/studio/campaigns/town/quiz/", figures)
    assert staff.patch(address, {"retries": 1}).json() == figures | {"retries": 1}
