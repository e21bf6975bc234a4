import pytest

from tests.explore.shelf import stock


@pytest.fixture
def shelf(db, tmp_path):
    return stock(tmp_path)


@pytest.fixture
def ask(api):
    """`ask("map", q="boat")` is the API's reply to a visitor, or to `user`."""

    def get(view="", user=None, **query):
        reply = api(user).get(f"/api/v1/search/{view}/".replace("//", "/"), query)
        assert reply.status_code == 200, reply.text
        return reply.json()

    return get


@pytest.fixture
def hits(ask):
    return lambda **query: [hit["identifier"] for hit in ask(**query)["results"]]
