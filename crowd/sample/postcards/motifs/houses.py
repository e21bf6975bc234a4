"""Houses and the towns that they make. A house is about 100 units tall."""

from collections.abc import Sequence

from crowd.sample.postcards.motifs.plants import tree
from crowd.sample.postcards.palettes import (
    BROWN,
    GREEN,
    LAMP,
    NAVY,
    RED,
    ROOFS,
    SLATE,
    TEAL,
    WALLS,
    WHITE,
    WOOD,
    Colour,
)
from crowd.sample.postcards.pen import Pen, spread


def window(pen: Pen, x: float, y: float, size: float = 1, shutters: Colour | None = None) -> None:
    pane = pen.at(x, y, size)
    lit = pen.palette.night and pen.random.random() < 0.7
    if shutters:
        pane.box(-5.6, -4.5, 5.6, 4.5, shutters)
    pane.box(-3, -4.5, 3, 4.5, LAMP if lit else pen.dark(SLATE, 0.5))
    if abs(pane.across) > 2.4:
        pane.stroke("M0 -4.5 0 4.5 M-3 -1 3 -1 M-3.6 4.7 3.6 4.7", WHITE, 0.6)


def arch(pen: Pen, x: float, bottom: float, half: float, tall: float, colour: Colour) -> None:
    pen.box(x - half, bottom - tall + half, x + half, bottom, colour)
    pen.disc(x, bottom - tall + half, half, colour)


def house(
    pen: Pen, *, timbered: bool = False, gabled: bool = True, walls: Sequence[Colour] = WALLS
) -> None:
    random = pen.random
    wall, roof = random.choice(walls), random.choice(ROOFS)
    floors = random.choice((3, 3, 4))
    eaves, shutters = -floors * 19 - 3, None if timbered else random.choice((GREEN, TEAL, None))
    ridge = eaves - (36 if gabled else 15)
    pen.box(20, eaves, 35, 0, pen.dark(wall, 0.36))
    pen.box(-25, eaves, 25, 0, wall)
    pen.box(15, ridge - 3, 20, eaves, pen.dark(roof))
    if gabled:
        pen.fill(
            [(0, ridge), (12, ridge + 1), (38, eaves + 2), (25, eaves + 2)], pen.dark(roof, 0.2)
        )
        pen.fill([(-25, eaves + 1), (0, ridge), (25, eaves + 1)], wall)
        pen.stroke([(-27, eaves + 2), (0, ridge), (27, eaves + 2)], roof, 3)
        window(pen, 0, eaves - 12, 0.9)
    else:
        pen.box(-25, eaves, 25, eaves + 4, pen.dark(wall))
        pen.fill([(-29, eaves + 1), (-16, ridge), (26, ridge), (38, eaves + 1)], roof)
    for y in range(-19, eaves + 4, -19):
        if timbered:
            frame = (
                "M-25 0 25 0 25 -19 -25 -19 -25 0 M-8 0 -8 -19 M8 0 8 -19 M-25 0 -16 -6 -8 0 0 "
                "-6 8 0 16 -6 25 0 M-25 -6 25 -6"
            )
            pen.at(0, y).stroke(frame, BROWN, 1.2)
        for x in (-16, 0, 16):
            window(pen, x, y - 11.5, 1, shutters)
            if timbered:
                pen.stroke([(x - 3.5, y - 6), (x + 3.5, y - 6)], RED, 2)
    arch(pen, -11, 0, 4.5, 14, BROWN)
    window(pen, 10, -9, 1.1)


def street(
    pen: Pen,
    left: float,
    right: float,
    y: float,
    size: float,
    *,
    timbered: bool = False,
    gabled: float = 0.7,
    walls: Sequence[Colour] = WALLS,
) -> None:
    """A row of houses, of which a share is `gabled`."""
    for x in spread(left, right, round((right - left) / (55 * size)) + 1):
        plot = pen.at(x, y, size * pen.random.uniform(0.94, 1.1))
        house(plot, timbered=timbered, gabled=pen.random.random() < gabled, walls=walls)


def town(
    pen: Pen,
    left: float,
    right: float,
    y: float,
    size: float,
    tiers: int = 3,
    *,
    gabled: float = 0.6,
    walls: Sequence[Colour] = WALLS,
) -> None:
    """Streets stacked up a hill, the lowest at `y`."""
    for tier in reversed(range(tiers)):
        inset, level = tier * (right - left) * 0.09, y - tier * 46 * size
        row = pen.far(pen.haze + 0.08 * tier)
        street(
            row,
            left + inset,
            right - inset,
            level,
            size * (1 - 0.06 * tier),
            gabled=gabled,
            walls=walls,
        )
        for x in (
            left + inset - 34 * size,
            right - inset + 40 * size,
            pen.random.uniform(left + inset, right - inset),
        ):
            tree(row.at(x, level + 12 * size * bool(tier), size * 0.72))


def church(pen: Pen, roof: Colour = NAVY, wall: Colour = WHITE) -> None:
    pen.box(0, -36, 62, 0, pen.dark(wall, 0.12))
    pen.fill("M0 -58 54 -58 66 -34 0 -34", roof)
    for x in (22, 36, 50):
        arch(pen, x, -10, 3, 17, pen.dark(SLATE))
    pen.box(-12, -96, 12, 0, wall)
    pen.box(5, -96, 12, 0, pen.dark(wall))
    pen.fill("M-15 -94 Q-5 -108 0 -160 Q5 -108 15 -94", roof)
    pen.fill("M3 -94 0 -160 Q5 -108 15 -94", pen.dark(roof, 0.4))
    pen.stroke("M0 -158 0 -170 M-3.5 -166 3.5 -166", roof, 1.2)
    arch(pen, -3, -76, 3.2, 14, pen.dark(SLATE))
    pen.ring(-3, -65, 4.5, roof, 1.2)
    arch(pen, -3, 0, 4.5, 16, BROWN)


def chalet(pen: Pen, storeys: int = 2) -> None:
    x: float
    eaves = -20 - 18 * storeys
    pen.oval(8, 0, 78, 4, pen.palette.shadow, 0.25)
    pen.box(-56, -22, 56, 0, WHITE)
    pen.box(16, eaves - 38, 25, eaves - 10, pen.dark(WHITE, 0.15))
    pen.fill([(-56, -20), (-56, eaves), (0, eaves - 30), (56, eaves), (56, -20)], WOOD)
    for y in range(-23, eaves, -3):
        pen.stroke([(-56, y), (56, y)], pen.dark(WOOD, 0.18), 0.4)
    under = [
        (-56, eaves),
        (0, eaves - 30),
        (56, eaves),
        (56, eaves + 8),
        (0, eaves - 21),
        (-56, eaves + 8),
    ]
    pen.fill(under, pen.dark(WOOD, 0.45))
    pen.stroke([(-69, eaves + 6), (0, eaves - 31), (69, eaves + 6)], BROWN, 5)
    for x in (-9, 9):
        window(pen, x, eaves - 7, 1, GREEN)
    for y in range(-20, eaves, -18):
        for x in spread(-42, 42, 6):
            window(pen, x, y - 12, 1, GREEN)
        pen.box(-59, y - 5, 59, y + 1, BROWN)
        for x in range(-57, 58, 3):
            pen.box(x - 0.5, y - 3.5, x + 0.5, y, WOOD)
            pen.disc(x, y - 5.5, 1.7, GREEN)
            pen.disc(x + 1, y - 6 + pen.random.uniform(-1, 1), 1.2, RED)
    arch(pen, 0, 0, 6, 16, BROWN)
    for x in (-40, -22, 22, 40):
        window(pen, x, -10, 1, RED)
