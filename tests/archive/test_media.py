"""Files of every kind: attached, given a poster, and served to those who may see them."""

import io
from datetime import date

import av
import numpy as np
import pypdfium2
import pytest
from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.template.loader import render_to_string
from django.urls import reverse
from PIL import Image

from citystories.archive.media.attaching import attach_file, remove_media
from citystories.archive.models import Collection, Item, Media
from citystories.jobs.queue import latest_job
from citystories.jobs.registry import definition
from tests.archive.made_files import geotagged, write_recording


@pytest.fixture
def item(db):
    collection = Collection.objects.create(slug="town", title="Town", visibility="public")
    return Item.objects.create(collection=collection, identifier="1", title="The fair")


def served(client, media, **headers):
    reply = client.get(media.file_url, headers=headers)
    return reply, reply.getvalue()


def poster(media):
    return Image.open(default_storage.open(media.web), formats=["JPEG"])


@pytest.mark.parametrize("name", ["a.jpg", "a.heic", "a.webp", "a.png", "blob"])
def test_a_photo_gives_its_date_and_position_and_its_copies_do_not(item, tmp_path, name):
    path = geotagged(tmp_path / (name if "." in name else "a.jpg"))
    media = attach_file(item, path, name)
    assert (media.taken_on, media.latitude, media.longitude) == (date(2019, 7, 4), 46.2, -6.15)
    assert (item.cover, item.kind) == (media, "image")
    assert not poster(media).getexif()
    assert default_storage.open(media.original).read() == path.read_bytes()
    assert attach_file(item, path, name) == media


@pytest.mark.parametrize(
    ("name", "film", "sound", "content_type", "at_once"),
    [
        ("a.mov", "libx264", "aac", "video/mp4", True),
        ("a.webm", "libvpx-vp9", "libopus", "video/webm", True),
        ("a.webm", None, "libopus", "audio/webm", True),
        ("a.mp3", None, "libmp3lame", "audio/mpeg", True),
        ("a.ogg", None, "libopus", "audio/webm", True),
        ("a.wav", None, "pcm_s16le", "audio/mp4", False),
        ("a.avi", "mpeg4", "pcm_s16le", "video/mp4", False),
        ("a.mpg", "mpeg2video", "mp2", "video/mp4", False),
    ],
)
def test_a_recording_becomes_one_that_browsers_play_without_its_tags(
    item, tmp_path, client, run_jobs, name, film, sound, content_type, at_once
):
    media = attach_file(item, write_recording(tmp_path / name, film, sound), name)
    assert bool(media.file) == at_once
    run_jobs()
    media.refresh_from_db()
    reply, content = served(client, media)
    assert reply["Content-Type"] == content_type and content_type.startswith(item.kind)
    assert b"46.2" not in content and b"secret" not in content
    with av.open(io.BytesIO(content)) as copy:
        assert copy.duration / av.time_base == pytest.approx(2, abs=0.2)
        assert len(copy.streams) == 1 + bool(film) and "location" not in copy.metadata
    assert np.asarray(poster(media)).std() > 10


@pytest.mark.parametrize("codec", ["libx264", "mpeg4"])
def test_a_film_from_an_upright_phone_stays_upright(item, tmp_path, client, run_jobs, codec):
    media = attach_file(item, write_recording(tmp_path / "a.mp4", codec, None, turn=-90), "a.mp4")
    assert (media.width, media.height, media.latitude) == (48, 64, 46.2)
    run_jobs()
    with av.open(io.BytesIO(served(client, Media.objects.get())[1])) as copy:
        assert next(copy.decode(video=0)).rotation == -90


@pytest.mark.parametrize(("name", "codec"), [("a.avi", "mpeg4"), ("a.mkv", "ffv1")])
def test_an_interrupted_conversion_goes_on_and_loses_no_frame(
    item, tmp_path, client, run_jobs, name, codec
):
    attach_file(item, write_recording(tmp_path / name, codec, None, seconds=23), name)
    steps = definition("archive.convert").steps()
    next(steps)
    steps.close()
    assert "being prepared" in render_to_string("archive/viewer.html", {"media": item.cover})
    run_jobs()
    assert latest_job("archive.convert").state == "done"
    with av.open(io.BytesIO(served(client, Media.objects.get())[1])) as copy:
        times = [frame.time for frame in copy.decode(video=0)]
    assert np.diff(times) == pytest.approx([0.04] * (23 * 25 - 1), abs=0.002)


