"""What runs on wheels, heading right."""

from crowd.sample.postcards.motifs.boats import smoke
from crowd.sample.postcards.motifs.houses import arch
from crowd.sample.postcards.motifs.people import Outfit, person
from crowd.sample.postcards.palettes import (
    BLACK,
    BROWN,
    CREAM,
    GOLD,
    LAMP,
    NAVY,
    RED,
    SKY,
    SLATE,
    WHITE,
    WOOD,
    Colour,
)
from crowd.sample.postcards.pen import Pen, polar, spread


def wheel(pen: Pen, x: float, y: float, radius: float, spokes: Colour, tyre: float = 0.16) -> None:
    for angle in range(0, 180, 22):
        pen.stroke(
            [polar(radius, angle, x, y), polar(-radius, angle, x, y)], spokes, radius * tyre / 2.6
        )
    pen.ring(x, y, radius * (1 - tyre), spokes, radius * tyre * 0.7)
    pen.ring(x, y, radius * (1 - tyre / 3), BLACK, radius * tyre)
    pen.disc(x, y, radius * tyre * 1.2, spokes)


def locomotive(pen: Pen, colour: Colour) -> None:
    smoke(pen.at(42, -68, 1))
    pen.fill("M38 -44 37 -62 34 -67 50 -67 47 -62 46 -44", BLACK)
    pen.box(35, -64, 49, -62, GOLD)
    arch(pen, 10, -44, 6, 14, GOLD)
    arch(pen, -10, -44, 3, 10, GOLD)
    pen.box(-24, -47, 40, -20, colour)
    pen.box(-24, -44, 40, -41, pen.pale(colour))
    pen.box(-24, -28, 40, -20, pen.dark(colour))
    pen.fill("M34 -48 51 -48 Q58 -34 51 -19 L34 -19", BLACK)
    for x in (-6, 22, 34):
        pen.stroke([(x, -47), (x, -20)], GOLD, 0.9)
    pen.stroke("M-22 -36 48 -36", CREAM, 0.6)
    pen.box(-54, -60, -22, -19, colour)
    pen.fill("M-59 -59 Q-38 -68 -18 -59", BLACK)
    for x in (-45, -32):
        arch(pen, x, -42, 4.6, 14, GOLD)
        arch(pen, x, -42.7, 3.8, 12.5, pen.pale(SKY))
    pen.stroke("M-50 -38 -26 -38 -26 -24 -50 -24 -50 -38", GOLD, 0.6)
    pen.box(-52, -19, 52, -9, BLACK)
    pen.box(-58, -21, 59, -17, RED)
    pen.taper((57, -16), (63, -16), 1, 2, BLACK)
    pen.disc(55, -25, 3, LAMP)
    for x in (-34, -7, 20):
        wheel(pen, x, -12, 12, RED)
    wheel(pen, 46, -6.5, 6.5, RED)
    pen.box(36, -17, 52, -9, SLATE)
    pen.stroke("M-31 -7 23 -7 38 -13", CREAM, 1.7)


def carriage(pen: Pen, colour: Colour) -> None:
    x: float
    pen.box(-56, -14, 56, -8, BLACK)
    for x in (-32, 32):
        wheel(pen, x, -7, 7, SLATE)
    pen.box(-52, -52, 52, -12, CREAM)
    pen.box(-52, -30, 52, -12, colour)
    pen.box(-52, -16, 52, -12, pen.dark(colour))
    pen.stroke("M-48 -26 48 -26 48 -19 -48 -19 -48 -26", GOLD, 0.5)
    pen.fill("M-56 -51 Q-52 -58 -40 -58 L40 -58 Q52 -58 56 -51", SLATE)
    for x in spread(-42, 42, 7):
        pen.box(x - 5.6, -48.6, x + 5.6, -31.4, WOOD)
        pen.box(x - 4.8, -47.8, x + 4.8, -32.2, NAVY)
        pen.fill([(x - 4.8, -47.8), (x + 3, -47.8), (x - 4.8, -36)], SKY, 0.45)


