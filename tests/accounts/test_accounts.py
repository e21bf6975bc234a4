"""Guests, accounts and roles, through pages, API and command."""

import io

import pytest
from django.contrib.auth import get_user
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.core.management import call_command
from django.test import Client

from citystories.accounts.keys import issue_key
from citystories.accounts.models import Event, Key, User
from citystories.accounts.people import create_guest, setup_secret
from citystories.settings import PASSWORD_HASHERS
from tests.campaign_fixtures import Player
from tests.conftest import PASSWORD

ADA = {"name": "Ada", "password": PASSWORD}


def test_a_guests_work_carries_over_on_signing_up(make_campaign, client, api):
    campaign = make_campaign()
    client.post("/campaigns/town/")
    guest = get_user(client)
    Player(guest, api(guest), campaign).play(most=2)
    assert client.post("/sign-up/?next=/me/", ADA).url == "/me/"
    ada = get_user(client)
    assert (ada.pk, ada.username, ada.role) == (guest.pk, "Ada", "volunteer")
    assert ada.participations.get().answers.count() == 2


def test_the_api_leads_from_guest_to_account_to_a_new_token(api):
    client = api()
    for call, body in ("guests", None), ("accounts", ADA), ("tokens", {**ADA, "name": "ada"}):
        token = client.post(f"/api/v1/{call}/", body).json()["token"]
        assert client.get("/api/v1/me/").status_code == 401
        client.credentials(HTTP_AUTHORIZATION=f"Token {token}")
    assert client.get("/api/v1/me/").json()["name"] == User.objects.get().username == "Ada"
    assert api().post("/api/v1/tokens/", {**ADA, "password": "wrong"}).status_code == 400


@pytest.mark.parametrize(
    "change",
    [
        {"name": "VOLUNTEER"},
        {"name": "two words"},
        {"name": "a\0b"},
        {"name": "x" * 61},
        {"password": "short"},
        {"password": "password"},
    ],
)
def test_a_bad_name_or_password_is_refused(volunteer, client, api, change):
    assert client.post("/sign-up/", ADA | change).context["form"].errors
    assert api().post("/api/v1/accounts/", ADA | change).status_code == 400
    assert User.objects.get() == volunteer


@pytest.mark.parametrize("name", ["Émile", "Zoe\u0308"])
def test_a_name_signs_in_as_it_was_typed_in_any_case(api, client, name):
    assert api().post("/api/v1/accounts/", ADA | {"name": name}).status_code == 201
    assert api().post("/api/v1/accounts/", ADA | {"name": name.upper()}).status_code == 400
    for typed in name, name.lower():
        assert api().post("/api/v1/tokens/", ADA | {"name": typed}).status_code == 201
        assert client.post("/sign-in/", {"username": typed, "password": PASSWORD}).url == "/"


def test_a_password_with_an_older_hash_signs_in_and_keeps_its_token(db, client, settings):
    settings.PASSWORD_HASHERS = PASSWORD_HASHERS
    older = PBKDF2PasswordHasher().encode(PASSWORD, "salt" * 6, iterations=1000)
    token = issue_key(kind="api", user=User.objects.create(username="ada", password=older))
    assert client.post("/sign-in/", {"username": "ada", "password": PASSWORD}).url == "/"
    assert get_user(client).password.startswith("argon2$argon2id$")
    assert Client().get("/api/v1/me/", HTTP_AUTHORIZATION=f"Token {token}").status_code == 200


def test_a_taken_name_and_a_wrong_password_are_said_plainly(db, client):
    Client().post("/sign-up/", ADA)
    refusal = client.post("/sign-up/", ADA).text
    assert refusal.count("That name is taken.") == 1 and "already exists" not in refusal
    wrong = client.post("/sign-in/", {"username": "Ada", "password": "another"})
    assert "The name or the password is wrong." in wrong.text


def test_signing_up_never_leads_off_the_site(db, client):
    assert client.post("/sign-up/?next=//elsewhere.invalid/", ADA).url == "/"


def test_a_guest_is_told_what_signing_in_leaves_behind(db, client):
    client.force_login(create_guest())
    assert "stay behind" in client.get("/sign-in/").text


