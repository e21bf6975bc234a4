import re

import pytest

from citystories.jobs.queue import start_job
from citystories.operations import findings
from citystories.operations.models import MailAddress
from tests.conftest import PASSWORD

ADDRESS = {"address": "Vera@example.org"}


@pytest.fixture
def links(settings, mailoutbox, run_jobs):
    """The paths in the e-mails since the last call."""
    settings.EMAIL_URL, settings.SITE_URL = "smtp://127.0.0.1:9", "https://example.org"

    def sent():
        run_jobs()
        found = [re.search(r"https://example.org(\S+)", mail.body)[1] for mail in mailoutbox]
        mailoutbox.clear()
        return found

    return sent


def test_only_a_confirmed_address_gets_a_password_link_and_only_one(client, api, volunteer, links):
    client.force_login(volunteer)
    assert "is wrong" in client.post("/account/email/", ADDRESS | {"password": "no"}).text
    client.post("/account/email/", ADDRESS | {"password": PASSWORD})
    (confirmation,) = links()
    MailAddress.objects.update(mailed_at=None)
    unknown = api().post("/api/v1/forgotten-password/", ADDRESS)
    assert unknown.status_code == 202 and links() == []
    assert "another address" in client.get(confirmation + "0", follow=True).text
    assert "is confirmed" in client.get(confirmation, follow=True).text
    client.logout()
    client.post("/forgotten-password/", ADDRESS)
    (reset,) = links()
    client.post("/forgotten-password/", ADDRESS)
    assert links() == []
    client.post(reset, dict.fromkeys(["new_password1", "new_password2"], "another long one"))
    assert client.login(username="volunteer", password="another long one")


def test_a_code_confirms_only_the_address_that_it_was_sent_to(api, volunteer, links):
    own = api(volunteer)
    own.put("/api/v1/account/email/", ADDRESS | {"password": PASSWORD})
    code = {"code": links()[0].partition("=")[2]}
    assert own.post("/api/v1/account/email/confirm/", code).status_code == 204
    other = own.put("/api/v1/account/email/", {"address": "b@example.org", "password": PASSWORD})
    assert other.json() == {"address": "b@example.org", "is_confirmed": False}
    assert own.post("/api/v1/account/email/confirm/", code).status_code == 400


def test_many_accounts_cannot_flood_one_address(api, make_user, links):
    asked = ADDRESS | {"password": PASSWORD}
    replies = [api(make_user(f"v{n}")).put("/api/v1/account/email/", asked) for n in range(4)]
    assert [reply.status_code for reply in replies] == [200, 200, 200, 400]
    assert "in an hour" in replies[-1].text and len(links()) == MailAddress.objects.count() == 3


def test_without_a_mail_server_people_are_sent_to_an_admin(client, api, db):
    page = client.post("/forgotten-password/", ADDRESS).text
    assert "an admin can give you a link" in page and "on its way" not in page
    assert "Ask an admin" in api().post("/api/v1/forgotten-password/", ADDRESS).text


def test_warnings_are_mailed_to_admins_alone(admin, volunteer, links, monkeypatch):
    for user in (admin, volunteer):
        MailAddress.objects.create(user=user, address=f"{user}@example.org", is_confirmed=True)
    monkeypatch.setattr(findings, "LOW_BYTES", 2**60)
    start_job("operations.warn")
    assert links() == ["/site/"]


def test_an_address_is_in_ones_data_and_is_erased_with_the_account(api, volunteer):
    from crowd.visitors.erasing import erase_account

    MailAddress.objects.create(user=volunteer, address="vera@example.org")
    assert b"vera@example.org" in api(volunteer).get("/api/v1/me/data/").getvalue()
    erase_account(user=volunteer, password=PASSWORD)
    assert not MailAddress.objects.exists()
