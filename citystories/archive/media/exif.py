"""When and where a camera says that it took a picture."""

import re
import struct
from contextlib import suppress
from datetime import date
from typing import Any, NamedTuple

from PIL import ExifTags, Image

FIRST_PHOTOGRAPH = 1826
# What cameras write until their clock is set.
_UNSET = {date(1904, 1, 1), date(1970, 1, 1), date(1980, 1, 1), date(2000, 1, 1)}
_DAMAGE = (ArithmeticError, KeyError, TypeError, ValueError, SyntaxError, OSError, struct.error)


class Embedded(NamedTuple):
    """Named as the fields of `Media`. Only a hint: a scan carries the day it was scanned."""

    taken_on: date | None = None
    latitude: float | None = None
    longitude: float | None = None


def read_exif(picture: Image.Image) -> Embedded:
    """What is damaged is passed over: the picture itself may be fine."""
    taken_on, position = None, None
    with suppress(*_DAMAGE):
        tags = picture.getexif().get_ifd(ExifTags.IFD.Exif)
        taken_on = _day(str(tags[ExifTags.Base.DateTimeOriginal]))
    with suppress(*_DAMAGE):
        gps = picture.getexif().get_ifd(ExifTags.IFD.GPSInfo)
        position = _position(
            _degrees(gps[ExifTags.GPS.GPSLatitude], gps[ExifTags.GPS.GPSLatitudeRef]),
            _degrees(gps[ExifTags.GPS.GPSLongitude], gps[ExifTags.GPS.GPSLongitudeRef]),
        )
    return Embedded(taken_on, *(position or ()))


def read_tags(tags: dict[str, str]) -> Embedded:
    """The same from a recording, where phones write the place as `+46.2000+006.1500/`."""
    place = tags.get("location") or tags.get("com.apple.quicktime.location.ISO6709", "")
    found = re.match(r"([+-]\d{1,2}\.\d+)([+-]\d{1,3}\.\d+)", place)
    position = _position(float(found[1]), float(found[2])) if found else None
    return Embedded(_day(tags.get("creation_time", "")), *(position or ()))


def _day(text: str) -> date | None:
    with suppress(ValueError):
        day = date.fromisoformat(text[:10].replace(":", "-"))
        if day not in _UNSET and FIRST_PHOTOGRAPH <= day.year <= date.today().year:
            return day
    return None


def _degrees(parts: Any, side: str) -> float:
    degrees, minutes, seconds = map(float, parts)
    return (degrees + minutes / 60 + seconds / 3600) * (-1 if side[:1] in ("S", "W") else 1)


def _position(latitude: float, longitude: float) -> tuple[float, float] | None:
    if abs(latitude) <= 90 and abs(longitude) <= 180 and (latitude or longitude):
        return round(latitude, 6), round(longitude, 6)
    return None
