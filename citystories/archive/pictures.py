"""Web copies of a picture: upright, in sRGB, without metadata. The original is only read."""

import io
import threading
from contextlib import nullcontext
from dataclasses import dataclass
from functools import lru_cache
from typing import IO

from django.utils.translation import gettext_lazy as _
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

SUFFIXES = frozenset({".jpg", ".jpeg", ".jpe", ".png", ".tif", ".tiff"})
FORMATS = ["JPEG", "PNG", "TIFF"]
WEB_SIDE, THUMB_SIDE = 1600, 480
MAX_PIXELS = 400_000_000
LARGE_PIXELS = 50_000_000

Image.MAX_IMAGE_PIXELS = None  # Pillow's own limit is below real scans; `_open` applies ours
_one_large_at_a_time = threading.Lock()  # each takes gigabytes while it is decoded

_DAMAGED = _("is damaged or cut short (%(why)s). Copy or scan it again.")
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


class PictureError(ValueError):
    """Says why a file cannot be shown, in words that follow its name."""


@dataclass(frozen=True)
class Copies:
    web: bytes  # JPEG
    thumb: bytes  # JPEG
    width: int  # of the web copy
    height: int


def make_copies(file: IO[bytes]) -> Copies:
    """Safe to call from many threads; Pillow lets them run side by side."""
    try:
        with _open(file) as original:
            # A JPEG can be decoded straight to a half, a quarter or an eighth of its size.
            original.draft(None, _within(original.size, WEB_SIDE))
            large = original.width * original.height > LARGE_PIXELS
            with _one_large_at_a_time if large else nullcontext():
                web = _web_copy(original)
                original.close()
    except PictureError:
        raise
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise PictureError(_DAMAGED % {"why": error}) from None
    return Copies(_jpeg(web, 85), _jpeg(_shrunk(web, THUMB_SIDE), 80), web.width, web.height)


def check_picture(file: IO[bytes]) -> None:
    """Raise what `make_copies` would, as far as the file's header tells."""
    _open(file)


def _open(file: IO[bytes]) -> Image.Image:
    try:
        picture = Image.open(file, formats=FORMATS)
    except UnidentifiedImageError:
        file.seek(0)
        if file.read(200).lstrip().startswith(b"<"):
            raise PictureError(_("is a web page, not a picture. Download it again.")) from None
        raise PictureError(_("is not a JPEG, PNG or TIFF picture. Save it as one.")) from None
    except (OSError, ValueError) as error:
        raise PictureError(_DAMAGED % {"why": error}) from None
    pixels = picture.width * picture.height
    if pixels > MAX_PIXELS:
        raise PictureError(
            _("has %(size)d megapixels, and the limit is %(limit)d. Import a smaller copy.")
            % {"size": pixels // 10**6, "limit": MAX_PIXELS // 10**6}
        )
    return picture


def _web_copy(original: Image.Image) -> Image.Image:
    original.load()
    # Read after loading, because Pillow turns a TIFF itself and then drops the tag.
    turn = _UPRIGHT.get(original.getexif().get(ExifTags.Base.Orientation, 1))
    picture = _shrunk(_eight_bit(original), WEB_SIDE)
    if picture.mode == "RGBA":
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)
        picture = picture.convert("RGB")
    transform = _to_srgb(original.info.get("icc_profile"), picture.mode)
    picture = transform.apply(picture) if transform else picture.convert("RGB")
    picture.info.clear()  # or the JPEG writer would copy comments along
    return picture if turn is None else picture.transpose(turn)


def _eight_bit(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith(("I", "F")):
        return _scaled_grey(picture)
    if picture.has_transparency_data:
        return picture.convert("RGBA")
    if picture.mode in ("RGB", "L", "CMYK"):
        return picture
    return picture.convert("L" if picture.mode == "1" else "RGB")


def _scaled_grey(picture: Image.Image) -> Image.Image:
    """Pillow's own conversion clips at 255, which turns a 16-bit scan white."""
    tags = getattr(picture, "tag_v2", {})
    values = picture if picture.mode == "F" else picture.convert("I")
    if picture.mode.startswith("I;16"):
        white = 2 ** tags.get(ExifTags.Base.BitsPerSample, (16,))[0] - 1
    else:  # 32-bit and floating-point files have no agreed white
        white = max(1, values.getextrema()[1])
    grey = values.point(lambda value: value * (255 / white) + 0.5).convert("L")
    zero_is_white = tags.get(ExifTags.Base.PhotometricInterpretation) == 0
    return ImageOps.invert(grey) if zero_is_white else grey


@lru_cache(maxsize=32)
def _to_srgb(profile: bytes | None, mode: str) -> ImageCms.ImageCmsTransform | None:
    if not profile:
        return None
    try:
        return ImageCms.buildTransform(
            ImageCms.ImageCmsProfile(io.BytesIO(profile)),
            ImageCms.createProfile("sRGB"),
            mode,
            "RGB",
            flags=ImageCms.Flags.NOCACHE,  # so that threads can share it
        )
    except (ImageCms.PyCMSError, OSError):
        return None  # browsers too ignore a profile that is broken or made for another mode


def _within(size: tuple[int, int], side: int) -> tuple[int, int]:
    scale = min(1, side / max(size))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def _shrunk(picture: Image.Image, side: int) -> Image.Image:
    return picture.resize(_within(picture.size, side), Image.Resampling.HAMMING, reducing_gap=2)


def _jpeg(picture: Image.Image, quality: int) -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, "JPEG", quality=quality)
    return buffer.getvalue()
