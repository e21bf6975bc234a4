"""Film and sound: what a file holds, and a poster for it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import IO

import av
import numpy as np
from av.container import InputContainer
from django.utils.translation import gettext as _
from PIL import Image, ImageDraw

from citystories.archive.media.exif import Embedded, read_tags
from citystories.archive.media.pictures import DAMAGED, PictureError

MAX_FRAME_PIXELS = 8192 * 4320
WAVE_BARS = 56
# FFmpeg also knows playlists, and would open the files and addresses that they name.
_ONLY_THE_FILE = {
    "format_whitelist": "mov,matroska,avi,mpeg,mpegvideo,mpegts,ogg,asf,mxf,"
    "mp3,aac,wav,flac,aiff,amr",
    "protocol_whitelist": "none",
}


@dataclass(frozen=True)
class Recording:
    is_film: bool
    seconds: float | None
    poster: Image.Image
    embedded: Embedded


@contextmanager
def opened(file: IO[bytes]) -> Iterator[InputContainer]:
    file.seek(0)
    try:
        with av.open(file, "r", options=_ONLY_THE_FILE, metadata_errors="ignore") as container:
            yield container
    except (av.FFmpegError, OSError) as error:
        raise PictureError(DAMAGED % {"why": error.strerror}) from None


def tracks(container: InputContainer) -> tuple[av.VideoStream | None, av.AudioStream | None]:
    """Those that can be decoded. The cover of a music file is no film."""
    cover = av.stream.Disposition.attached_pic
    films = (s for s in container.streams.video if s.codec_context and not s.disposition & cover)
    film = next(films, None)
    sound = next((s for s in container.streams.audio if s.codec_context), None)
    if not film and not sound:
        raise PictureError(_("holds no film or sound that can be played. Save it as MP4 or MP3."))
    if film and film.width * film.height > MAX_FRAME_PIXELS:
        raise PictureError(_("has frames larger than the limit of 8K. Import a smaller copy."))
    return film, sound


def read_recording(file: IO[bytes]) -> Recording:
    with opened(file) as container:
        film, sound = tracks(container)
        seconds = container.duration / av.time_base if container.duration else None
        poster = _still(container, film) if film else _waveform(container, sound)
        if poster is None:
            raise PictureError(DAMAGED % {"why": _("nothing in it can be played")})
        return Recording(bool(film), seconds, poster, read_tags(container.metadata))


def _still(container: InputContainer, film: av.VideoStream) -> Image.Image | None:
    """From a tenth of the way in, past the black leader."""
    if container.duration:
        container.seek((container.start_time or 0) + container.duration // 10)
    frame = None
    for frame in islice(container.decode(film), 300):
        if frame.reformat(32, 32, "gray").to_ndarray().std() > 8:
            break
    if frame is None:
        return None
    width = round(frame.width * (film.sample_aspect_ratio or 1))
    still = frame.to_image(width=min(max(width, 1), 4 * frame.width), height=frame.height)
    return still.rotate(frame.rotation, expand=True)


def _waveform(container: InputContainer, sound: av.AudioStream | None) -> Image.Image | None:
    if sound is None:
        return None
    if (length := container.duration or 0) > 60 * av.time_base:  # Dip into a long one.
        levels = []
        for bar in range(WAVE_BARS):
            container.seek(length * bar // WAVE_BARS)
            levels.append(max(map(_loudness, islice(container.decode(sound), 20)), default=0))
    elif not (levels := [_loudness(frame) for frame in islice(container.decode(sound), 5000)]):
        return None
    bars = np.interp(np.linspace(0, len(levels) - 1, WAVE_BARS), range(len(levels)), levels)
    poster = Image.new("RGB", (2400, 1350), "#28221c")
    for number, height in enumerate(16 + 400 * bars / (bars.max() or 1)):
        left = 200 + 36 * number
        box = left, round(675 - height), left + 18, round(675 + height)
        ImageDraw.Draw(poster).rounded_rectangle(box, 9, "#f0a083")
    return poster.reduce(2)


def _loudness(frame: av.AudioFrame) -> float:
    return float(np.nan_to_num(frame.to_ndarray().astype(float)).std())
