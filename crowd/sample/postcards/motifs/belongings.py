"""What people hold, play, herd and work at, on the scale of a person."""

from crowd.sample.postcards.motifs.people import Outfit, person
from crowd.sample.postcards.motifs.vehicles import wheel
from crowd.sample.postcards.palettes import (
    BLACK,
    BLUE,
    BROWN,
    CREAM,
    GOLD,
    GREEN,
    NAVY,
    RED,
    ROOFS,
    ROSE,
    SLATE,
    TEAL,
    VIOLET,
    WHITE,
    WOOD,
    Colour,
)
from crowd.sample.postcards.pen import Pen, spread


def skier(pen: Pen, outfit: Outfit) -> None:
    for step in range(16):
        x, y = -30 - step * 3.4, -pen.random.uniform(0, 1) * step * 1.5
        pen.disc(x, y, pen.random.uniform(1.5, 5), WHITE, 0.85)
    pen.oval(0, 3, 52, 2.4, pen.palette.zenith, 0.3)
    pen.stroke("M-44 -1 40 -1 Q48 -1 51 -7 M-36 1.6 48 1.6 Q56 1.6 59 -4.4", WOOD, 1.8)
    pen.stroke("M34 -57 12 -6", BROWN, 0.9)
    person(pen, outfit, "ski")
    pen.stroke("M-7 -59 -44 -22 M-43 -27 -38 -23", BROWN, 0.9)


def alphorn(pen: Pen) -> None:
    horn = "M1.4 -86.2 Q60 -44 104 -12 Q112 -8 116 -22 L131 -13 Q120 8 100 -3 Q56 -40 0.8 -85.2"
    pen.fill(horn, GOLD)
    pen.stroke("M4 -85.6 Q56 -41 100 -3.6 Q112 2 122 -3", WOOD, 1)
    pen.stroke("M38.6 -59 37 -56.6 M70.6 -35.6 68 -31.6 M98 -15.6 94.6 -9", BROWN, 1.4)
    pen.at(123.5, -17.5, 1, 31).oval(0, 0, 9.4, 3, BROWN)
    pen.disc(112, -6, 2, RED)


def bagpipes(pen: Pen) -> None:
    for end in ((-27, -112), (-30, -98), (-17, -110)):
        pen.stroke([(-9, -70), end], BLACK, 1.5)
        pen.disc(*end, 1.5, WHITE)
        pen.disc((end[0] - 9) / 2, (end[1] - 70) / 2, 1.2, WHITE)
    pen.stroke("M-27 -94 Q-26 -100 -24 -105 Q-20 -101 -16 -104", RED, 0.7)
    pen.stroke("M1 -86 -5 -72 M-2 -66 3 -46", BLACK, 1.2)
    pen.at(-9, -68, 1, 25).oval(0, 0, 9, 6, RED)
    pen.stroke("M-16 -70 -3 -64 M-12 -73 -13 -65 M-6 -71 -8 -63", NAVY, 0.9)


def drum(pen: Pen) -> None:
    shell = pen.at(11, -47, 1, 12)
    shell.box(-9, -9, 9, 9, CREAM)
    shell.stroke("M-9 -8 -6 8 -3 -8 0 8 3 -8 6 8 9 -8", BROWN, 0.6)
    shell.stroke("M-9 -9 9 -9 M-9 9 9 9", RED, 2.2)
    pen.stroke("M22 -61 11 -58", WOOD, 1)


def trumpet(pen: Pen) -> None:
    pen.stroke("M4 -86 22 -88 M10 -86.6 Q8 -81 14 -82 Q22 -82 19 -87.6", GOLD, 1.4)
    pen.fill("M20 -88.8 Q27 -89.6 30 -94 L31 -83.4 Q27 -87 20 -86.8", GOLD)


def parasol(pen: Pen, colour: Colour) -> None:
    shade = pen.at(0, -58, 1, -20)
    shade.stroke("M0 0 0 -60", BROWN, 0.7)
    shade.fill(
        "M-27 -38 C-22 -62 22 -62 27 -38 Q20 -42 13 -37 Q7 -41 0 -37 Q-7 -41 -13 -37 Q-20 -42 "
        "-27 -38",
        colour,
    )
    shade.fill(
        "M0 -56 Q11 -52 13 -37 Q7 -41 0 -37 M0 -56 Q-20 -55 -27 -38 Q-20 -42 -13 -37 Q-11 -52 0 "
        "-56",
        pen.pale(colour),
    )


def basket(pen: Pen, fruit: Colour = VIOLET) -> None:
    for _ in range(60):
        x = pen.random.uniform(-9, 9)
        y = -12 - pen.random.uniform(0, 6) * (1 - x * x / 100)
        pen.disc(x, y, 1.5, pen.dark(fruit, pen.random.choice((0, 0.2, 0.45))))
    pen.fill("M-11 -12 11 -12 8 0 -8 0", WOOD)
    pen.stroke(
        "M-10.6 -12 10.6 -12 M-9.6 -8 9.6 -8 M-8.6 -4 8.6 -4 M-5 -12 -4 0 M0 -12 0 0 M5 -12 4 0",
        BROWN,
        0.5,
    )


