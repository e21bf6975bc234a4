"""Boats, heading right, with the origin on the waterline."""

from crowd.sample.postcards.motifs.houses import arch
from crowd.sample.postcards.motifs.people import Outfit, person
from crowd.sample.postcards.palettes import (
    BLACK,
    BROWN,
    CREAM,
    GOLD,
    NAVY,
    RED,
    WHITE,
    WOOD,
    Colour,
)
from crowd.sample.postcards.pen import Pen, polar, spread


def wake(pen: Pen, half: float) -> None:
    for step in range(5):
        x = pen.random.uniform(-0.08, 0.08) * half
        pen.oval(x, 1 + step * 2.6, half * (1 - step * 0.15), 1.2, pen.palette.shadow, 0.35)
    pen.oval(-half * 0.25, 0.3, half * 1.25, 0.8, WHITE, 0.8)


def smoke(pen: Pen) -> None:
    """A plume that trails to the left."""
    puffs = [(-t * 70 - t * t * 30, -(t**0.55) * 24, 2.5 + t * 9) for t in spread(0, 1, 14)]
    for colour, lift in ((pen.dark(WHITE, 0.16), 0), (pen.palette.light, 0.22)):
        for step, (x, y, radius) in enumerate(puffs):
            pen.disc(x, y - radius * (lift + step % 2 * 0.3), radius * (1 - lift / 2), colour)


def sailing_boat(pen: Pen, sail: Colour = WHITE) -> None:
    wake(pen, 34)
    boat = pen.at(0, 0, 1, -3)
    boat.fill("M2 -100 Q-22 -62 -35 -14 L2 -12", sail)
    boat.fill("M2 -100 Q-7 -55 -6 -12.5 L2 -12", pen.dark(sail, 0.16))
    boat.fill("M5 -88 Q34 -50 41 -10 Q22 -17 7 -12 Q13 -50 5 -88", pen.pale(sail, 0.35))
    boat.stroke("M3 -6 3 -106 M3 -12 -36 -13", BROWN, 1.1)
    boat.fill("M3 -106 -10 -103 3 -100", RED)
    boat.fill("M-38 -8 44 -9 Q36 0 24 2 L-30 0", NAVY)
    boat.stroke("M-37 -7.5 42 -8.5", WHITE, 1.1)


def steamer(pen: Pen) -> None:
    x: float
    wake(pen, 100)
    smoke(pen.at(3, -62, 0.9))
    pen.stroke("M62 -14 59 -68 M-100 -12 -108 -36", BROWN, 0.9)
    pen.stroke("M108 -17 59 -66 -80 -38", BROWN, 0.3)
    pen.fill("M-108 -36 -122 -33 -119 -22 -104 -25", RED)
    pen.stroke("M-116.5 -28.4 -110 -29.7 M-114 -32.3 -112.5 -25.8", WHITE, 1.7)
    pen.fill("M1 -32 -2 -60 9 -60 12 -32", GOLD)
    pen.fill("M-1.3 -54 -2.2 -62 8.8 -62 9.7 -54", BLACK)
    pen.box(22, -43, 40, -26, WOOD)
    pen.box(20, -45, 42, -43, WHITE)
    for x in (26, 31, 36):
        pen.box(x - 1.8, -41, x + 1.8, -36, NAVY)
    for x in spread(-76, 52, 24):
        coat = pen.random.choice((RED, NAVY, GOLD, BROWN))
        if not -4 < x < 42:
            pen.taper((x, -27), (x, -31), 1.4, 1.1, coat)
            pen.disc(x, -33.4, 1.1, WOOD)
    for x in spread(-80, -8, 9):
        pen.stroke([(x, -26), (x, -38)], WHITE, 0.5)
    pen.fill("M-84 -37 -80 -40 -6 -40 -4 -37", RED)
    pen.stroke("M-82 -26 -82 -30 58 -30 58 -26", WHITE, 0.6)
    pen.box(-82, -26, 56, -11, pen.dark(WHITE, 0.1))
    pen.box(-86, -27, 60, -25, WHITE)
    for x in spread(-76, 50, 18):
        arch(pen, x, -15, 2.2, 8, NAVY)
    pen.fill("M-104 -13 Q0 -9 110 -17 Q101 -8 99 0 L-94 0 Q-102 -5 -104 -13", WHITE)
    pen.fill("M-98 -3 100 -3 99 0 -94 0", BLACK)
    pen.stroke("M-103 -12 Q0 -8 108 -16", GOLD, 0.9)
    for x in spread(-84, 86, 16):
        pen.disc(x, -7, 1.1, NAVY)
    for radius, colour in ((21, GOLD), (19.6, WHITE)):
        pen.fill([polar(radius, angle, 0, -1) for angle in range(180, 361, 6)], colour)
    for angle in range(192, 350, 13):
        pen.taper(polar(8, angle, 0, -2), polar(16, angle, 0, -2), 0.4, 1.1, RED)
    for x in range(-50, 22, 4):
        pen.oval(x, 0, 4, pen.random.uniform(1, 2.6), WHITE)


def racing_shell(pen: Pen, colour: Colour) -> None:
    wake(pen, 105)
    for x in spread(-54, 54, 4):
        person(
            pen.at(x, 19, -0.5), Outfit(WHITE, WHITE, hat="cap", trim=colour, jersey=True), "row"
        )
    pen.fill("M-116 -6 118 -6 Q100 1 70 1 L-80 1 Q-104 0 -116 -6", WOOD)
    pen.stroke("M-112 -5.6 114 -5.6", CREAM, 0.9)
    for x in spread(-54, 54, 4):
        pen.stroke([(x - 9, -11), (x + 16, 8)], CREAM, 1)
        pen.taper((x + 13, 6), (x + 20, 11), 1, 2, colour)
        pen.oval(x + 20, 12, 7, 1, WHITE, 0.7)
