"""Web copies of a picture: upright, in sRGB, without metadata. The original is only read."""

import io
import threading
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import IO

from django.utils.translation import gettext_lazy as _
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

from citystories.archive.media.exif import Embedded, read_exif
from citystories.archive.media.fingerprints import fingerprint
from citystories.archive.media.kinds import KINDS

SUFFIXES = frozenset(suffix for suffix, kind in KINDS.items() if kind == "image")
FORMATS = ["JPEG", "PNG", "TIFF", "JPEG2000", "WEBP", "AVIF", "HEIF", "GIF", "BMP"]
WEB_SIDE, THUMB_SIDE = 1600, 480
MAX_PIXELS = 400_000_000
LARGE_PIXELS = 50_000_000
STRIP_ROWS = 256

Image.MAX_IMAGE_PIXELS = None  # Pillow's own limit is below real scans; `_open` applies ours
_one_large_at_a_time = threading.Lock()  # each takes gigabytes while it is decoded

DAMAGED = _("is damaged or cut short (%(why)s). Copy or scan it again.")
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
    fingerprint: str = ""
    embedded: Embedded = Embedded()  # noqa: RUF009 - a tuple


def make_copies(file: IO[bytes]) -> Copies:
    """Safe to call from many threads; Pillow lets them run side by side."""
    web, embedded = read_picture(file, WEB_SIDE)
    thumb = _shrunk(web, THUMB_SIDE)
    return Copies(_jpeg(web, 85), _jpeg(thumb, 80), *web.size, fingerprint(thumb), embedded)


def read_picture(
    file: IO[bytes], side: int, *, max_pixels: int | None = None
) -> tuple[Image.Image, Embedded]:
    """Upright, in sRGB and no larger than `side`; and what the file says of itself."""
    try:
        with _open(file, max_pixels) as original:
            # A JPEG can be decoded straight to a half, a quarter or an eighth of its size.
            original.draft(None, _within(original.size, side))
            large = original.width * original.height > LARGE_PIXELS
            with _one_large_at_a_time if large else nullcontext():
                embedded = read_exif(original)
                web = _web_copy(original, side)
                Image.Image.close(original)  # frees the pixels, and leaves the file open
    except PictureError:
        raise
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise PictureError(DAMAGED % {"why": error}) from None
    return web, embedded


def poster_copies(poster: Image.Image) -> Copies:
    """The same for the still that stands for a film, a sound or a document."""
    web = _shrunk(poster.convert("RGB"), WEB_SIDE)
    return Copies(_jpeg(web, 85), _jpeg(_shrunk(web, THUMB_SIDE), 80), *web.size)


def check_picture(file: IO[bytes]) -> None:
    """Raise what `make_copies` would, as far as the file's header tells."""
    _open(file)


@cache
def _learn_heif() -> None:
    from pillow_heif import register_heif_opener

    register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)


def _open(file: IO[bytes], max_pixels: int | None = None) -> Image.Image:
    _learn_heif()
    try:
        picture = Image.open(file, formats=FORMATS)
    except UnidentifiedImageError:
        file.seek(0)
        if file.read(200).lstrip().startswith(b"<"):
            raise PictureError(_("is a web page, not a picture. Download it again.")) from None
        raise PictureError(
            _("is not a JPEG, PNG, TIFF, JPEG 2000, HEIC or WebP picture. Save it as one.")
        ) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise PictureError(DAMAGED % {"why": error}) from None
    pixels = picture.width * picture.height
    if pixels > (limit := max_pixels or MAX_PIXELS):
        raise PictureError(
            _("has %(size)d megapixels, and the limit is %(limit)d. Import a smaller copy.")
            % {"size": pixels // 10**6, "limit": limit // 10**6}
        )
    return picture


def _web_copy(original: Image.Image, side: int) -> Image.Image:
    original.load()
    # Read after loading, because Pillow turns a TIFF itself and then drops the tag.
    turn = _UPRIGHT.get(original.getexif().get(ExifTags.Base.Orientation, 1))
    picture = _shrunk(_reduced(original, side), side)
    if picture.mode == "RGBA":
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)
        picture = picture.convert("RGB")
    transform = _to_srgb(original.info.get("icc_profile"), picture.mode)
    picture = transform.apply(picture) if transform else picture.convert("RGB")
    picture.info.clear()  # or the JPEG writer would copy comments along
    return picture if turn is None else picture.transpose(turn)


def _reduced(original: Image.Image, side: int) -> Image.Image:
    """In eight bits. A large scan goes strip by strip, so that it is in memory only once."""
    levels = _levels(original) if original.mode.startswith(("I", "F")) else None
    factor = max(original.size) // (2 * side)
    if factor < 2:
        return _eight_bit(original, levels)
    (width, height), rows = original.size, STRIP_ROWS * factor
    strips = [
        _eight_bit(original.crop((0, top, width, min(top + rows, height))), levels).reduce(factor)
        for top in range(0, height, rows)
    ]
    whole = Image.new(strips[0].mode, (strips[0].width, sum(strip.height for strip in strips)))
    for number, strip in enumerate(strips):
        whole.paste(strip, (0, number * STRIP_ROWS))
    return whole


def _levels(picture: Image.Image) -> tuple[float, bool]:
    """The highest value of a deep grey picture, and whether that is black."""
    tags = getattr(picture, "tag_v2", {})
    if picture.mode.startswith("I;16"):
        highest = 2 ** tags.get(ExifTags.Base.BitsPerSample, (16,))[0] - 1
    else:  # 32-bit and floating-point files have no agreed white
        highest = max(1, picture.getextrema()[1])
    return highest, tags.get(ExifTags.Base.PhotometricInterpretation) == 0


def _eight_bit(picture: Image.Image, levels: tuple[float, bool] | None) -> Image.Image:
    if levels:  # Pillow's own conversion clips at 255, which turns a 16-bit scan white.
        highest, inverted = levels
        values = picture if picture.mode == "F" else picture.convert("I")
        grey = values.point(lambda value: value * (255 / highest) + 0.5).convert("L")
        return ImageOps.invert(grey) if inverted else grey
    if picture.has_transparency_data:
        return picture.convert("RGBA")
    if picture.mode in ("RGB", "L", "CMYK"):
        return picture
    return picture.convert("L" if picture.mode == "1" else "RGB")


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
