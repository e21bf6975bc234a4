import zipfile

import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError

from citystories.archive.models import Collection, Item, Media, Statement
from citystories.jobs.models import Job
from citystories.tables import write_xlsx


def counts(report):
    return report["created"], report["updated"], report["unchanged"]


def problems(report):
    return [(problem["row"], problem["message"]) for problem in report["problems"]]


def pictures():
    return {i.identifier: [m.name for m in i.media.all()] for i in Item.objects.order_by("pk")}


def test_a_spreadsheet_and_its_pictures_become_a_private_collection(imported, sheet, scans):
    folder = scans("IMG_1.TIF", "deep/img_2.png")
    original = (folder / "IMG_1.TIF").read_bytes()
    path = sheet(
        "Cote;Titre;Année;Lieu;Latitude;Longitude;Fichier;Boîte",
        '0012;"Pont &amp; quai";1930-36;Genève;46,2;6,15;img_1.jpg;7',
        "12;Marché;vers 1900;;NA;NA;C:\\scans\\IMG_2;",
    )
    report = imported(path, "--media", folder)

    assert (counts(report), report["problems"]) == ((2, 0, 0), [])
    assert pictures() == {"0012": ["IMG_1.TIF"], "12": ["deep/img_2.png"]}
    bridge, market = Item.objects.order_by("pk")
    assert (bridge.title, bridge.place, bridge.record["Boîte"]) == ("Pont & quai", "Genève", "7")
    assert (bridge.year_from, bridge.year_to, bridge.latitude) == (1930, 1936, 46.2)
    assert (market.date, market.year_from, market.latitude) == ("vers 1900", 1900, None)
    assert default_storage.exists(bridge.cover.web) and default_storage.exists(bridge.cover.thumb)
    assert (folder / "IMG_1.TIF").read_bytes() == original
    assert bridge.collection.visibility == "private"
    assert Job.objects.get(name="campaigns.extend").arguments == {
        "collection_id": bridge.collection_id
    }


def test_a_workbook_with_german_names_is_understood(imported, tmp_path):
    columns = ["Signatur", "Bezeichnung", "ergänzende Datierung", "Datierung", "Breite"]
    rows = [[12, "Rathaus", "vor", 1897, 13], ["007", "Markt", "", 1920, 9]]
    write_xlsx(tmp_path / "a.xlsx", columns, rows)
    assert imported(tmp_path / "a.xlsx")["problems"] == []
    assert list(Item.objects.order_by("pk").values_list("identifier", "date", "year_from")) == [
        ("12", "vor 1897", None),
        ("007", "1920", 1920),
    ]


def test_columns_whose_names_say_nothing_are_known_by_their_contents(imported, sheet, scans):
    path = sheet("A,B,C", "The old mill,m.jpg,x", "A busy market,k.jpg,x")
    report = imported(path, "--media", scans("m.jpg", "k.jpg"))
    assert report["mapping"] == {"A": "title", "B": "file"}
    assert pictures() == {"m": ["m.jpg"], "k": ["k.jpg"]}


def test_child_rows_join_their_parent_wherever_they_stand(imported, sheet, scans):
    path = sheet(
        "identifier,objectid,parentid,title,filename,image_thumb",
        "card,c2,c1,,front.jpg,front_th.jpg",
        "card,c1,,A postcard,,front_th.jpg",
        "card,c3,c2,,back.jpg,back_th.jpg",
        "stray,c4,c9,Orphan,a.jpg; b.jpg,",
    )
    report = imported(path, "--media", scans("front.jpg", "back.jpg", "a.jpg", "b.jpg"))
    assert pictures() == {"c1": ["front.jpg", "back.jpg"], "c4": ["a.jpg", "b.jpg"]}
    assert Item.objects.get(identifier="c1").cover.name == "front.jpg"
    assert [row for row, _ in problems(report)] == [5]


def test_pictures_are_found_by_identifier_without_a_file_column(imported, sheet, scans):
    path = sheet("id,title", '"A1234,1",Mill', "B7,Card", "0012,Weir", "12,Lock")
    folder = scans("a1234_001.jpg", "B7_back.jpg", "B7_front.jpg", "0012.jpg", "012.jpg")
    report = imported(path, "--media", folder)
    assert pictures() == {
        "A1234,1": ["a1234_001.jpg"],
        "B7": ["B7_front.jpg", "B7_back.jpg"],
        "0012": ["0012.jpg"],
        "12": [],
    }
    assert [problem["file"] for problem in report["problems"]] == ["photos.csv", "012.jpg"]


