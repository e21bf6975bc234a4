"""Suggested positions, and an archive's own list. None of it needs the network."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from citystories.archive.models import Statement
from citystories.curation.editing import decide_suggestion
from citystories.knowledge.choices import relink
from tests.knowledge.services import links

NAMES = """Nom;Type;Former names;Latitude;Longitude
Rue du Rhône;street;Rue Basse;46,2040;6,1470
Geneva;building;;10;20
"""


def upload(client, text=NAMES):
    file = SimpleUploadedFile("names.csv", text.encode("cp1252"))
    return client.post("/api/v1/collections/town/names/", {"file": file}, format="multipart")


def position(item):
    values = item.statements.filter(status="suggested").values_list("value", flat=True)
    return [(round(value["latitude"]), round(value["longitude"])) for value in values]


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Fêtes de Genève, défilé, 1968", [(46, 6)]),
        ("A farm, vicinity of Paris, Tex.", [(34, -96)]),
        ("A café in Paris", [(49, 2)]),
        ("Sion (VS), la gare", [(46, 7)]),
        ("Plaza, Santa Fe, N[ew] Mex[ico]", [(36, -106)]),
        ("A mill in Berlin, Idaho", []),
        ("The store. Peacham, Vt.", [(44, -72)]),
        ("A portrait of Polly Peacham, Vermont", []),
        ("A wagon of the Boston and Maine railroad", []),
        ("A portrait of Jack London", []),
        ("From Basel to Geneva, in Zurich", []),
    ],
)
def test_place_names_become_suggested_positions(linked, dbpedia, title, expected):
    (item,) = linked(title, look_up=False)
    assert (position(item), dbpedia.asked) == (expected, [])


def test_a_suggestion_names_its_place(linked, client, archivist):
    (item,) = linked("A farm near Paris, Tex.", look_up=False)
    client.force_login(archivist)
    assert "Paris, Texas (33.6" in client.get(f"/items/{item.pk}/curate/").text


def test_an_item_that_has_a_position_gets_no_suggestion(linked):
    assert position(*linked({"title": "In Paris", "latitude": 1, "longitude": 2})) == []


def test_relinking_replaces_only_its_own_and_never_brings_back_a_rejected_one(
    linked, archivist, run_jobs
):
    rejected, accepted, changed = linked("In Paris", "In Paris", "In Paris", look_up=False)
    decide_suggestion(statement=rejected.statements.get(), accept=False, by=archivist)
    decide_suggestion(statement=accepted.statements.get(), accept=True, by=archivist)
    other = {"latitude": 1, "longitude": 2}
    Statement.objects.create(item=changed, field="place", value=other, origin="question:1")
    changed.title = "In Berlin"
    changed.save()
    relink(changed.collection)
    run_jobs()
    assert (rejected.statements.get().status, accepted.statements.get().status) == (
        *("rejected", "accepted"),
    )
    assert sorted(position(changed)) == [(1, 2), (53, 13)]


@pytest.mark.parametrize("look_up", [True, False])
def test_the_archives_own_list_outranks_all_else(linked, api, archivist, run_jobs, look_up):
    street, house = linked("La rue basse à Paris", "A room in Geneva", look_up=look_up)
    for _again in range(2):
        assert upload(api(archivist)).json() == {"imported": 2}
    run_jobs()
    assert (links(street), position(street)) == ([("rue basse", "Rue du Rhône")], [(46, 6)])
    assert position(house) == [(10, 20)]
    listed = api(archivist).get("/api/v1/collections/town/names/").json()["results"]
    api(archivist).delete(f"/api/v1/collections/town/names/{listed[1]['id']}/")
    run_jobs()
    assert (len(listed), position(house)) == (2, [(46, 6)])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("street,lat\nA,1\n", 'no column "name"'),
        ("name,lat,lon\nMill,1,2\nInn,north,2\n", "row 3: the coordinates"),
        ("name,type\nMill,building\nMill,person\n", "twice"),
    ],
)
def test_a_bad_list_is_refused_whole_with_its_cause(linked, api, archivist, text, cause):
    (item,) = linked("A mill", look_up=False)
    assert cause in upload(api(archivist), text).json()["detail"]
    assert not item.collection.own_names.exists()
