"""The copy of a recording that browsers play: film and sound alone, with no tag or GPS track."""

import heapq
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import groupby
from pathlib import Path
from typing import IO, Any

import av
from av.container import InputContainer, OutputContainer

from citystories.archive.media.recordings import opened, tracks

FILM_SIDE = 1920
PART_SECONDS = 10
TICK = Fraction(1, 90_000)
# The container to use, and the codecs that browsers play in it.
_PLAYED = {"mp3": {"mp3"}, "mp4": {"h264", "aac", "mp3"}, "webm": {"vp8", "vp9", "opus", "vorbis"}}
_MUXING = {"mp4": {"movflags": "+faststart"}}  # the index first, so that playing starts at once
CONTENT_TYPES = {"mp3": "mpeg", "mp4": "mp4", "webm": "webm"}


def repack(file: IO[bytes], copy: Path) -> str:
    """Quick, since nothing is decoded. Gives the copy's ending, or "" if it needs `convert`."""
    with opened(file) as source:
        film, sound = tracks(source)
        streams = [stream for stream in (film, sound) if stream]
        codecs = {stream.codec_context.codec.canonical_name for stream in streams}
        ending = next((name for name, played in _PLAYED.items() if codecs <= played), "")
        if not ending or (film and film.codec_context.pix_fmt not in ("yuv420p", "yuvj420p")):
            return ""
        try:
            with av.open(str(copy), "w", ending, _MUXING.get(ending)) as target:
                copies = {s.index: target.add_stream_from_template(s) for s in streams}
                for packet in source.demux(streams):
                    if packet.size:
                        packet.stream = copies[packet.stream.index]
                        target.mux(packet)
        except (av.FFmpegError, ValueError):  # such as timestamps that the new container refuses
            return ""
    return ending


def convert(file: IO[bytes], folder: Path, copy: Path) -> Iterator[int]:
    """To H.264 and AAC in MP4, yielding the seconds done.

    The film is made in parts, which wait in `folder`, so that an interrupted run goes on.
    """
    with opened(file) as source:
        if film := tracks(source)[0]:
            done = max((int(part.stem) + 1 for part in folder.glob("*.part")), default=0)
            frames = _frames(source, film, done * PART_SECONDS)
            for number, group in groupby(frames, lambda f: (f.pts or 0) * TICK // PART_SECONDS):
                _write_part(group, film, folder / "unfinished")
                (folder / "unfinished").replace(folder / f"{number:06}.part")
                yield (number + 1) * PART_SECONDS
    parts = sorted(folder.glob("*.part"))
    with opened(file) as source, av.open(str(copy), "w", "mp4", _MUXING["mp4"]) as target:
        _film, sound = tracks(source)
        # Both add their stream to the target now, before the first packet is written.
        packets = [_joined(parts, target)] if parts else []
        packets += [_sound_packets(source, sound, target)] if sound else []
        for packet in heapq.merge(*packets, key=lambda packet: packet.dts * packet.time_base):
            target.mux(packet)


def _decoded(source: InputContainer, stream: av.VideoStream | av.AudioStream) -> Iterator[Any]:
    for packet in source.demux(stream):
        with suppress(av.InvalidDataError):  # One dropout does not spoil a tape.
            yield from packet.decode()


def _frames(source: InputContainer, film: av.VideoStream, start: int) -> Iterator[av.VideoFrame]:
    """From `start` seconds on, with timestamps that rise, counted in ticks from the beginning."""
    origin, step = (source.start_time or 0) / av.time_base, 1 / (film.guessed_rate or Fraction(25))
    film.thread_type = "AUTO"
    if start:  # Early, since some containers seek only roughly.
        source.seek(round((origin + start - 3) * av.time_base))
    ticks = round(-step / TICK)
    for frame in _decoded(source, film):
        given = ticks if frame.pts is None else round((frame.time - origin) / TICK)
        ticks = given if given > ticks else ticks + max(1, round(step / TICK))
        if ticks * TICK >= start:
            frame.pts, frame.time_base = ticks, TICK
            yield frame


def _write_part(frames: Iterator[av.VideoFrame], film: av.VideoStream, path: Path) -> None:
    with av.open(str(path), "w", "mp4") as target:
        encoder: Any = None
        for frame in frames:
            encoder = encoder or _encoder(target, film, frame)
            # A fresh frame, since the decoded one carries notes that the encoder would pass on.
            small = frame.reformat(encoder.width, encoder.height, "yuv420p").to_ndarray()
            fresh = av.VideoFrame.from_ndarray(small, "yuv420p")
            fresh.pts, fresh.time_base = frame.pts, TICK
            target.mux(encoder.encode(fresh))
        target.mux(encoder.encode(None))


def _encoder(target: OutputContainer, film: av.VideoStream, frame: av.VideoFrame) -> Any:
    # Without B-frames each part's timestamps stay in order, and the parts can simply be joined.
    options = {
        "preset": "veryfast",
        "crf": "23",
        "bf": "0",
        "g": "100",
        "x264-params": "stitchable=1",
    }
    encoder: Any = target.add_stream("libx264", film.guessed_rate or 25, options)
    width, height = float(film.width * (film.sample_aspect_ratio or 1)), film.height
    scale = min(1, FILM_SIDE / max(width, height))
    encoder.width, encoder.height = (2 * max(1, round(n * scale / 2)) for n in (width, height))
    encoder.pix_fmt, encoder.codec_context.time_base = "yuv420p", TICK
    if frame.rotation:
        encoder.set_display_rotation(frame.rotation)
    return encoder


def _joined(parts: list[Path], target: OutputContainer) -> Iterator[Any]:
    with av.open(str(parts[0])) as first:
        stream = target.add_stream_from_template(first.streams.video[0])

    def packets() -> Iterator[av.Packet]:
        for path in parts:
            with av.open(str(path)) as part:
                for packet in filter(lambda packet: packet.size, part.demux()):
                    packet.stream = stream
                    yield packet

    return packets()


def _sound_packets(
    source: InputContainer, sound: av.AudioStream, target: OutputContainer
) -> Iterator[Any]:
    encoder: Any = target.add_stream(
        "aac", 44_100, layout="mono" if sound.channels == 1 else "stereo"
    )

    def packets() -> Iterator[av.Packet]:
        samples = None  # Counted, since the timestamps of old tapes jump.
        for frame in _decoded(source, sound):
            if samples is None:
                delay = (frame.time or 0) - (source.start_time or 0) / av.time_base
                samples = max(0, round(delay * frame.sample_rate))
            frame.pts, frame.time_base = samples, Fraction(1, frame.sample_rate)
            samples += frame.samples
            yield from encoder.encode(frame)
        yield from encoder.encode(None)

    return packets()