def test_a_name_that_fits_two_folders_is_reported_and_not_guessed(imported, sheet, scans):
    path = sheet("id,file", "1,b/1.jpg", "2,1.jpg")
    report = imported(path, "--media", scans("a/1.jpg", "b/1.jpg"))
    assert pictures() == {"1": ["b/1.jpg"], "2": []}
    assert "could be a/1.jpg, b/1.jpg" in problems(report)[0][1]


def test_a_column_with_repeats_is_not_guessed_as_the_identifier(imported, sheet):
    report = imported(sheet("id,title", "1,Mill", "1,Weir"))
    assert counts(report) == (2, 0, 0)
    assert "identifier" not in report["mapping"].values()
    assert "same value as in row 2" in problems(report)[0][1]
    assert counts(imported(sheet("id,title", "1,Weir", "1,Mill"))) == (0, 0, 2)


def test_adding_or_changing_the_identifier_column_keeps_the_items(imported, sheet):
    imported(sheet("title,file", "Mill,m.jpg", "Weir,"))
    keys = sorted(Item.objects.values_list("pk", flat=True))
    path = sheet("id,code,title,file", "1,A,Mill,m.jpg", "2,B,Weir,")
    assert counts(imported(path)) == (0, 2, 0)
    assert counts(imported(path, "--map", "code=identifier")) == (0, 2, 0)
    assert dict(Item.objects.values_list("pk", "identifier")) == dict(zip(keys, "AB", strict=True))


def test_a_row_of_totals_is_no_item(imported, sheet):
    report = imported(sheet("id,title,prints", "1,Total eclipse,2", "Total,,2"))
    assert (report["created"], [row for row, _ in problems(report)]) == (1, [3])


def test_bad_rows_and_pictures_are_reported_by_row_and_the_rest_goes_in(imported, sheet, scans):
    folder = scans("1.jpg")
    (folder / "2.jpg").write_text("<html>Not found</html>")
    path = sheet(
        "ref,title,file,lat,lon",
        "a,Fine\0,1.jpg,,",
        "b,Error page,2.jpg,,",
        "c,Lost,3.jpg,,",
        "a,Same again,1.jpg,,",
        ",No identifier,1.jpg,,",
        "d,One, comma too many,1.jpg,1,2",
        "e,Off the globe,1.jpg,146.2,6.1",
        "x" * 300 + ",Too long,1.jpg,,",
    )
    report = imported(path, "--media", folder, "--map", "ref=identifier")
    assert pictures() == {"a": ["1.jpg"], "b": [], "c": [], "e": ["1.jpg"]}
    causes = ["web page", '"3.jpg"', "row 2", "is empty", "6 cells", "146.2", "longer than"]
    assert [row for row, _ in problems(report)] == list(range(3, 10))
    for (row, message), cause in zip(problems(report), causes, strict=True):
        assert message.startswith(f"photos.csv, row {row}: ") and cause in message


def test_importing_twice_changes_nothing(imported, sheet, scans):
    path = sheet("id,parent,title,file", "1,,Mill,1.jpg", "2,1,,2.jpg", "3,,Weir,")
    folder = scans("1.jpg", "2.jpg")
    imported(path, "--media", folder)
    before = list(Item.objects.values()), list(Media.objects.values())
    assert counts(imported(path, "--media", folder)) == (0, 0, 2)
    assert counts(imported(path)) == (0, 0, 2)
    assert counts(imported(folder)) == (0, 0, 1)
    assert (list(Item.objects.values()), list(Media.objects.values())) == before


def test_a_changed_import_loses_no_item_column_statement_or_picture(imported, sheet, scans):
    first = sheet("Ref,Title,Place,File", "1,Mil,Bern,1.jpg;1b.jpg", "2,Weir,Thun,")
    imported(first, "--media", scans("1.jpg", "1b.jpg"))
    mill = Item.objects.get(identifier="1")
    old_front, back = mill.media.all()
    Statement.objects.create(item=mill, field="category", value="place", source="crowd")

    second = sheet("REF,TITLE,FILE", "1,Mill,1.jpg")
    assert counts(imported(second, "--media", scans("1.jpg", version=2))) == (0, 1, 0)
    mill.refresh_from_db()
    assert (mill.title, mill.place, mill.statements.count()) == ("Mill", "Bern", 1)
    assert list(mill.media.all()) == [mill.cover, back, old_front]
    assert mill.collection.columns == ["Ref", "Title", "Place", "File"]
    assert Item.objects.count() == 2


