"""Simulated sketches, and altered copies, of a picture. No person drew these.

The parameters were fixed before the matcher was written. Lengths are shares of the longer side.
"""

import io

import numpy as np
from PIL import Image, ImageOps
from scipy import ndimage

STROKES = 36
TRACED_SIDE, TRACED_BLUR = 256, 2.0  # pixels
LONGEST_STROKE, SHORTEST_STROKE = 0.4, 0.04
POINT_EVERY = 0.03
# Standard deviations: of each point, of each stroke as a whole, and of the whole sketch.
WOBBLE = 0.004
STROKE_SHIFT, STROKE_TURN, STROKE_SCALE = 0.015, np.radians(5), 0.1
SKETCH_SHIFT, SKETCH_TURN, SKETCH_SCALE = 0.02, np.radians(2), 0.04

KEPT_OF_EACH_SIDE = (0.7, 0.9)
RECOMPRESSED_SIDE, RECOMPRESSED_QUALITY = 256, 20
TINTS = [("#2e1a08", "#fff0d0"), ("#08203c", "#e8f4ff"), ("#10280f", "#f4ffe6")]


def contours(picture):
    """The picture's strongest lines, each followed from its strongest point in both directions."""
    grey = ImageOps.contain(picture.convert("L"), (TRACED_SIDE, TRACED_SIDE))
    pixels = np.asarray(grey, float)
    dx, dy = (ndimage.gaussian_filter(pixels, TRACED_BLUR, order) for order in ((0, 1), (1, 0)))
    left, lines = np.hypot(dx, dy), []
    left[:4] = left[-4:] = left[:, :4] = left[:, -4:] = 0
    while len(lines) < STROKES and left.max() > 1:
        y, x = np.unravel_index(left.argmax(), left.shape)
        along = np.array([-dy[y, x], dx[y, x]]) / left[y, x]
        back, forth = (follow(left, np.array([x, y], float), way) for way in (-along, along))
        line = np.array([*back[::-1], (x, y), *forth])
        for column, row in line.round().astype(int):
            left[max(0, row - 4) : row + 5, max(0, column - 4) : column + 5] = 0
        if len(line) * 2 >= SHORTEST_STROKE * TRACED_SIDE:
            lines.append(line / TRACED_SIDE)
    return lines


def follow(strength, point, way):
    angle, points = np.arctan2(way[1], way[0]), []
    faintest = strength[int(point[1]), int(point[0])] / 3
    for _step in range(int(LONGEST_STROKE * TRACED_SIDE / 4)):
        angles = angle + np.radians([0, -15, 15, -30, 30])
        ahead = point + 2 * np.c_[np.cos(angles), np.sin(angles)]
        found = ndimage.map_coordinates(strength, ahead.T[::-1], order=1)
        if found.max() < faintest:
            break
        angle, point = angles[found.argmax()], ahead[found.argmax()]
        points.append(point)
    return points


def moved(points, centre, rng, shift, turn, scale):
    angle = rng.normal(0, turn)
    rotation = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    return centre + (points - centre) @ rotation * rng.normal(1, scale) + rng.normal(0, shift, 2)


def sketch(picture, rng):
    """Strokes as the page sends them: points from 0 to 1 across and down the canvas."""
    size, strokes = np.array(picture.size) / max(picture.size), []
    for line in contours(picture):
        count = max(2, round(len(line) * 2 / TRACED_SIDE / POINT_EVERY) + 1)
        points = line[np.linspace(0, len(line) - 1, count).round().astype(int)]
        points = points + rng.normal(0, WOBBLE, points.shape)
        strokes.append(
            moved(points, points.mean(axis=0), rng, STROKE_SHIFT, STROKE_TURN, STROKE_SCALE)
        )
    whole = moved(np.concatenate(strokes), size / 2, rng, SKETCH_SHIFT, SKETCH_TURN, SKETCH_SCALE)
    ends = np.cumsum([len(stroke) for stroke in strokes])[:-1]
    return [stroke.tolist() for stroke in np.split(np.clip(whole / size, 0, 1), ends)]


def cropped(picture, rng):
    size = np.array(picture.size)
    kept = size * rng.uniform(*KEPT_OF_EACH_SIDE, 2)
    corner = (size - kept) * rng.random(2)
    return picture.crop((*corner, *(corner + kept)))


def recompressed(picture, rng):
    file = io.BytesIO()
    small = ImageOps.contain(picture, (RECOMPRESSED_SIDE, RECOMPRESSED_SIDE))
    small.save(file, "JPEG", quality=RECOMPRESSED_QUALITY)
    return Image.open(file)


def tinted(picture, rng):
    return ImageOps.colorize(picture.convert("L"), *TINTS[rng.integers(len(TINTS))])


COPIES = (cropped, recompressed, tinted)
