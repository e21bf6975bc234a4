import io
import itertools
import re

from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from citystories.operations.colours import contrast, parse, tokens

LIBRARY = {"name": "Lake <Library>", "colour": "#FFE000", "privacy": "# Who\r\n<b>We</b> do."}


def logo():
    Image.new("CMYK", (900, 300)).save(file := io.BytesIO(), "JPEG")
    return SimpleUploadedFile("logo.jpg", file.getvalue())


def test_visitors_see_what_an_admin_set_at_no_query(client, admin, django_assert_num_queries):
    client.force_login(admin)
    client.post("/site/institution/", LIBRARY | {"logo": logo()})
    client.logout()
    with django_assert_num_queries(0):
        page = client.get("/privacy/").text
    assert "· Lake &lt;Library&gt;</title>" in page
    assert "<h2>Who</h2>" in page and "&lt;b&gt;We" in page and "/terms/" not in page
    theme, picture = re.findall(r'"(/institution/[^"]+)"', page)[-2:]
    assert tokens("#ffe000", dark=False)["accent"] in client.get(theme).text
    assert Image.open(io.BytesIO(client.get(picture).getvalue())).size == (480, 160)


def test_bad_input_is_refused_and_a_patch_keeps_the_rest(api, admin):
    own, url = api(admin), "/api/v1/institution/"
    assert own.patch(url, LIBRARY | {"logo": logo()}, format="multipart").json()["logo_url"]
    assert own.patch(url, {"colour": "red;}"}).status_code == 400
    drawing = {"name": "Other", "logo": SimpleUploadedFile("logo.png", b"<svg/>")}
    assert "PNG or JPEG" in own.patch(url, drawing, format="multipart").text
    own.patch(url, {"remove_logo": True})
    now = api().get(url).json()
    assert (now["name"], now["colour"], now["logo_url"]) == (LIBRARY["name"], "#ffe000", "")


def test_any_colour_can_be_read_on_every_ground_of_the_site():
    css = (settings.ASSETS / "static/css/site.css").read_text()
    grounds = re.findall(r"--(?:ground|surface|sunken): (#\w{6})", css)
    for parts in itertools.product(["00", "55", "aa", "ff"], repeat=3):
        for dark, own in [(False, grounds[:3]), (True, grounds[3:6])]:
            made = tokens("#" + "".join(parts), dark=dark)
            for ground in [*own, made["accent-soft"], made["on-accent"]]:
                assert contrast(parse(made["accent"]), parse(ground)) >= 4.5
    assert round(contrast(parse("#767676"), parse("#ffffff")), 2) == 4.54
