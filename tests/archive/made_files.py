"""Small real files for tests."""

import av
import numpy as np
from PIL import ExifTags, Image
from pillow_heif import register_heif_opener

register_heif_opener()


def geotagged(path):
    exif = Image.Exif()
    exif[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: "2019:07:04 12:00:00"}
    exif[ExifTags.IFD.GPSInfo] = {1: "N", 2: (46.0, 12.0, 0.0), 3: "W", 4: (6.0, 9.0, 0.0)}
    Image.new("RGB", (80, 60), (200, 30, 30)).save(path, exif=exif.tobytes())
    return path


def landscape(seed, size=(320, 240)):
    """Soft shapes, different for each seed."""
    pixels = np.random.default_rng(seed).integers(0, 256, (18, 24, 3), np.uint8)
    return Image.fromarray(pixels).resize(size, Image.Resampling.BICUBIC)


def write_recording(path, film_codec, sound_codec, seconds=2, turn=0):
    """With a place and a comment in its tags, as a phone would write them."""
    with av.open(str(path), "w") as file:
        file.metadata.update(location="+46.2000+006.1500/", comment="the secret answer")
        film = film_codec and file.add_stream(film_codec, 25, width=64, height=48)
        sound = sound_codec and file.add_stream(sound_codec, 48_000, layout="mono")
        if turn:
            film.set_display_rotation(turn)
        for number in range(25 * seconds):
            if film:
                file.mux(film.encode(av.VideoFrame.from_image(landscape(number // 25, (64, 48)))))
            if sound:
                wave = np.sin(np.arange(1920) / 9) * 9000 * np.sin(number / 4)
                frame = av.AudioFrame.from_ndarray(wave[None].astype(np.int16), "s16", "mono")
                frame.sample_rate, frame.pts = 48_000, 1920 * number
                file.mux(sound.encode(frame))
        for stream in filter(None, (film, sound)):
            file.mux(stream.encode(None))
    return path