def test_the_setup_link_makes_one_admin(db, client):
    link = f"/setup/{setup_secret()}/"
    assert client.post(link, ADA | {"password": "short"}).status_code == 200
    assert client.post(link, ADA).status_code == 302
    assert get_user(client).role == "admin"
    assert Client().post(link, ADA | {"name": "Eve"}).status_code == 404
    assert setup_secret() is None


def test_only_admins_see_and_change_people(volunteer, archivist, client, api):
    assert client.get("/people/").url.startswith("/sign-in/")
    for user in volunteer, archivist:
        client.force_login(user)
        assert client.get("/people/").status_code == 403
        assert client.post(f"/people/{user.pk}/", {"action": "link"}).status_code == 403
        assert api(user).get("/api/v1/people/").status_code == 403
        assert api(user).patch(f"/api/v1/people/{user.pk}/", {"role": "admin"}).status_code == 403


def test_promotion_is_recorded_and_ends_a_card(admin, volunteer, client):
    issue_key(kind=Key.Kind.CARD, user=volunteer)
    client.force_login(admin)
    client.post(f"/people/{volunteer.pk}/", {"action": "save", "role": "archivist", "is_active": 1})
    assert User.objects.get(pk=volunteer.pk).role == "archivist"
    assert Event.objects.get(verb="changed").by == admin
    assert not volunteer.keys.exists()


def test_blocking_ends_sessions_and_tokens(admin, volunteer, api, client):
    theirs = api(volunteer)
    client.force_login(volunteer)
    api(admin).patch(f"/api/v1/people/{volunteer.pk}/", {"is_active": False})
    assert theirs.get("/api/v1/me/").status_code == 401
    assert client.get("/account/").status_code == 302


def test_an_admin_neither_demotes_themselves_nor_promotes_a_guest(admin, api):
    for user in admin, create_guest():
        response = api(admin).patch(f"/api/v1/people/{user.pk}/", {"role": "archivist"})
        assert response.status_code == 400


def test_an_erased_account_cannot_be_revived(admin, volunteer, api, client):
    api(volunteer).post("/api/v1/me/erasure/", {"password": PASSWORD})
    response = api(admin).patch(f"/api/v1/people/{volunteer.pk}/", {"is_active": True})
    assert response.status_code == 400
    client.force_login(admin)
    assert f"/people/{volunteer.pk}/" not in client.get("/people/").text


def test_a_password_link_works_once(admin, volunteer, client, api):
    client.force_login(admin)
    link = client.post(f"/people/{volunteer.pk}/", {"action": "link"}).context["link"]
    new = {"new_password1": "another long one", "new_password2": "another long one"}
    assert Client().post(link, new).status_code == 302
    assert Client().get(link).status_code == 404
    signed_in = api().post("/api/v1/tokens/", {"name": "volunteer", "password": "another long one"})
    assert signed_in.status_code == 201


def test_the_api_gives_password_links_and_changes_passwords(admin, volunteer, api, client):
    link = api(admin).post(f"/api/v1/people/{volunteer.pk}/password-link/").json()["url"]
    assert client.get(link).status_code == 200
    for old, status in ("wrong", 400), (PASSWORD, 204):
        body = {"old_password": old, "new_password": "another long one"}
        assert api(volunteer).post("/api/v1/me/password/", body).status_code == status
    assert User.objects.get(pk=volunteer.pk).check_password("another long one")


def test_changing_a_password_signs_out_other_devices_only(volunteer, client):
    other = Client()
    for device in client, other:
        device.force_login(volunteer)
    new = {"new_password1": "another long one", "new_password2": "another long one"}
    client.post("/account/", {"action": "password", "old_password": PASSWORD, **new})
    assert (client.get("/account/").status_code, other.get("/account/").status_code) == (200, 302)


def test_the_command_prints_a_working_token(api):
    printed, client = io.StringIO(), api()
    call_command("user", "add", "Ada", "--role", "archivist", stdout=printed, stderr=io.StringIO())
    client.credentials(HTTP_AUTHORIZATION=f"Token {printed.getvalue().strip()}")
    assert client.get("/api/v1/me/").json()["role"] == "archivist"
