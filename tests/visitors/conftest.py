import pytest
from django.contrib.auth import get_user
from django.test import Client


class Browser(Client):
    @property
    def user(self):
        return get_user(self)


@pytest.fixture
def browser_of(db):
    """`browser_of(user)` is signed in as them; `browser_of()` is a stranger's."""

    def make(user=None):
        client = Browser()
        if user:
            client.force_login(user)
        return client

    return make


@pytest.fixture
def share(api, archivist):
    """`share(campaign, "kiosks")` makes one as staff, and gives the API's reply."""

    def make(campaign, kind="links", **body):
        url = f"/api/v1/campaigns/{campaign.slug}/{kind}/"
        response = api(archivist).post(url, {"label": "Hall", **body})
        assert response.status_code == 201, response.content
        return response.json()

    return make
