"""What is put up for a festival."""

from collections.abc import Sequence
from itertools import cycle

from crowd.sample.postcards.lettering import letter
from crowd.sample.postcards.palettes import (
    BLACK,
    BRIGHTS,
    BROWN,
    CREAM,
    GOLD,
    GREEN,
    LAMP,
    ORANGE,
    RED,
    WHITE,
    WINE,
    WOOD,
    Colour,
)
from crowd.sample.postcards.pen import Pen, Point, polar, spread


def bunting(
    pen: Pen,
    left: float,
    right: float,
    colours: Sequence[Colour] = BRIGHTS,
    *,
    lanterns: bool = False,
) -> None:
    """A string across the picture, from one height to another."""
    shares = spread(0, 1, int(pen.width / (56 if lanterns else 38)))
    string = [(t * pen.width, left + (right - left) * t + 240 * t * (1 - t)) for t in shares]
    pen.stroke(string, pen.palette.shadow, 1.5)
    for t, (x, y), colour in zip(shares, string, cycle(colours)):
        if lanterns:
            glow(pen.at(x, y + 12), 26)
            pen.oval(x, y + 12, 10, 12, pen.pale(colour, 0.25))
            pen.oval(x, y + 12, 4.5, 10, LAMP)
        else:
            slope = (right - left + 240 * (1 - 2 * t)) / pen.width
            pen.at(x, y, 1, slope * 55).fill("M-14 0 14 0 0 34", colour)


def glow(pen: Pen, radius: float) -> None:
    for share in (1, 0.7, 0.45):
        pen.disc(0, 0, radius * share, LAMP, 0.1)


def flag(pen: Pen, colour: Colour) -> None:
    pen.stroke("M0 0 0 -100", CREAM, 1.4)
    pen.fill("M0 -99 C10 -104 18 -92 32 -96 L25 -88 32 -80 C18 -76 10 -88 0 -83", colour)
    pen.disc(0, -101, 1.8, GOLD)


def banner(pen: Pen, text: str, half: float, tall: float) -> None:
    pen.stroke([(-half, 0), (-half, -tall - 8)], BROWN, 7)
    pen.stroke([(half, 0), (half, -tall - 8)], BROWN, 7)
    pen.box(-half, -tall, half, 58 - tall, RED)
    letter(pen.at(0, 32 - tall), text, WHITE, height=28, most_width=half * 1.7, weight=1.9)


def canopy(pen: Pen, half: float, eaves: float, top: float, ridge: float, colour: Colour) -> None:
    edges = spread(-1, 1, 12)
    for left, right, stripe in zip(edges, edges[1:], cycle((colour, WHITE))):
        tone = pen.dark(stripe, max(0, left) * 0.3)
        pen.disc((left + right) / 2 * half, eaves, half / 11, pen.dark(tone, 0.12))
        pen.fill(
            [
                (left * half, eaves),
                (left * ridge, top),
                (right * ridge, top),
                (right * half, eaves),
            ],
            tone,
        )


def tent(pen: Pen, colour: Colour) -> None:
    flag(pen.at(0, -70, 0.3), colour)
    pen.box(-52, -40, 52, 0, CREAM)
    for x in range(-52, 50, 16):
        pen.box(x, -40, x + 8, 0, pen.dark(colour, 0.1))
    pen.fill("M0 -38 Q4 -12 16 0 L-16 0 Q-4 -12 0 -38", pen.dark(BROWN))
    canopy(pen, 58, -40, -74, 1, colour)


def stall(pen: Pen, colour: Colour) -> None:
    glow(pen.at(0, -38), 75)
    pen.box(-42, -58, 42, 0, WOOD)
    pen.box(-38, -58, 38, -24, LAMP)
    for x in spread(-32, 32, 8):
        pen.disc(x, -28, 3.6, pen.random.choice((RED, GREEN, ORANGE, BROWN)))
        pen.stroke([(x, -56), (x, -46)], BROWN, 0.4)
        pen.disc(x, -45, 2.3, pen.random.choice((RED, WHITE, GREEN)))
    pen.box(-44, -25, 44, -21, BROWN)
    canopy(pen, 48, -57, -78, 38, colour)


