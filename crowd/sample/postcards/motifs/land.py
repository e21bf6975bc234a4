"""Hills, fields and streets. They span the picture, and are placed by height."""

import math
from collections.abc import Sequence

from crowd.sample.postcards.motifs.plants import fir
from crowd.sample.postcards.palettes import GOLD, RED, STONE, WHITE, Colour, mix
from crowd.sample.postcards.pen import Pen, spread


def hill(
    pen: Pen, left: float, right: float, colour: Colour, *, swell: float = 18, firs: float = 0
) -> None:
    """Ground from one height at the left to another at the right, crested with firs of a size."""
    phase, wave = pen.random.uniform(0, 6.3), pen.random.uniform(4, 8)
    crest = [
        (t * pen.width, left + (right - left) * t + swell * math.sin(phase + wave * t))
        for t in spread(0, 1, 90)
    ]
    bottom = min(pen.height, max(left, right) + 260)
    shade = pen.dark(colour, 0.22)
    pen.box(0, bottom - 1, pen.width, pen.height, shade)
    pen.wash([*crest, (pen.width, bottom), (0, bottom)], colour, shade)
    for x, y in crest if firs else ():
        if math.sin(phase * 3 + x / 70) > -0.45:
            size = firs * pen.random.uniform(0.6, 1.2)
            fir(pen.at(x + pen.random.uniform(-6, 6), y + pen.random.uniform(4, 22), size), colour)


def downs(pen: Pen, top: float, bottom: float, layers: int = 3, *, firs: float = 0) -> None:
    """Ranges of hills, each nearer and darker than the last."""
    colour = mix(pen.palette.forest, pen.palette.water, 0.3)
    for step, y in enumerate(spread(top, bottom, layers)):
        tilt = (bottom - top) / 4 * (-1) ** step
        distance = 0.66 - 0.48 * step / max(layers - 1, 1)
        hill(pen.far(distance), y - tilt, y + tilt, colour, firs=firs * (step == layers - 1))


def meadow(
    pen: Pen, left: float, right: float, flowers: Sequence[Colour] = (WHITE, GOLD, RED)
) -> None:
    hill(pen, left, right, pen.palette.land, swell=10)
    top, random = max(left, right) + 14, pen.random
    for _ in range(130 if flowers else 0):
        depth = random.random()
        tuft = pen.at(random.uniform(0, pen.width), top + (pen.height - top) * depth, 0.4 + depth)
        tuft.fill("M-3 0 -6 -9 -1 -3 0 -13 2 -3 7 -8 3 0", pen.palette.forest, 0.4)
        if random.random() < 0.55:
            tuft.disc(0, -13, 2.7, random.choice(flowers))


def snowfield(pen: Pen, left: float, right: float) -> None:
    hill(pen, left, right, pen.palette.light, swell=10)
    for y in spread(max(left, right) + 30, pen.height, 5):
        drift = pen.at(pen.random.uniform(0, pen.width), y, 2, (right - left) / 25)
        drift.fill("M-90 0 Q0 -13 110 2 Q0 -4 -90 0", pen.palette.zenith, 0.25)


def rows(pen: Pen, top: float, crop: Colour, soil: Colour, fruit: Colour | None = None) -> None:
    """A field whose rows of bushes run to the horizon."""
    pen.box(0, top, pen.width, pen.height, soil)
    for depth in (t**2 for t in spread(0.04, 1.06, 34)):
        radius = 3 + 46 * depth
        for row in range(-24, 25):
            x = pen.width * 0.58 + row * (22 + 190 * depth) + pen.random.uniform(-5, 5) * depth
            y = top + (pen.height - top) * depth
            if -60 < x < pen.width + 60:
                bush = pen.far(0.35 * max(0, 1 - depth * 2.5))
                bush.disc(x + radius * 0.2, y, radius * 1.3, pen.dark(crop, 0.45))
                bush.disc(x - radius * 0.15, y - radius * 0.25, radius * 1.1, crop)
                dress_bush(pen.at(x, y, radius / 50), round(depth * 22), crop, fruit)


def dress_bush(pen: Pen, count: int, crop: Colour, fruit: Colour | None) -> None:
    """Spikes of blossom, or else leaves and bunches of fruit."""
    for step in range(count):
        x, y = pen.random.gauss(-15, 22), pen.random.gauss(-32, 15)
        if fruit is None:
            pen.taper((x, y), (x * 1.15, y - 10), 1, 2, pen.pale(crop))
        elif step % 7 == 6:
            for u, v in ((-6, 0), (0, -1), (6, 0), (-3, 6), (3, 6), (0, 12)):
                pen.disc(x + u + 15, y + v + 20, 4, fruit)
        else:
            pen.disc(x, y, 7, pen.pale(crop, 0.2) if step % 2 else pen.dark(crop, 0.2))


def paving(pen: Pen, top: float, colour: Colour = STONE) -> None:
    corners = [(0, top), (pen.width, top), (pen.width, pen.height), (0, pen.height)]
    pen.wash(corners, pen.pale(colour, 0.1), pen.dark(colour, 0.3))
    for _ in range(170):
        depth = pen.random.random()
        x, y = pen.random.uniform(0, pen.width), top + 5 + (pen.height - top) * depth
        pen.oval(x, y, 5 + 11 * depth, 1 + 2.5 * depth, pen.palette.shadow, 0.13)