def test_a_player_seeks_by_ranges(item, tmp_path, client):
    media = attach_file(item, write_recording(tmp_path / "a.mp3", None, "libmp3lame"), "a.mp3")
    whole = served(client, media)[1]
    reply, part = served(client, media, Range="bytes=10-19")
    assert (reply.status_code, part) == (206, whole[10:20])
    assert reply["Content-Range"] == f"bytes 10-19/{len(whole)}"
    assert served(client, media, Range="bytes=-5")[1] == whole[-5:]
    assert served(client, media, Range="bytes=100-")[1] == whole[100:]
    assert served(client, media, Range=f"bytes={len(whole)}-")[0].status_code == 416
    assert served(client, media, Range="bytes=-")[1] == whole


def test_a_pdf_is_served_without_the_exif_of_its_photographs(item, tmp_path, client):
    pdf = pypdfium2.PdfDocument.new()
    page, photo = pdf.new_page(80, 60), pypdfium2.PdfImage.new(pdf)
    photo.load_jpeg(geotagged(tmp_path / "a.jpg"), inline=True)
    photo.set_matrix(pypdfium2.PdfMatrix().scale(80, 60))
    page.insert_obj(photo)
    page.gen_content()
    pdf.save(tmp_path / "a.pdf")
    assert b"2019:07:04" in (tmp_path / "a.pdf").read_bytes()
    media = attach_file(item, tmp_path / "a.pdf", "a.pdf")
    reply, content = served(client, media)
    assert (item.kind, reply["Content-Type"]) == ("document", "application/pdf")
    assert b"2019:07:04" not in content
    shown = pypdfium2.PdfDocument(content)[0].render().to_pil()
    for picture in (shown, poster(media)):
        assert picture.getpixel((30, 30)) == pytest.approx((200, 30, 30), abs=5)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_text_stays_text(item, tmp_path, client, encoding):
    text = "<script>Chère Zoé</script>, grüße"
    (tmp_path / "a").write_text(text, encoding=encoding)
    media = attach_file(item, tmp_path / "a", "letter.txt")
    reply, content = served(client, media)
    assert (reply["Content-Type"], content.decode()) == ("text/plain; charset=utf-8", text)
    assert "&lt;script&gt;Chère Zoé" in render_to_string("archive/viewer.html", {"media": media})
    assert np.asarray(poster(media)).min() < 80


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.svg", b"<svg onload='alert(1)'/>", "is a web page"),
        ("a.pdf", b"%PDF-1.4 and no more", "damaged"),
        ("a.mp4", b"", "damaged"),
        ("a.mp4", b"ffconcat version 1.0\nfile other.mp4\n", "damaged"),
        ("a.txt", b"\0\1\2", "no plain text"),
    ],
)
def test_a_file_that_cannot_be_shown_is_refused(item, tmp_path, settings, name, content, cause):
    write_recording(tmp_path / "other.mp4", "libx264", None)
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValidationError, match=cause):
        attach_file(item, tmp_path / name, name)
    assert not Media.objects.exists() and not any(settings.MEDIA_ROOT.iterdir())


def test_files_follow_their_item_and_originals_are_for_its_archivists(
    item, tmp_path, client, api, volunteer, archivist
):
    (tmp_path / "a.txt").write_text("A letter")
    media = attach_file(item, tmp_path / "a.txt", "a.txt")
    original = reverse("archive:media-original", args=[media.pk])
    by_api = f"/api/v1/media/{media.pk}/"
    assert api().get(f"{by_api}file/").getvalue() == b"A letter"
    assert api(volunteer).get(f"{by_api}original/").status_code == 403
    Item.objects.update(status="pending")
    assert client.get(media.file_url).status_code == 404
    client.force_login(archivist)
    assert client.get(original)["Content-Disposition"] == 'attachment; filename="a.txt"'
    assert original in client.get(item.get_absolute_url()).text
    Collection.objects.update(all_archivists=False)
    assert {client.get(address).status_code for address in (original, media.file_url)} == {404}


def test_a_removed_file_leaves_nothing(
    item, tmp_path, settings, django_capture_on_commit_callbacks
):
    media = attach_file(item, write_recording(tmp_path / "a.mp4", "libx264", None), "a.mp4")
    with django_capture_on_commit_callbacks(execute=True):
        remove_media(media)
    assert Item.objects.get().cover is None
    assert not [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]
