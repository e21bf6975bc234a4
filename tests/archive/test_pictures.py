import io
import struct
import zlib
from typing import Any

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms
from pillow_heif import register_heif_opener

from citystories.archive.media.pictures import PictureError, make_copies

register_heif_opener()


def saved(picture: Image.Image, kind: str, **options: Any) -> io.BytesIO:
    file = io.BytesIO()
    picture.save(file, kind, **options)
    file.seek(0)
    return file


def web_copy(file: io.BytesIO) -> Image.Image:
    return Image.open(io.BytesIO(make_copies(file).web))


def test_a_large_picture_is_shrunk_and_a_small_one_is_not_enlarged() -> None:
    copies = make_copies(saved(Image.new("RGB", (4000, 2000)), "JPEG"))
    assert (copies.width, copies.height) == (1600, 800)
    assert Image.open(io.BytesIO(copies.thumb)).size == (480, 240)
    assert web_copy(saved(Image.new("RGB", (150, 100)), "JPEG")).size == (150, 100)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "HEIF"])
def test_a_picture_on_its_side_is_set_upright_and_loses_its_metadata(kind: str) -> None:
    picture = Image.new("RGB", (80, 40), "white")
    picture.paste("black", (0, 0, 40, 40))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.Base.ImageDescription] = "the secret answer"
    copies = make_copies(saved(picture, kind, exif=exif.tobytes(), comment="the secret answer"))
    web = Image.open(io.BytesIO(copies.web))
    assert web.size == (40, 80)
    assert web.getpixel((20, 10)) == pytest.approx((0, 0, 0), abs=3)
    assert b"secret" not in copies.web + copies.thumb


@pytest.mark.parametrize(
    ("mode", "colour", "kind", "shown"),
    [
        ("I;16", 0x8000, "TIFF", (128, 128, 128)),
        ("I;16", 0x4000, "PNG", (64, 64, 64)),
        ("F", 0.25, "TIFF", (64, 64, 64)),
        ("CMYK", (0, 255, 255, 0), "JPEG", (255, 0, 0)),
        ("CMYK", (255, 0, 255, 0), "TIFF", (0, 255, 0)),
        ("RGBA", (0, 0, 0, 0), "PNG", (255, 255, 255)),
        ("I;16", 0xC000, "JPEG2000", (192, 192, 192)),
        ("RGB", (20, 90, 160), "JPEG2000", (20, 90, 160)),
        ("RGB", (20, 90, 160), "HEIF", (20, 90, 160)),
        ("RGB", (20, 90, 160), "WEBP", (20, 90, 160)),
        ("1", 1, "TIFF", (255, 255, 255)),
    ],
)
def test_every_kind_of_scan_keeps_its_colour(
    mode: str, colour: Any, kind: str, shown: tuple[int, int, int]
) -> None:
    web = web_copy(saved(Image.new(mode, (16, 16), colour), kind))
    assert web.getpixel((8, 8)) == pytest.approx(shown, abs=3)


def test_a_long_16_bit_scan_is_shrunk_strip_by_strip_without_a_seam() -> None:
    shades = np.linspace(0, 0xFFFF, 6700).astype(np.uint16)[:, None].repeat(90, axis=1)
    web = web_copy(saved(Image.fromarray(shades), "TIFF")).convert("L")
    assert np.asarray(web)[:, 10] == pytest.approx(np.linspace(0, 255, 1600), abs=2)


def test_the_colour_profile_is_applied() -> None:
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
    web = web_copy(saved(Image.new("RGB", (16, 16), (255, 0, 0)), "PNG", icc_profile=swapped))
    assert web.getpixel((8, 8)) == pytest.approx((0, 0, 255), abs=5)
    assert "icc_profile" not in web.info


def png_that_claims(width: int, height: int) -> bytes:
    data = saved(Image.new("L", (1, 1)), "PNG").getvalue()
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"<!DOCTYPE html><title>404</title>", "is a web page"),
        (b"", "is not a JPEG, PNG, TIFF"),
        (saved(Image.effect_noise((200, 200), 50), "JPEG").getvalue()[:3000], "cut short"),
        (png_that_claims(30_000, 30_000), "900 megapixels, and the limit is 400"),
    ],
    ids=["error page", "empty", "truncated", "too large"],
)
def test_a_file_that_cannot_be_shown_says_why(content: bytes, cause: str) -> None:
    with pytest.raises(PictureError, match=cause):
        make_copies(io.BytesIO(content))
