import io
import json

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from citystories.archive.models import Item, Statement
from citystories.tables import read_table

ORIGINAL = ["id", "title", "kinds", "Kinds confidence"]
ADDED = ["", "_confidence", "_source", "_review_status", "_verified", "_soft_labels"]


def state(identifier, value, collection="town", **details):
    item = Item.objects.get(identifier=identifier, collection__slug=collection)
    details = {"source": "joint", "confidence": 0.9, "scheme": "kinds"} | details
    Statement.objects.create(item=item, field="category", value=value, **details)


@pytest.fixture
def town(imported, sheet):
    rows = ["0012,=1+1, mine ,", "b,Weir,,", "c,Lock,,", "d,Mill,,", "e,Été,,"]
    imported(sheet(",".join(ORIGINAL), *rows))
    shares = {"place": 0.9, "event": 0.8}
    state("0012", "place", status="accepted", verified=True, shares=shares)
    state("0012", "event", status="accepted", verified=True, shares=shares, confidence=0.8)
    state("0012", "person", status="rejected")
    state("b", "object", status="accepted", bulk=True)
    state("c", "", source="model")
    state("c", "place", status="superseded")
    state("d", "event", disputed=True)


@pytest.fixture
def exported(tmp_path):
    def run(ending, collection="town"):
        path = tmp_path / f"out.{ending}"
        call_command("export", "--collection", collection, "-o", str(path))
        return path

    return run


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_original_columns_come_unchanged_and_then_the_results(town, exported, ending):
    table = read_table(exported(ending), verbatim=True)
    assert table.columns == ORIGINAL + [f"kinds_2{suffix}" for suffix in ADDED]
    first, *others = (row.cells for row in table.rows)
    assert first[:9] == [
        "0012",
        "=1+1",
        " mine ",
        "",
        "place; event",
        "0.8",
        "joint",
        "accepted",
        "yes",
    ]
    assert json.loads(first[9]) == {"place": 0.9, "event": 0.8}
    assert [cells[4:9] for cells in others] == [
        ["object", "0.9", "joint", "accepted in bulk", "no"],
        ["", "0.9", "model", "suggested", "no"],
        ["event", "0.9", "joint", "disputed", "no"],
        ["", "", "", "", ""],
    ]


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_importing_its_own_export_changes_nothing(town, exported, imported, ending):
    report = imported(exported(ending))
    assert (report["created"], report["updated"], report["unchanged"]) == (0, 0, 5)
    assert "kinds_2" in report["notes"][0]
    assert Item.objects.get(identifier="b").collection.columns == ORIGINAL


def test_an_export_imported_elsewhere_keeps_its_results_as_columns(town, exported, imported):
    imported(exported("csv"), collection="copy")
    state("b", "tradition", collection="copy")
    table = read_table(exported("csv", "copy"))
    row = dict(zip(table.columns, list(table.rows)[1].cells, strict=True))
    assert (row["kinds"], row["kinds_2"], row["kinds_3"]) == ("", "object", "tradition")


@pytest.mark.parametrize(
    "lines",
    [
        ["id,parent,title,file", "1,,Card,", "2,1,,a.jpg", "3,1,,b.jpg"],
        ["title,file", "A,a.jpg", "B,"],
        [],
    ],
    ids=["child rows", "no identifier", "pictures alone"],
)
def test_export_then_import_gives_the_same_items(imported, exported, sheet, scans, lines):
    folder = scans("a.jpg", "b.jpg")
    imported(*([sheet(*lines), "--media"] if lines else []), folder)
    imported(exported("csv"), "--media", folder, collection="copy")
    assert imported(exported("csv"), "--media", folder)["created"] == 0
    town, copy = (
        sorted(
            Item.objects.filter(collection__slug=slug).values_list(
                "identifier", "title", "media__name"
            )
        )
        for slug in ("town", "copy")
    )
    assert town == copy


def test_json_lines_has_an_item_a_line(town):
    out = io.StringIO()
    call_command("export", "--collection", "town", "--format", "jsonl", stdout=out)
    items = [json.loads(line) for line in out.getvalue().splitlines()]
    assert [item["identifier"] for item in items] == ["0012", "b", "c", "d", "e"]
    assert items[0].keys() >= {"description", "year_from", "year_to", "latitude", "longitude"}
    said = {"field": "category", "value": "object", "source": "joint", "confidence": 0.9}
    assert items[1]["statements"][0].items() >= (said | {"status": "accepted"}).items()


def test_page_and_api_give_the_same_file_to_staff_only(town, client, api, archivist, volunteer):
    page, call = (
        reverse("archive:export", args=["town", "csv"]),
        "/api/v1/collections/town/export/csv/",
    )
    client.force_login(volunteer)
    assert client.get(page).status_code == api(volunteer).get(call).status_code == 403
    client.force_login(archivist)
    from_api = api(archivist).get(call, HTTP_ACCEPT="text/csv").getvalue().decode()
    assert client.get(page).getvalue().decode() == "\ufeff" + from_api
    assert "e,Été" in from_api


def test_an_unknown_collection_names_the_known_ones(town):
    with pytest.raises(CommandError, match="Choose from: town"):
        call_command("export", "--collection", "twon")
