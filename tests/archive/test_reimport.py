"""A second import: what it shows, what it keeps, what it leaves out, and how it resumes."""

import shutil
import zipfile

import pytest
from django.core.management import CommandError
from django.urls import reverse

from citystories.accounts.models import Event
from citystories.archive.importing.runs import import_now
from citystories.archive.models import Import, Item, Statement
from tests.archive.made_files import geotagged, write_recording


def cells(report):
    return {
        (change["identifier"], cell["column"], cell["before"], cell["after"])
        for change in report["changes"]
        for cell in change["cells"]
    }


def test_every_change_is_shown_field_by_field_before_it_is_made(imported, sheet, scans):
    imported(sheet("id,title,date", *(f"{n},Mill,1910" for n in range(20))))
    later = sheet("id,title,date", *(f"{n},Mill,1911" for n in range(19)), "19,Weir,1910")
    report = imported(later, "--media", scans("19.jpg"), "--dry-run")
    assert report["changed_columns"] == {"date": 19, "title": 1, "files": 1}
    assert cells(report) >= {("18", "date", "1910", "1911"), ("19", "files", "", "19.jpg")}
    assert not Item.objects.filter(date="1911").exists()
    assert cells(imported(later, "--media", scans())) == cells(report)
    weir = Item.objects.get(title="Weir")
    assert Event.objects.get(target=f"item:{weir.pk}").detail["was"]["title"] == "Mill"


def test_a_change_at_the_end_of_a_long_text_is_the_part_shown(imported, sheet):
    imported(sheet("id,description", f"1,{'word ' * 200}left"))
    [(_id, _column, before, after)] = cells(
        imported(sheet("id,description", f"1,{'word ' * 200}right"))
    )
    assert before.endswith("word left") and after.endswith("word right") and len(after) < 100


def test_it_keeps_added_values_and_only_ever_tightens(imported, sheet):
    imported(sheet("id,title,internal", "1,Mill,no", "2,Weir,no", "3,Farm,no", "4,Inn,yes"))
    assert Item.objects.get(identifier="4").status == "hidden"
    Item.objects.filter(identifier="1").update(status="hidden", is_sensitive=True)
    Item.objects.filter(identifier="2").update(status="binned")
    mill = Item.objects.get(identifier="1")
    mill.statements.create(field="tag", scheme="tags", value="wheel", status="accepted")
    report = imported(sheet("id,title,internal", "1,Old mill,no", "2,Old weir,yes", "3,Farm,yes"))
    assert ("3", "status", "Shown", "Hidden") in cells(report)
    statuses = Item.objects.order_by("identifier").values_list("status", flat=True)
    assert list(statuses) == ["hidden", "binned", "hidden", "hidden"]
    assert Item.objects.get(statements__value="wheel", is_sensitive=True).title == "Old mill"


def test_a_transcript_that_comes_later_does_not_take_the_pictures_place(imported, scans, tmp_path):
    imported(scans("a.jpg"))
    (folder := tmp_path / "texts").mkdir()
    (folder / "a.txt").write_text("Greetings from the lake")
    imported(folder)
    assert [media.name for media in Item.objects.get().media.all()] == ["a.jpg", "a.txt"]


def test_the_command_goes_on_where_it_was_interrupted(db, sheet):
    table, seen = sheet("id,title", *(f"{n},View" for n in range(600))), []

    def interrupt(step):
        if step.done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        import_now(table, slug="town", watch=interrupt)
    there = Item.objects.count()
    run = import_now(table, slug="town", watch=lambda step: seen.append(step.done))
    assert 0 < there < min(filter(None, seen))
    assert (run.created, run.unchanged, Import.objects.count()) == (600, 0, 1)


def test_the_licence_filter_keeps_new_records_out_and_still_corrects_old_ones(imported, sheet):
    rows = ["id,rights", "1,CC BY 4.0", "2,Public domain", "3,CC BY-NC 4.0", "4,Ask us", "5,"]
    assert imported(sheet(*rows), "--licence", "open")["excluded"] == 3
    assert set(Item.objects.values_list("identifier", flat=True)) == {"1", "2"}
    rows[1] = "1,In copyright"
    report = imported(sheet(*rows), "--licence", "cc0,CC BY-NC")
    assert (report["created"], report["updated"], report["excluded"]) == (1, 1, 2)
    with pytest.raises(CommandError, match='"free" is no licence'):
        imported(sheet(*rows), "--licence", "free")


def test_exif_is_suggested_once_and_only_where_the_catalogue_is_silent(imported, sheet, tmp_path):
    (folder := tmp_path / "scans").mkdir()
    for name in ("1.jpg", "2.heic"):
        geotagged(folder / name)
    table = sheet("id,date", "1,", "2,1910")
    imported(table, "--media", folder)
    said = Statement.objects.filter(status="suggested", source="catalogue")
    assert list(
        said.order_by("item", "scheme").values_list("item__identifier", "scheme", "value")
    ) == [
        ("1", "exif_place", {"latitude": 46.2, "longitude": -6.15}),
        ("1", "exif_year", {"from": 2019, "to": 2019}),
        ("2", "exif_place", {"latitude": 46.2, "longitude": -6.15}),
    ]
    assert {s.origin for s in said} == {f"import:{Import.objects.get().pk}"}
    assert not Item.objects.filter(latitude__isnull=False).exists()
    Statement.objects.update(status="rejected")
    geotagged(folder / "1_back.png")
    assert imported(table, "--media", folder)["pictures"] == 1
    assert not said.all()


@pytest.mark.parametrize("packed", [False, True])
def test_files_of_every_kind_find_their_rows(imported, sheet, scans, tmp_path, client, packed):
    folder = scans("A1234_001.JP2", "b.webp", "c.jpg", "f.pdf")
    write_recording(folder / "Fair.mp4", "libx264", "aac")
    write_recording(folder / "song.wav", None, "pcm_s16le")
    for name in ("b.txt", "c.txt", "README.txt"):
        (folder / name).write_text(f"About {name}")
    source = folder
    if packed:
        with zipfile.ZipFile(source := tmp_path / "all.zip", "w") as archive:
            for path in folder.iterdir():
                archive.write(path, path.name)
    rows = ['"A1234,1",', "b,", "c,c.jpg", "d,fair.mp4; song.mp3", "e,song", "f,", "words only,"]
    report = imported(sheet("id,file", *rows), "--media", source, "--visibility", "public")
    shutil.rmtree(folder)
    found = {i.identifier: (i.kind, *(m.name for m in i.media.all())) for i in Item.objects.all()}
    assert found.pop("words only")[1:] == ()
    assert found == {
        "A1234,1": ("image", "A1234_001.JP2"),
        "b": ("image", "b.webp", "b.txt"),
        "c": ("image", "c.jpg"),
        "d": ("video", "Fair.mp4", "song.wav"),
        "e": ("audio", "song.wav"),
        "f": ("document", "f.pdf"),
    }
    assert [p["file"] for p in report["problems"] if p["row"] is None] == ["c.txt"]
    song = Item.objects.get(identifier="e").cover
    assert client.get(reverse("archive:media-file", args=[song.pk])).status_code == 200
    assert not Item.objects.get(identifier="c").cover.original  # It stays where it is.