def carousel(pen: Pen) -> None:
    glow(pen.at(0, -35), 90)
    flag(pen.at(0, -88, 0.26), GOLD)
    pen.box(-56, -58, 56, -6, LAMP, 0.55)
    pen.box(-9, -58, 9, -6, WINE)
    for x, lift in zip(spread(-46, 46, 5), cycle((-24, -32))):
        pen.stroke([(x, -58), (x, -6)], GOLD, 1.2)
        horse = pen.at(x, lift)
        horse.fill("M-8 -3 3 -3 6 -11 8 -12 13 -7 12 -5 8 -6 7 2 -7 3", WHITE)
        horse.stroke("M-7 1 -11 7 M-4 2 -6 8 M5 1 10 3 9 7 M-8 -2 -12 1", WHITE, 1.4)
        horse.box(-3, -3.5, 2, 1, RED)
    pen.box(-62, -7, 62, 0, RED)
    canopy(pen, 64, -58, -90, 1, RED)
    for x in spread(-58, 58, 12):
        pen.disc(x, -59, 1.5, LAMP)


def big_wheel(pen: Pen) -> None:
    for radius in (80, 70, 34):
        pen.ring(0, -96, radius, WHITE, 1.2)
    for angle, colour in zip(range(10, 370, 24), cycle((RED, GOLD, ORANGE))):
        x, y = polar(80, angle, 0, -96)
        pen.stroke([(0, -96), (x, y)], WHITE, 0.7)
        cabin = pen.at(x, y)
        cabin.stroke("M-4.5 3 -4.5 9 M4.5 3 4.5 9", BLACK, 0.5)
        cabin.fill("M-7 4 0 -1 7 4 M-6.5 8 6.5 8 5 14 -5 14", colour)
        pen.disc(*polar(70, angle, 0, -96), 1.4, LAMP)
    pen.stroke("M-32 0 0 -96 32 0 M-21 -32 21 -32", WINE, 3)
    pen.disc(0, -96, 5.5, GOLD)


def maypole(pen: Pen, top: Point, hands: Sequence[Point], ground: float) -> None:
    x, y = top
    pen.stroke([top, (x, ground)], WHITE, 12)
    for height in range(int(y) + 20, int(ground), 26):
        pen.stroke([(x - 4, height), (x + 4, height - 8)], RED, 5)
    for (u, v), colour in zip(hands, cycle(BRIGHTS)):
        pen.stroke(f"M{x} {y} Q{(x + u) / 2} {(y + v) / 2 + 46} {u} {v}", colour, 4.5)
    for angle in range(0, 360, 15):
        u, v = polar(44, angle)
        pen.disc(x + u, y + 12 + v * 0.3, 9, GREEN)
        pen.disc(x + u + 2, y + 10 + v * 0.3, 4, pen.random.choice((WHITE, RED, GOLD)))
    pen.disc(x, y - 14, 11, GOLD)


def flame(pen: Pen) -> None:
    glow(pen.at(0, -40), 120)
    tongue = (
        "M0 0 C-44 0 -40 -36 -27 -58 Q-24 -44 -17 -42 Q-20 -76 4 -104 Q2 -76 18 -56 Q24 -62 24 "
        "-72 C46 -36 40 0 0 0"
    )
    for scale, colour in ((1, (214, 72, 44)), (-0.76, (243, 148, 54)), (0.46, LAMP)):
        pen.at(0, 0, scale).fill(tongue, colour)


def confetti(pen: Pen, colours: Sequence[Colour] = BRIGHTS) -> None:
    for _ in range(190):
        x, y = pen.random.uniform(0, pen.width), pen.random.uniform(0, pen.height)
        pen.disc(x, y, pen.random.uniform(1.2, 3), pen.random.choice(colours))
