import pytest

from tests.picture_fixtures import album, listener  # noqa: F401


@pytest.fixture
def found(api, album):  # noqa: F811
    """The names of the album's pictures that a search gives."""
    names = {item.pk: name for name, item in album.items()}

    def search(user=None, **query):
        reply = api(user).get("/api/v1/items/", query)
        assert reply.status_code == 200, reply.text
        return [names[hit["id"]] for hit in reply.json()["results"]]

    return search


@pytest.fixture
def like(api):
    def make(user=None, **choice):
        kind = "multipart" if "file" in choice else "json"
        reply = api(user).post("/api/v1/search/examples/", choice, format=kind)
        assert reply.status_code == 201, reply.text
        return reply.json()["like"]

    return make
