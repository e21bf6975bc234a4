"""Mountains, cliffs and rocks."""

import math

from crowd.sample.postcards.palettes import Colour, mix
from crowd.sample.postcards.pen import Pen, Point, spread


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
        (
            right,
            pen.dark(palette.rock, 0.42),
            mix(palette.light, pen.dark(palette.zenith, 0.6), 0.46),
        ),
    )
    for edge, rock, white in faces:
        pen.fill(edge + spine[::-1], rock)
        if snow:
            fringe = ragged(pen, edge[snow], spine[snow], 0.12, 4)[1:-1]
            # Snow runs down the gullies and melts off the ribs, both along lines from the summit.
            teeth = []
            for step, (u, v) in enumerate(fringe):
                reach = 1 + pen.random.random() ** 2 * (-0.42 if step % 2 else 0.36)
                teeth.append((x + (u - x) * reach, top + (v - top) * reach))
            pen.fill(edge[: snow + 1] + teeth + spine[snow::-1], white)
    for start in left[3:13:3]:
        gully = ragged(pen, start, (start[0] + tall * 0.03, start[1] + tall * 0.3), 0.2, 2)
        pen.fill([*gully, (start[0] + tall * 0.09, start[1] + tall * 0.13)], palette.shadow, 0.2)


def mountains(pen: Pen, top: float, base: float, snow: int = 7) -> None:
    random, tall = pen.random, base - top
    count = max(3, round(pen.width / tall) + 1)
    pen.box(0, base - 1, pen.width, base + 60, mix(pen.palette.rock, pen.palette.horizon, 0.7))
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
        "M14 -50 40 -50 58 -34 78 -28 100 0 22 0 32 -20 18 -32 M-48 -40 -38 -16 -46 0 -62 0 -50 "
        "-18 M-8 -36 2 -14 -6 0 -16 0",
        pen.dark(colour, 0.4),
    )