def test_a_chosen_mapping_is_remembered(imported, sheet):
    imported(sheet("id,key,title", "1,k,Mill"), "--map", "KEY=identifier", "--map", "title=none")
    assert counts(imported(sheet("id,key,title", "2,k,Mill"))) == (0, 1, 0)
    assert Item.objects.values_list("identifier", "title").get() == ("k", "")


def test_pictures_alone_become_items_and_namesakes_stay_apart(imported, scans):
    folder = scans("10.jpg", "2.jpg", "2.tif", "a/7.jpg", "b/7.jpg", "__MACOSX/._2.jpg")
    (folder / "broken.jpg").write_bytes(b"")
    report = imported(folder)
    assert list(pictures()) == ["2", "10", "a/7", "b/7"]
    assert [problem["file"] for problem in report["problems"]] == ["broken.jpg"]
    assert counts(imported(scans("c/7.jpg"))) == (1, 0, 4)


def test_pictures_and_spreadsheet_meet_in_either_order(imported, sheet, scans):
    path, folder = sheet("id,title,file", "m-1,Mill,IMG_1.jpg"), scans("img_1.jpg")
    for collection, sources in {"a": (path, folder), "b": (folder, path)}.items():
        imported(sources[0], collection=collection)
        item = Item.objects.get(collection__slug=collection)
        assert counts(imported(sources[1], collection=collection)) == (0, 1, 0)
        item.refresh_from_db()
        assert (item.identifier, item.title, item.cover.name) == ("m-1", "Mill", "img_1.jpg")


def test_a_dry_run_reports_and_changes_nothing(imported, sheet, scans, settings):
    report = imported(sheet("id,file", "1,1.jpg"), "--media", scans("1.jpg"), "--dry-run")
    assert (counts(report), report["pictures"]) == ((1, 0, 0), 1)
    assert not Collection.objects.exists()
    assert not list(settings.MEDIA_ROOT.iterdir())


def test_a_zip_may_bring_its_own_spreadsheet(imported, scans, tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.write(scans("a.jpg") / "a.jpg", "town/scans/Ge\u0301ne.jpg")
        archive.writestr("town/list.csv", "id,title,file\n1,Mill,géne.jpg\n")
    imported(tmp_path / "all.zip", "--visibility", "public")
    assert pictures() == {"1": ["town/scans/Géne.jpg"]}
    assert Collection.objects.get().visibility == "public"


@pytest.mark.parametrize(
    ("name", "size", "cause"),
    [
        ("../up.jpg", 1, "points outside the ZIP"),
        ("/root.jpg", 1, "points outside the ZIP"),
        ("zeros.tif", 65 << 20, "200 times its size"),
    ],
)
def test_a_zip_that_escapes_or_explodes_is_refused(imported, tmp_path, name, size, cause):
    with zipfile.ZipFile(tmp_path / "bad.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, bytes(size))
    with pytest.raises(CommandError, match=cause):
        imported(tmp_path / "bad.zip")
    assert not Collection.objects.exists()


@pytest.mark.parametrize(
    ("lines", "flags", "cause"),
    [
        (["id,title"], [], "no rows below the column names"),
        (["id,title", "1,a"], ["--map", "name=title"], 'no column "name"'),
        (["id,title", "1,a"], ["--map", "id=colour"], 'no field "colour"'),
        (["a,b", "1,a"], ["--map", "a=title", "--map", "b=title"], "takes one column"),
        (["id,title", "1,a"], ["--map", "id"], "COLUMN=FIELD"),
        (["id,title", "1,a"], ["--media", "nowhere"], "no such file or folder"),
    ],
)
def test_what_cannot_be_imported_says_why_and_leaves_nothing(imported, sheet, lines, flags, cause):
    with pytest.raises(CommandError, match=cause):
        imported(sheet(*lines), *flags)
    assert not Collection.objects.exists()