def tram(pen: Pen) -> None:
    pen.oval(0, 0, 80, 2.5, pen.palette.shadow, 0.4)
    pen.stroke("M0 -62 -24 -90 M-30 -90 -18 -90", BLACK, 1)
    pen.stroke("M-200 -91 200 -91", BLACK, 0.35)
    for end in (pen, pen.at(0, 0, -1)):
        end.fill("M50 -30 69 -30 Q72 -20 68 -10 L50 -10", RED)
        end.box(54, -51, 68, -30, SKY, 0.5)
        end.stroke("M68 -30 68 -51 M60 -12 60 -51", CREAM, 1.3)
        end.fill("M40 -57 Q66 -57 73 -50 L40 -50", SLATE)
        end.disc(70.5, -22, 2.4, LAMP)
        end.stroke("M54 -8 74 -8", BLACK, 1.8)
    carriage(pen, RED)
    pen.box(-36, -63, 36, -58, CREAM)
    pen.box(-39, -65, 39, -63, SLATE)
    for x in spread(-30, 30, 9):
        pen.box(x - 2.4, -62, x + 2.4, -59.5, NAVY)


def motor_car(pen: Pen, colour: Colour, *, racing: bool = False) -> None:
    pen.oval(0, 0, 70, 2.6, pen.palette.shadow, 0.4)
    if racing:
        person(pen.at(-18, 3, 0.5), Outfit(WHITE, WHITE, hat="cap", trim=BROWN, jersey=True), "row")
        pen.fill("M-72 -20 Q-52 -34 -28 -32 Q-18 -23 -6 -33 L54 -30 58 -11 -44 -9", colour)
    else:
        pen.fill("M-52 -30 Q-54 -57 -42 -58 L8 -58 12 -32", BLACK)
        pen.fill("M-43 -53 -21 -53 -21 -36 -45 -36 M-17 -53 5 -53 7.5 -36 -17 -36", pen.pale(SKY))
        pen.fill("M-54 -34 14 -34 54 -32 56 -11 -48 -11 Q-56 -18 -54 -34", colour)
        pen.stroke("M-19 -33 -19 -13 M10 -33 10 -13 M-15 -29 -11 -29", pen.dark(colour, 0.5), 0.6)
    pen.stroke("M-44 -28 53 -28", pen.pale(colour, 0.5), 0.8)
    for x in range(16, 34, 3):
        pen.stroke([(x, -25), (x, -18)], pen.dark(colour, 0.5), 0.8)
    pen.stroke("M55 -32 57 -12", GOLD, 2.6)
    pen.oval(60, -27, 2.4, 4, LAMP)
    if racing:
        pen.disc(-5, -19, 6.4, WHITE)
        pen.stroke("M-7.5 -22.5 -2.5 -22.5 -5.5 -15", BLACK, 1.2)
    else:
        pen.stroke("M-56 -12 C-52 -33 -22 -33 -18 -9 L14 -9 C28 -12 30 -34 56 -21", BLACK, 3)
    for x in (-37, 42):
        pen.disc(x, -12, 12, pen.dark(colour, 0.7))
        wheel(pen, x, -12, 12, CREAM, 0.24)


def bicycle(pen: Pen, colour: Colour) -> None:
    for x in (-30, 30):
        wheel(pen, x, -19, 19, SLATE, 0.09)
    pen.stroke("M-30 -19 -4 -17 -13 -46 -30 -19 M-4 -17 22 -44 -12 -43 M30 -19 20 -52", colour, 1.7)
    pen.stroke("M20 -52 27 -53 Q32 -50 27 -46 M-18 -49 -9 -49", BLACK, 2)


def cyclist(pen: Pen, jersey: Colour) -> None:
    pen.oval(0, 0, 50, 2, pen.palette.shadow, 0.3)
    bicycle(pen, pen.dark(jersey))
    person(
        pen.at(-13, -9, 0.9),
        Outfit(jersey, BLACK, hat="cap", trim=WHITE, shorts=True, jersey=True),
        "pedal",
    )
