import io
import json

import pytest
from django.core.management import call_command
from django.urls import reverse
from PIL import Image

from citystories.archive.importing.runs import import_now
from citystories.archive.models import Item, Statement

CATALOGUE = """id,title,description,shelf
1,Marché,Vue du château d'Œx,
2,CHÂTEAU de Chillon,Am Genfersee,
3,Lutherkirche,Große Straße with a chart,Blue box
"""


@pytest.fixture
def town(db, tmp_path):
    (tmp_path / "town.csv").write_text(CATALOGUE, encoding="utf-8")
    Image.new("RGB", (40, 30)).save(tmp_path / "1.jpg")
    return import_now(tmp_path, slug="town", visibility="public").collection


@pytest.fixture
def found(api):
    return lambda q: [
        i["identifier"] for i in api().get("/api/v1/items/", {"q": q}).json()["results"]
    ]


@pytest.mark.parametrize(
    ("query", "identifiers"),
    [
        ("chateau", ["2", "1"]),
        ("MARCHE oex", ["1"]),
        ("grosse strasse", ["3"]),
        ("kirche", ["3"]),
        ("chil", ["2"]),
        ("blue", ["3"]),
        ("art", []),
        ("chateau kirche", []),
        ("%_\0", []),
    ],
)
def test_search_is_blind_to_case_and_accents_and_puts_titles_first(town, found, query, identifiers):
    assert found(query) == identifiers


def test_page_and_command_find_what_the_api_finds(town, client):
    page = client.get(reverse("explore:search"), {"q": "château"})
    assert [card.identifier for card in page.context["cards"]] == ["2", "1"]
    out = io.StringIO()
    call_command("search", "château", "--limit", "1", "--json", stdout=out)
    (hit,) = json.loads(out.getvalue())
    assert hit["identifier"] == "2" and 0.75 < hit["score"] <= 1


def test_only_accepted_statements_are_shown_or_found(town, found, client, api):
    item = Item.objects.get(identifier="1")
    said = {"item": item, "field": "category", "source": "joint", "confidence": 0.9}
    Statement.objects.create(value="Événement", status="accepted", **said)
    Statement.objects.create(value="hunch", **said)
    Statement.objects.create(value="golden", status="accepted", embargoed=True, **said)
    assert (found("evenement marche"), found("hunch"), found("golden")) == (["1"], [], [])
    page = client.get(item.get_absolute_url()).text
    assert "90% sure, unverified" in page
    for text in (page, api().get(f"/api/v1/items/{item.pk}/").text):
        assert "Événement" in text and "hunch" not in text and "golden" not in text


@pytest.mark.parametrize(
    ("visibility", "role", "sees"),
    [
        ("private", "volunteer", False),
        ("private", "archivist", True),
        ("volunteers", "guest", False),
        ("volunteers", "volunteer", True),
        ("public", None, True),
    ],
)
def test_one_rule_guards_pages_search_api_and_pictures(
    town, client, make_user, visibility, role, sees
):
    town.visibility = visibility
    town.save()
    if role:
        client.force_login(make_user("someone", role))
    item = Item.objects.get(identifier="1")
    for address in [
        town.get_absolute_url(),
        item.get_absolute_url(),
        reverse("archive:media", args=[item.cover_id, "web"]),
        f"/api/v1/media/{item.cover_id}/thumb/",
        f"/api/v1/items/{item.pk}/",
        "/api/v1/items/?collection=town",
        "/api/v1/collections/town/",
    ]:
        reply = client.get(address)
        assert (reply.status_code, bool(reply.getvalue())) == (200 if sees else 404, True), address
    assert ("Chillon" in client.get(reverse("explore:search"), {"q": "chateau"}).text) == sees
    assert ("Town" in client.get(reverse("explore:collections")).text) == sees


def test_a_page_of_items_takes_a_fixed_number_of_queries(
    town, client, django_assert_max_num_queries
):
    client.get(town.get_absolute_url())
    with django_assert_max_num_queries(9):
        client.get(town.get_absolute_url())
