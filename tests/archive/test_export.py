import datetime
import io
import json

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse
from iiif_prezi3 import Manifest
from lxml import etree

from citystories.archive.exports import EXPORTS
from citystories.archive.importing.describing import Description
from citystories.archive.models import Item, Statement
from citystories.tables import read_table
from crowd.results.answer_export import answers_reply
from tests.campaign_fixtures import truth_of

ORIGINAL = ["id", "title", "kinds", "Kinds confidence"]
ADDED = ["", "_confidence", "_source", "_review_status", "_verified", "_soft_labels"]


def state(identifier, value, collection="town", **details):
    item = Item.objects.get(identifier=identifier, collection__slug=collection)
    details = {"source": "joint", "confidence": 0.9, "scheme": "kinds"} | details
    Statement.objects.create(item=item, value=value, **{"field": "category"} | details)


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


ENDINGS = [export.ending for name, export in EXPORTS.items() if name != "annotations"]


@pytest.fixture
def varied(imported, sheet, scans):
    """Gives the folder of its pictures."""
    folder = scans("a.jpg", "b.jpg")
    imported(
        sheet(
            "Cote,Titre,Légende,Datierungszusatz,Date,Lieu,GPS,Auteur,Sujets,Langue,Licence,Fichier",
            '007,=1+1,"Quai & <rue>\n""Été""",vor,1878,Genève,46.2 6.15,'
            "Doe,a; b,fre,CC BY,a.jpg;b.jpg",
            "b/2,,<illegible>,,années 50,,,,,,,",
            "c,Hidden,,,Basel,,,,,,Ask us,",
        ),
        *("--media", folder),
    )
    town = Item.objects.first().collection
    marks = {"is_sensitive": True, "embargo_until": datetime.date(2040, 1, 2)}
    town.items.filter(identifier="c").update(status="hidden", **marks)
    upload = {"title": "Gran", "date": "1952", "year_from": 1952, "year_to": 1952}
    town.items.create(identifier="upload", latitude=1.5, longitude=-2.5, **upload)
    town.items.create(identifier="binned", status="binned")
    town.items.create(identifier="pending", status="pending")
    edit = {"status": "accepted", "source": "archivist", "confidence": None}
    state("007", "Quay", field="title", scheme="edited_title", **edit)
    place = {"name": "Sion", "latitude": 46.23, "longitude": 7.36}
    state("007", place, field="place", scheme="edited_place", **edit)
    state("007", "event", status="accepted")
    state("007", "unreviewed", scheme="other")
    return folder


def items_in(slug):
    fields = "identifier", *Description._fields, "status", "is_sensitive", "embargo_until"
    items = Item.objects.filter(collection__slug=slug, status__in=["shown", "hidden"])
    return list(items.order_by("pk", "media__position").values(*fields, "media__name"))


@pytest.mark.parametrize("ending", ENDINGS)
def test_every_format_comes_back_as_the_same_items(varied, exported, imported, ending):
    before, path = items_in("town"), exported(ending)
    assert imported(path, "--media", varied, collection="copy")["created"] == 4
    assert items_in("copy") == before
    assert imported(path, "--media", varied)["created"] == 0
    assert items_in("town") == before


def test_edits_go_out_beside_the_originals(varied, exported):
    table = read_table(exported("csv"))
    row = dict(zip(table.columns, next(table.rows).cells, strict=True))
    assert (row["Titre"], row["edited_title"]) == ("=1+1", "Quay")
    assert (row["Lieu"], row["edited_place"]) == ("Genève", "Sion, 46.23, 7.36")

    titles = etree.parse(exported("xml")).find("record").findall("{*}title")
    assert [(t.text, t.values()[:1]) for t in titles] == [("=1+1", []), ("Quay", ["archivist"])]

    first, second, *_others = json.loads(exported("geojson").read_text())["features"]
    assert (first["geometry"]["coordinates"], second["geometry"]) == ([7.36, 46.23], None)
    assert first["position_source"] == "archivist"


def test_iiif_passes_the_iiif_library_and_holds_accepted_statements(varied, exported):
    Item.objects.get(identifier="007").media.filter(position=1).update(
        kind="video", seconds=3.5, content_type="video/mp4"
    )
    written = json.loads(exported("json").read_text())
    first, second, *_others = Manifest(**written).items
    assert (first.width, second.duration, len(written["items"])) == (40, 3.5, 5)
    said = written["items"][0]["annotations"][0]["items"]
    assert [note["body"][0]["value"] for note in said] == ["Quay", "Sion, 46.23, 7.36", "event"]
    assert said[2]["body"][1]["value"] == "kinds, source: joint, confidence: 0.9"
    assert [note["motivation"] for note in said] == ["commenting", "commenting", "tagging"]
    assert "not public" in written["requiredStatement"]["value"]["none"][0]
    with pytest.raises(ValueError, match="label"):  # so the library does look inside
        Manifest(**written | {"items": [written["items"][0] | {"label": 7}]})


def test_an_export_has_the_newest_answers(make_campaign, player, exported):
    player(make_campaign(items=2)).play()
    table = read_table(exported("csv"))
    assert all(row.cells[table.index("town_source")] for row in table.rows)


def test_raw_answers_name_nobody_and_can_be_aggregated(make_campaign, player, tmp_path):
    campaign = make_campaign(items=3, fixed_answers=2)
    for name in ("alice", "bob"):
        player(campaign, name).play()
    path, out = tmp_path / "answers.csv", io.StringIO()
    path.write_bytes(answers_reply(campaign).getvalue())
    assert "alice" not in path.read_text()
    assert len({row.cells[1] for row in read_table(path).rows}) == 2
    call_command("aggregate", str(path), "--kind", "multi", "--method", "majority", stdout=out)
    merged = dict(line.lower().split(",")[:2] for line in out.getvalue().splitlines()[1:])
    assert {item: set(labels.split(";")) for item, labels in merged.items()} == {
        item.identifier: set(truth_of(item)) for item in Item.objects.all()
    }
