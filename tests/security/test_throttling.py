"""Strangers are slowed down; a class behind one address, and a name's owner, are not."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from citystories.accounts import throttling
from citystories.accounts.addresses import client_address
from citystories.accounts.models import Tally, User
from citystories.archive.models import Collection
from crowd.visitors.classes import create_class
from crowd.visitors.kiosks import create_kiosk
from tests.conftest import PASSWORD

HOME, ELSEWHERE = "192.0.2.1", "192.0.2.2"


def sign_in(password, address=HOME, name="volunteer", page=False):
    door = "/sign-in/" if page else "/api/v1/tokens/"
    said = {"name": name, "username": name, "password": password}
    return Client(REMOTE_ADDR=address).post(door, said)


def test_guessing_stops_on_page_and_api_alike_and_only_for_minutes(volunteer, monkeypatch):
    assert [sign_in("wrong").status_code for _ in range(5)] == [400] * 5
    assert [sign_in("wrong", name="VOLUNTEER", page=True).status_code for _ in range(5)] == [
        200
    ] * 5
    for refusal in sign_in(PASSWORD), sign_in(PASSWORD, page=True):
        assert refusal.status_code == 429
        assert "try again in 5 minutes" in refusal.text
        assert 0 < int(refusal["Retry-After"]) <= 300
    later = timezone.now() + timedelta(minutes=5)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert sign_in(PASSWORD).status_code == 201
    assert not Tally.objects.filter(ends_at__lte=later.timestamp())


def test_a_refusal_costs_two_reads(volunteer, django_assert_num_queries):
    for _ in range(10):
        sign_in("wrong")
    with django_assert_num_queries(2):
        assert sign_in("wrong").status_code == 429


def test_the_right_password_forgives_earlier_slips(volunteer):
    for _ in range(2):
        assert {sign_in("wrong").status_code for _ in range(9)} == {400}
        assert sign_in(PASSWORD).status_code == 201


def test_guessing_from_many_addresses_is_slowed_and_never_locks_the_owner_out(volunteer):
    for number in range(50):
        sign_in("wrong", f"198.51.100.{number % 5}")
    assert [sign_in("wrong", ELSEWHERE).status_code for _ in range(3)] == [400, 400, 429]
    assert sign_in(PASSWORD).status_code == 201


def test_a_borrowed_session_cannot_guess_the_old_password(client, api, volunteer):
    client.force_login(volunteer)
    said = {"action": "password", "old_password": "wrong", "new_password": "another long one"}
    assert {client.post("/account/", said).status_code for _ in range(10)} == {200}
    assert api(volunteer).post("/api/v1/me/password/", said).status_code == 429
    guess = {"password": "wrong", "confirm": True}
    assert api(volunteer).post("/api/v1/me/erasure/", guess).status_code == 429


def test_a_class_gets_in_from_one_address_despite_slips(make_campaign, archivist):
    code = create_class(campaign=make_campaign(1), by=archivist, label="5b").code
    for _ in range(35):
        assert Client().post("/api/v1/pupils/", {"code": "XXXXXX"}).status_code == 400
        assert Client().post("/class/", {"code": code}).status_code == 302


@pytest.mark.parametrize(
    ("door", "allowed"),
    [
        *((door, 2) for door in ["/api/v1/guests/", "/campaigns/town/", "/kiosk/{kiosk}/"]),
        *((door, 2) for door in ["/api/v1/kiosks/{kiosk}/visitors/", "/class/", "/api/v1/pupils/"]),
        *((door, 2) for door in ["/sign-up/", "/api/v1/accounts/", "/sign-in/", "/api/v1/tokens/"]),
        *((door, 1) for door in ["/card/wrong/", "/api/v1/personal-cards/wrong/tokens/"]),
        *((door, 3) for door in ["/search/picture/", "/api/v1/search/examples/"]),
    ],
)
def test_each_door_has_a_limit_for_each_address(settings, make_campaign, archivist, door, allowed):
    settings.PEOPLE_PER_ADDRESS, campaign = 1, make_campaign(1)
    door = door.format(kiosk=create_kiosk(campaign=campaign, by=archivist, label="Hall").secret)
    code = create_class(campaign=campaign, by=archivist, label="5b").code

    def knock(number, address=HOME):
        said = {"name": f"n{number}", "username": f"n{number}", "password": PASSWORD, "code": code}
        return Client(REMOTE_ADDR=address).post(door, said).status_code

    assert 429 not in [knock(number) for number in range(allowed)]
    people = User.objects.count()
    assert knock(8) == 429
    assert User.objects.count() == people
    assert knock(9, ELSEWHERE) != 429


def test_wrong_class_codes_run_out(settings, client, db):
    settings.PEOPLE_PER_ADDRESS = 1
    assert client.post("/class/", {"code": "XXXXXX"}).status_code == 200
    assert client.post("/api/v1/pupils/", {"code": "XXXXXY"}).status_code == 429


def test_gifts_count_even_if_they_are_refused(settings, client, api, volunteer, make_collection):
    settings.PEOPLE_PER_ADDRESS = 1
    make_collection(1)
    Collection.objects.update(accepts_gifts=True, visibility="public")
    door, giver = "/api/v1/collections/town/gifts/", api(volunteer)
    assert [giver.post(door, {}, "multipart").status_code for _ in range(4)] == [400] * 3 + [429]
    client.force_login(volunteer)
    refusal = client.post("/give/", headers={"Accept": "application/json"})
    assert refusal.status_code == 429
    assert "too many tries" in refusal.json()["errors"]["__all__"][0]


def test_tries_at_the_same_moment_share_one_count(transactional_db, settings, rf):
    settings.PEOPLE_PER_ADDRESS = 5

    def passes(_):
        try:
            throttling.throttle(rf.post("/"), "guest")
        except throttling.TooManyTries:
            return False
        finally:
            connection.close()
        return True

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(passes, range(32))) == 10


@pytest.mark.parametrize(
    ("proxies", "peer", "header", "address"),
    [
        (0, "127.0.0.1", HOME, "127.0.0.1"),
        (1, "127.0.0.1", f"{ELSEWHERE}, {HOME}", HOME),
        (2, "172.18.0.2", f"{ELSEWHERE}, {HOME}, 10.0.0.1", HOME),
        (1, "11.0.0.1", HOME, "11.0.0.1"),
        (1, "127.0.0.1", "unknown", "127.0.0.1"),
        (1, "::1", f"::ffff:{HOME}", HOME),
        (1, "::1", "2001:db8::1234", "2001:db8::/64"),
    ],
)
def test_only_what_the_proxy_saw_is_believed(settings, rf, proxies, peer, header, address):
    settings.PROXIES = proxies
    assert client_address(rf.get("/", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=header)) == address
