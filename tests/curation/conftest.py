import pytest
from PIL import Image

from citystories.archive.importing.runs import import_now

CATALOGUE = """id,title,description,date,place
1,Market day,Stalls by the church,1910,Sion
2,Harbour,,,
3,,A lane,some time,Bulle
"""


@pytest.fixture
def town(db, tmp_path):
    """A public collection. Items 1 and 2 have a picture."""
    (tmp_path / "town.csv").write_text(CATALOGUE, encoding="utf-8")
    for number, colour in ((1, "tan"), (2, "teal")):
        Image.new("RGB", (40, 30), colour).save(tmp_path / f"{number}.jpg")
    return import_now(tmp_path, slug="town", visibility="public").collection


@pytest.fixture
def items(town):
    return {int(item.identifier): item for item in town.items.all()}


@pytest.fixture
def staff(api, archivist):
    return api(archivist)


@pytest.fixture
def change(staff):
    """`change("hide", item)` over the API. Gives the reply."""

    def post(action, *items, **more):
        chosen = {"items": [item.pk for item in items]} if items else {}
        return staff.post("/api/v1/curation/town/changes/", {"action": action, **chosen, **more})

    return post


@pytest.fixture
def listed(staff):
    """`listed(state="bin")` are the identifiers that this filter finds."""

    def get(**filters):
        found = staff.get("/api/v1/curation/town/items/", filters).json()["results"]
        return [item["identifier"] for item in found]

    return get


@pytest.fixture
def stranger(town, make_user, archivist):
    """An archivist of other collections."""
    town.all_archivists = False
    town.save(update_fields=["all_archivists"])
    town.archivists.add(archivist)
    return make_user("stranger", "archivist")
