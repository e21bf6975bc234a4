"""A film as the image model sees it: a few stills, spread over its length."""

from typing import IO

from PIL import Image

from citystories.archive.media.recordings import opened, tracks

FRAMES = 8
SIDE = 448
# Decoding starts at a key frame, and a film may have very few.
MOST_DECODED = 300


def read_frames(file: IO[bytes]) -> list[Image.Image]:
    """None of a sound, or of a film that does not say how long it is. Blank frames are left out."""
    stills = []
    with opened(file) as container:
        film, _ = tracks(container)
        if film is None or not container.duration:
            return []
        for part in range(FRAMES):
            moment = (container.start_time or 0) + int(container.duration * (part + 0.5) / FRAMES)
            container.seek(moment)
            frame = None
            for count, frame in enumerate(container.decode(film)):
                if count == MOST_DECODED or (frame.time or 0) * 1e6 >= moment:
                    break
            if frame and frame.reformat(32, 32, "gray").to_ndarray().std() > 8:
                still = frame.to_image(width=SIDE, height=SIDE, interpolation="AREA")
                stills.append(still.rotate(frame.rotation))
    return stills
