"""Mountains, hills, fields and water. These span the picture, and are placed by height."""

import math
from collections.abc import Sequence

from PIL import Image

from crowd.sample.postcards.motifs.plants import fir
from crowd.sample.postcards.palettes import GOLD, RED, STONE, WHITE, Colour, mix
from crowd.sample.postcards.pen import SUPERSAMPLING, Pen, Point, spread


def ragged(pen: Pen, start: Point, end: Point, roughness: float, depth: int = 4) -> list[Point]:
    if depth == 0:
        return [start, end]
    jolt = math.dist(start, end) * roughness
    x = (start[0] + end[0]) / 2 + pen.random.uniform(-jolt, jolt)
    y = (start[1] + end[1]) / 2 + pen.random.uniform(-jolt, jolt) / 2
    first = ragged(pen, start, (x, y), roughness, depth - 1)
    return first[:-1] + ragged(pen, (x, y), end, roughness, depth - 1)


def peak(pen: Pen, x: float, top: float, base: float, snow: int = 7, slope: float = 1.25) -> None:
    """A mountain lit from the left. `snow` is how many sixteenths of it are white."""
    palette, tall = pen.palette, base - top
    left = ragged(pen, (x, top), (x - tall * slope, base), 0.11)
    spine = ragged(pen, (x, top), (x + tall * 0.12, base), 0.24)
    right = ragged(pen, (x, top), (x + tall * slope, base), 0.11)
    faces = (
        (left, palette.rock, palette.light),
        (right, pen.dark(palette.rock, 0.42), mix(palette.light, pen.dark(palette.zenith), 0.42)),
    )
    for edge, rock, white in faces:
        pen.fill(edge + spine[::-1], rock)
        if snow:
            fringe = ragged(pen, edge[snow], spine[snow], 0.05, 3)[1:-1]
            teeth = [
                (u, v + tall * pen.random.uniform(0.02, 0.11) * (-0.7 if i % 2 else 1))
                for i, (u, v) in enumerate(fringe)
            ]
            pen.fill(edge[: snow + 1] + teeth + spine[snow::-1], white)
    for start in left[3:13:3]:
        gully = ragged(pen, start, (start[0] + tall * 0.03, start[1] + tall * 0.3), 0.2, 2)
        pen.fill([*gully, (start[0] + tall * 0.09, start[1] + tall * 0.13)], palette.shadow, 0.2)


def mountains(pen: Pen, top: float, base: float, snow: int = 7) -> None:
    random, tall = pen.random, base - top
    count = max(3, round(pen.width / tall) + 1)
    for x in spread(0, pen.width, count + 1):
        peak(
            pen.far(0.5),
            x + random.uniform(-40, 40),
            top + tall * random.uniform(0.15, 0.4),
            base,
            snow,
        )
    drops = [0, *(random.uniform(0.12, 0.42) for _ in range(count - 1))]
    places = random.sample(spread(pen.width * 0.1, pen.width * 0.9, count), count)
    for drop, x in zip(drops, sorted(places, key=lambda x: abs(x - pen.width / 2)), strict=True):
        peak(pen, x + random.uniform(-50, 50), top + tall * drop, base, snow)
    pen.veil(base - tall * 0.42, base, pen.palette.horizon, 0, 0.75)


def matterhorn(pen: Pen) -> None:
    palette = pen.palette
    blue = mix(palette.light, pen.dark(palette.zenith), 0.5)
    ridge = "L4 -100 1 -88 5 -74 0 -60 6 -44 2 -28 12 0"
    pen.fill(f"M-85 0 -52 -22 -38 -30 -27 -48 -19 -58 -15 -76 -10 -90 -6 -97 {ridge}", palette.rock)
    east = "M90 0 58 -22 44 -36 33 -50 25 -53 19 -66 14 -80 13 -93 10 -99"
    pen.fill(f"{east} {ridge}", pen.dark(palette.rock, 0.55))
    pen.fill(
        "M4 -100 -6 -97 -10 -90 -13 -81 -7 -86 -9 -76 -3 -83 1 -88 M5 -74 -2 -77 -8 -66 -11 -70 "
        "-18 -52 -10 -57 -13 -46 -4 -55 0 -60 M6 -44 -1 -50 -9 -37 -14 -41 -22 -33 -24 -41 -36 -25 "
        "-42 -26 -64 -10 -85 0 12 0 2 -28",
        palette.light,
    )
    pen.fill(
        "M4 -100 10 -99 12 -92 7 -87 6 -93 M5 -72 11 -77 16 -64 11 -67 9 -57 M7 -42 13 -52 18 -42 "
        "24 -47 34 -34 28 -36 31 -26 19 -34 14 -27 M5 -20 17 -15 26 -21 40 -15 50 -21 90 0 12 0",
        blue,
    )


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