def cow(pen: Pen, hide: Colour = WOOD) -> None:
    """A cow dressed for the descent from the alp, with flowers and the big bell."""
    x: float
    pen.oval(0, 0, 46, 2.5, pen.palette.shadow, 0.25)
    for x, stride, shade in ((-22, 6, 0.3), (16, -5, 0.3), (-30, -4, 0), (24, 4, 0)):
        pen.taper((x, -34), (x + stride, -3), 6, 2.4, pen.dark(hide, shade))
        pen.box(x + stride - 2.8, -3, x + stride + 3.2, 0, BLACK)
    pen.stroke("M-36 -56 Q-44 -46 -42 -26", hide, 1.6)
    pen.oval(-42, -24, 2, 4.4, BROWN)
    pen.disc(-16, -26, 5.4, ROSE)
    pen.fill(
        "M-36 -58 Q-6 -54 22 -60 L44 -62 44 -44 Q34 -38 28 -27 Q0 -20 -34 -30 Q-40 -44 -36 -58",
        hide,
    )
    pen.fill(
        "M-22 -56.6 -4 -56.4 Q2 -44 -9 -40 Q-24 -40 -22 -56.6 M4 -24.6 Q4 -42 16 -38 Q22 -32 19 "
        "-25.6",
        WHITE,
    )
    pen.stroke("M29 -59 35 -38", BLACK, 5)
    pen.fill("M31 -37 40 -37 Q45 -28 42 -22 L29 -22 Q26 -28 31 -37", GOLD)
    pen.stroke("M42 -64 Q36 -66 36 -72 M50 -64 Q56 -66 56 -72", CREAM, 1.8)
    pen.oval(36, -60, 5, 2.4, pen.dark(hide))
    pen.taper((46, -58), (53, -46), 7.4, 5, WHITE)
    pen.oval(54, -44, 5.2, 4, ROSE)
    pen.disc(46, -56, 1.1, BLACK)
    pen.disc(55.5, -44.6, 0.8, BROWN)
    pen.fill("M39 -64 46 -86 53 -64", GREEN)
    for x, y, colour in (
        (41, -66, RED),
        (46, -66, WHITE),
        (51, -66, RED),
        (43.5, -71, GOLD),
        (48.5, -71, ROSE),
        (46, -77, RED),
    ):
        pen.disc(x, y, 2.7, colour)


def pot(pen: Pen, colour: Colour) -> None:
    belly, neck = pen.random.uniform(7, 13), pen.random.uniform(2, 4)
    for side, tone in ((1, pen.dark(colour, 0.16)), (-1, pen.lit(colour))):
        pen.at(0, 0, side).fill(
            f"M0 0 4 0 C{belly} -7 {belly} -12 {neck} -15 L{neck + 1.4} -19 0 -19", tone
        )
    pen.stroke([(-belly * 0.66, -9), (belly * 0.66, -9)], CREAM, 0.9)


def workshop(pen: Pen, wall: Colour) -> None:
    """Walls and a floor around whatever has been drawn in the window, at the upper left."""
    right, bottom = pen.width, pen.height
    pen.wash(
        f"M0 0 {right} 0 {right} {bottom} 0 {bottom} 0 340 330 340 330 70 70 70 70 340 0 340",
        pen.dark(wall, 0.25),
        wall,
    )
    pen.stroke("M70 70 330 70 330 340 70 340 70 70 M200 70 200 340 M70 190 330 190", WHITE, 9)
    pen.box(52, 340, 348, 356, WOOD)
    pen.box(0, 0, right, 26, BROWN)
    pen.box(0, 560, right, bottom, pen.dark(WOOD, 0.2))
    for x in spread(-300, right + 300, 17):
        pen.stroke([(right / 2 + (x - right / 2) * 0.72, 560), (x, bottom)], BROWN, 1.5)
    pen.fill("M330 70 860 660 330 660 70 340 330 340", pen.palette.light, 0.13)
    for y in (170, 310):
        pen.box(800, y, right - 40, y + 12, BROWN)


def shelved_pots(pen: Pen) -> None:
    for y in (170, 310):
        for x in spread(840, 1060, 4):
            pot(
                pen.at(x, y, pen.random.uniform(3.2, 4.6)),
                pen.random.choice((BLUE, TEAL, GOLD, ROOFS[2])),
            )


def stool(pen: Pen) -> None:
    pen.stroke("M-10 -44 8 -44 M-7 -44 -11 -22 M5 -44 7 -22", BROWN, 2.6)


def potters_wheel(pen: Pen) -> None:
    pen.stroke("M37 -46 37 -24", SLATE, 2.6)
    pen.oval(37, -23.6, 15, 2.6, BROWN)
    pen.oval(37, -47, 13, 2, SLATE)
    pot(pen.at(37, -48, 1.05), ROOFS[2])


def spinning_wheel(pen: Pen) -> None:
    pen.stroke(
        "M36 -40 74 -34 M40 -39 36 -22 M70 -34 75 -22 M62 -36 62 -57 M40 -40 39 -60", BROWN, 2
    )
    wheel(pen, 62, -57, 18, WOOD, 0.1)
    pen.stroke("M31 -60 39 -60 60 -75 M39 -58 58 -39.5", WHITE, 0.4)
    pen.oval(39, -60, 3.6, 2.2, WHITE)
