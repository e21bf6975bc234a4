from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.template.loader import render_to_string
from django.utils import timezone

from citystories.accounts.models import User
from citystories.archive.models import Item
from citystories.jobs.registry import checks
from crowd.visitors.classes import close_expired
from crowd.visitors.models import SchoolClass
from tests.campaign_fixtures import Player

OFFERS = "/api/v1/campaigns/town/offers/"


@pytest.fixture
def campaign(make_campaign):
    return make_campaign(audience="accounts")


@pytest.fixture
def kiosk(campaign, share):
    return share(campaign, "kiosks")


@pytest.fixture
def tablet(kiosk, browser_of, archivist):
    browser = browser_of(archivist)
    browser.post(kiosk["url"])
    return browser


def test_starting_a_kiosk_leaves_no_staff_session(kiosk, browser_of, archivist):
    tablet = browser_of(archivist)
    staff_session = tablet.session.session_key
    assert tablet.get(kiosk["url"]).status_code == 200 and tablet.user == archivist
    door = tablet.post(kiosk["url"]).url
    assert tablet.user.is_guest and tablet.user.is_sheltered
    assert not Session.objects.filter(pk=staff_session).exists()
    assert "Next visitor" in tablet.post(door, follow=True).text
    assert tablet.post(OFFERS).status_code == 200


def test_next_visitor_signs_out_whoever_is_there(tablet, volunteer):
    first = tablet.user
    tablet.force_login(volunteer)
    tablet.post("/kiosk/next/")
    assert tablet.user not in (first, volunteer) and tablet.user.is_sheltered


def test_signing_out_at_a_kiosk_does_not_lift_its_shelter(tablet):
    Item.objects.update(is_sensitive=True)
    del tablet.cookies["sessionid"]
    tablet.post("/campaigns/town/")
    assert tablet.post(OFFERS).status_code == 204


def test_only_staff_end_kiosk_mode(tablet, archivist):
    tablet.post("/kiosk/end/")
    assert "Next visitor" in tablet.get("/").text
    tablet.force_login(archivist)
    assert "Next visitor" not in tablet.post("/kiosk/end/", follow=True).text


def test_a_closed_kiosk_admits_nobody(tablet, kiosk, api, archivist):
    visitors = f"/api/v1/kiosks/{kiosk['url'].split('/')[-2]}/visitors/"
    assert User.objects.get(username=api().post(visitors).json()["name"]).is_sheltered
    api(archivist).post(f"/api/v1/campaigns/town/links/{kiosk['id']}/close/")
    assert api().post(visitors).status_code == 404
    assert "no longer a kiosk" in tablet.post("/kiosk/next/", follow=True).text
    assert not tablet.user.is_authenticated


def test_the_bar_costs_other_people_no_query(rf, volunteer, django_assert_num_queries):
    request = rf.get("/")
    request.user = volunteer
    with django_assert_num_queries(0):
        assert not render_to_string("visitors/bar.html", request=request).strip()


@pytest.fixture
def school_class(campaign, share):
    return share(campaign, "classes", label="5b")["school_class"]


@pytest.fixture
def enrol(api, campaign):
    def make(code):
        name = api().post("/api/v1/pupils/", {"code": code}).json()["name"]
        user = User.objects.get(username=name)
        return Player(user, api(user), campaign)

    return make


def test_a_code_is_taken_as_pupils_type_it_and_only_once(school_class, browser_of, volunteer):
    browser, typed = browser_of(volunteer), school_class["code"].lower().replace("-", " ")
    assert "No class has this code" in browser.post("/class/", {"code": "é1"}).text
    for _tap in range(2):
        assert browser.post("/class/", {"code": typed}).url == "/campaigns/town/play/"
    assert SchoolClass.objects.get().pupils.get().user == browser.user != volunteer
    assert browser.user.is_sheltered


def test_a_class_board_is_for_the_class_and_its_teacher(
    campaign, school_class, share, enrol, api, client
):
    pupil, other = enrol(school_class["code"]), share(campaign, "classes")["school_class"]
    outsider, name = enrol(other["code"]), pupil.user.username
    pupil.play(most=2)
    outsider.play(most=2)
    teachers = api().get(f"/api/v1/classes/{school_class['secret']}/leaderboard/")
    for board in teachers, pupil.client.get("/api/v1/me/class/"):
        assert [row["name"] for row in board.json()["top"]] == [name]
    assert name in client.get(school_class["teacher_url"]).text
    assert name not in client.get("/leaderboard/").text
    assert api().get("/api/v1/me/class/").status_code == 404
    assert client.get(f"/teacher/{school_class['code']}/").status_code == 404
    client.force_login(pupil.user)
    assert school_class["secret"] not in client.get("/me/class/").text


def test_expiry_ends_the_code_and_its_invitation(school_class, enrol, api):
    pupil = enrol(school_class["code"])
    close_expired()
    assert pupil.offer()
    SchoolClass.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert "expired" in api().post("/api/v1/pupils/", school_class).json()["detail"]
    assert close_expired in checks()
    close_expired()
    assert pupil.client.post(OFFERS).status_code == 404


@pytest.mark.parametrize("days", [0, 367, 10**30])
def test_a_code_lasts_a_year_at_most(campaign, api, archivist, days):
    body = {"label": "5b", "days": days}
    assert api(archivist).post("/api/v1/campaigns/town/classes/", body).status_code == 400


def test_an_account_lifts_a_visitors_shelter_but_not_a_pupils(tablet, school_class, enrol, api):
    for user, stays in (tablet.user, False), (enrol(school_class["code"]).user, True):
        api(user).post("/api/v1/accounts/", {"name": f"n{user.pk}", "password": "a long secret"})
        api(user).patch("/api/v1/me/preferences/", {"is_ranked": True})
        assert User.objects.get(pk=user.pk).is_sheltered is stays