def rows(pen: Pen, top: float, crop: Colour, soil: Colour) -> None:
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
                for _ in range(round(depth * 22)):
                    u, v = (
                        pen.random.gauss(x - radius * 0.3, radius * 0.45),
                        pen.random.gauss(y - radius * 0.7, radius * 0.3),
                    )
                    pen.taper(
                        (u, v),
                        (u + (u - x) * 0.15, v - radius * 0.2),
                        depth,
                        2 * depth,
                        pen.pale(crop),
                    )


def paving(pen: Pen, top: float, colour: Colour = STONE) -> None:
    corners = [(0, top), (pen.width, top), (pen.width, pen.height), (0, pen.height)]
    pen.wash(corners, pen.pale(colour, 0.1), pen.dark(colour, 0.3))
    for _ in range(170):
        depth = pen.random.random()
        x, y = pen.random.uniform(0, pen.width), top + 5 + (pen.height - top) * depth
        pen.oval(x, y, 5 + 11 * depth, 1 + 2.5 * depth, pen.palette.shadow, 0.13)


def water(pen: Pen, top: float, *, glitter: float | None = None) -> None:
    """Water that mirrors whatever has been drawn above it, with the sun's path at `glitter`."""
    shore, random, image = int(top * SUPERSAMPLING), pen.random, pen.image
    for depth in range(0, min(shore, image.height - shore), 6):
        strip = image.crop((0, shore - depth - 6, image.width, shore - depth))
        shift = round(random.uniform(-1, 1) * (2 + depth / 30))
        image.paste(strip.transpose(Image.Transpose.FLIP_TOP_BOTTOM), (shift, shore + depth))
    pen.veil(top, pen.height, pen.palette.water, 0.42, 0.96)
    pen.box(0, top - 0.5, pen.width, top + 1, pen.palette.light, 0.5)
    for _ in range(70):
        depth = random.random()
        x, y = random.uniform(0, pen.width), top + 4 + (pen.height - top) * depth**1.4
        tone = random.choice((pen.palette.light, pen.palette.shadow))
        pen.oval(x, y, random.uniform(14, 40) * (1 + depth), 0.7 + depth, tone, 0.26)
    if glitter is not None:
        for depth in spread(0.02, 0.9, 22):
            x, y = glitter + random.uniform(-50, 50) * depth, top + (pen.height - top) * depth**1.3
            pen.oval(
                x, y, random.uniform(18, 62), 1.2 + 1.5 * depth, pen.palette.light, 0.8 - depth / 2
            )


def surf(pen: Pen, top: float) -> None:
    """Rows of breaking waves, down to the bottom edge."""
    for step, y in enumerate(range(int(top), int(pen.height) + 50, 38)):
        colour, scale = pen.dark(pen.palette.water, 0.1 * step), 1 + step * 0.22
        for x in range(-pen.random.randrange(100), int(pen.width) + 120, int(96 * scale)):
            wave = pen.at(x, y + pen.random.uniform(-4, 4), scale)
            wave.fill("M-60 6 Q-24 2 -4 -16 Q10 -24 20 -12 Q12 2 50 6 L50 50 -60 50", colour)
            wave.fill("M-40 2 Q-18 -4 -4 -17 Q12 -26 22 -10 Q10 -17 2 -11 Q-14 1 -40 2", WHITE)


def cliff(pen: Pen, colour: Colour, turf: Colour) -> None:
    """A headland 100 tall that comes in from the left, and ends at the origin."""
    brink = "M-260 -112 Q-140 -122 -90 -104 Q-50 -98 -22 -90"
    pen.fill(f"{brink} L-17 -72 -19 -58 -10 -40 -9 -20 0 0 -260 6", colour)
    for x in range(-250, -24, 13):
        top, lean = -102 - min(0, (x + 90) * -0.16), pen.random.uniform(3, 10)
        seam = ragged(pen, (x, top), (x + lean, 1 - x / 60), 0.05, 3)
        pen.fill(
            [*seam, (x + lean + pen.random.uniform(2, 8), -8), (x + 4, top + 30)],
            pen.palette.shadow,
            pen.random.uniform(0.07, 0.28),
        )
    pen.fill(f"{brink} L-21 -85 -36 -87 -48 -84 -70 -92 -96 -89 -130 -99 -170 -95 -260 -98", turf)


def rock(pen: Pen, colour: Colour) -> None:
    pen.fill("M-100 0 -84 -22 -62 -28 -48 -48 40 -50 58 -34 78 -28 100 0", colour)
    pen.fill(
        "M14 -50 40 -50 58 -34 78 -28 100 0 22 0 32 -20 18 -32 M-48 -40 -38 -16 -46 0 -62 0 -50 -18 M-8 -36 2 -14 -6 0 -16 0",
        pen.dark(colour, 0.4),
    )
