import pytest

from citystories.accounts.keys import password_link
from citystories.accounts.models import Event
from tests.conftest import PASSWORD

NEW = dict.fromkeys(["new_password", "new_password1", "new_password2"], "another long one")
CHANGE = NEW | {"action": "password", "old_password": PASSWORD}


@pytest.mark.parametrize(
    ("who", "method", "address", "said"),
    [
        ("volunteer", "post", "/account/", {"action": "revoke"}),
        ("volunteer", "delete", "/api/v1/me/token/", ""),
        ("admin", "post", "/people/{pk}/", {"action": "revoke"}),
        ("admin", "delete", "/api/v1/people/{pk}/token/", ""),
        ("volunteer", "post", "/account/", CHANGE),
        ("volunteer", "post", "/api/v1/me/password/", CHANGE),
        (None, "post", "{link}", NEW),
    ],
)
def test_a_revoked_token_stops_at_once(client, api, volunteer, admin, who, method, address, said):
    program, other = api(volunteer), api(admin)
    assert program.get("/api/v1/me/").status_code == 200
    if who:
        client.force_login({"volunteer": volunteer, "admin": admin}[who])
    getattr(client, method)(address.format(pk=volunteer.pk, link=password_link(volunteer)), said)
    assert program.get("/api/v1/me/").status_code == 401
    assert other.get("/api/v1/me/").status_code == 200
    assert Event.objects.filter(verb="revoked token", target=f"user:{volunteer.pk}").exists()


def test_pages_offer_to_revoke_only_a_token_that_exists(client, api, admin):
    client.force_login(admin)
    pages = "/account/", f"/people/{admin.pk}/"
    assert not any("Revoke" in client.get(page).text for page in pages)
    api(admin)
    assert all("Revoke the token" in client.get(page).text for page in pages)
