"""What flies or hangs in the air, with the origin at its middle."""

import math

from crowd.sample.postcards.palettes import (
    BLACK,
    BROWN,
    CREAM,
    GOLD,
    NAVY,
    RED,
    SKY,
    SLATE,
    WHITE,
    WOOD,
    Colour,
)
from crowd.sample.postcards.pen import Pen, spread, trace


def balloon(pen: Pen, first: Colour, second: Colour) -> None:
    rim = trace("M0 -50 C30 -50 47 -28 45 -4 C43 20 18 38 9 54")[0]
    pen.stroke("M-9 54 -6 68 M9 54 6 68 M0 54 0 68", BROWN, 0.7)
    pen.fill("M-7 67 7 67 6 78 -6 78", WOOD)
    pen.stroke("M-7 67.5 7 67.5", BROWN, 1.6)
    gores = [math.sin(angle) for angle in spread(math.pi / 2, -math.pi / 2, 10)]
    west = [(-x, y) for x, y in reversed(rim)]
    for step, share in enumerate(gores[:-1]):
        pen.fill([*((x * share, y) for x, y in rim), *west], second if step % 2 else first)
    pen.fill([*rim, *((x * 0.45, y) for x, y in reversed(rim))], pen.palette.shadow, 0.22)


def airship(pen: Pen) -> None:
    x: float
    silver = pen.lit("#dcd9cf")
    pen.fill("M-66 -10 -88 -23 -99 -22 -97 -2 -97 2 -99 22 -88 23 -66 10", RED)
    pen.fill("M38 16 68 13 64 24 44 24", CREAM)
    for x in range(45, 64, 4):
        pen.box(x, 19, x + 2.6, 21.6, NAVY)
    for x in (-32, 4):
        pen.stroke([(x - 3, 15), (x, 23), (x + 3, 15)], SLATE, 0.6)
        pen.oval(x, 23, 5, 2, SLATE)
        pen.oval(x - 5.6, 23, 0.6, 4.6, BROWN)
    hull = trace("M-102 0 C-70 -14 -40 -19 10 -19 C66 -19 100 -15 100 0")[0]
    belly = [(x, -y) for x, y in reversed(hull)]
    for share, shade in zip(
        (1, 0.8, 0.45, 0, -0.45, -0.8), (0.05, -0.6, -0.2, 0.1, 0.26, 0.44), strict=True
    ):
        tone = pen.dark(silver, shade) if shade > 0 else pen.pale(silver, -shade)
        pen.fill([*((x, y * share) for x, y in hull), *belly], tone)
    for x, y in hull[3:-2:2]:
        pen.stroke(f"M{x} {y} Q{x + 3} 0 {x} {-y}", pen.dark(silver, 0.25), 0.25)
    pen.fill("M-70 0 -98 -1.2 -98 1.6", pen.dark(RED))


def biplane(pen: Pen, colour: Colour) -> None:
    pen.fill("M-42 -3 Q-50 -24 -60 -20 L-59 2", RED)
    pen.stroke("M14 8 20 22 28 8", BLACK, 1.2)
    pen.disc(20, 23, 5.5, BLACK)
    pen.disc(20, 23, 3, CREAM)
    pen.disc(-4, -11, 3.6, BROWN)
    pen.fill("M-58 -3 10 -9 38 -8 Q45 0 38 8 L8 9 -58 2", colour)
    pen.fill("M-58 1 42 2 38 8 8 9", pen.dark(colour))
    pen.fill("M-2 6 24 6 8 17 -22 17 M-58 -1 -44 -1 -52 5 -66 5", CREAM)
    pen.stroke("M-14 15 -10 -18 4 15 8 -18 -14 15 M20 6 26 -26 M4 -8 8 -26", BROWN, 0.7)
    pen.fill("M12 -32 40 -32 14 -17 -18 -17", WHITE)
    pen.fill("M-10 -21 21 -21 14 -17 -18 -17", RED)
    pen.oval(45, 0, 2.6, 21, WHITE, 0.6)
    pen.disc(43, 0, 2.4, GOLD)


def cable_car(pen: Pen) -> None:
    track = pen.at(0, -72, 1, -20)
    track.stroke("M-300 0 300 0 M-300 6 300 6", BLACK, 0.6)
    track.stroke("M-16 2 16 2", SLATE, 3.4)
    for x in (-14, -5, 5, 14):
        track.disc(x, -2, 3.4, BLACK)
        track.disc(x, -2, 1.2, GOLD)
    pen.stroke("M0 -70 0 -50 -17 -28 M0 -50 17 -28", BLACK, 2.2)
    pen.fill("M-30 -25 30 -25 35 4 30 30 -30 30 -35 4", RED)
    pen.fill("M19 -25 30 -25 35 4 30 30 19 30 22 4", pen.dark(RED))
    pen.fill("M-34 -24 Q0 -38 34 -24", CREAM)
    pen.box(-34.5, 4, 34.5, 8, CREAM)
    pen.box(-31, 28, 31, 32, BLACK)
    pen.fill(
        "M-27 -20 -13 -20 -13 0 -30.5 0 M-10 -20 3 -20 3 0 -10 0 M6 -20 17 -20 19 0 6 0 M22 -20 "
        "28 -20 31.5 0 24.5 0",
        pen.pale(SKY, 0.4),
    )
    for x in (-21, -3, 12):
        pen.disc(x, -9, 2.8, NAVY)
        pen.at(x, 0).fill("M-5 0 C-5 -8 5 -8 5 0", NAVY)
