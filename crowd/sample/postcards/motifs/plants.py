"""Trees and foliage. A tree is 100 units tall."""

from crowd.sample.postcards.palettes import BROWN, LEAF, WOOD, Colour, mix
from crowd.sample.postcards.pen import Pen, polar, spread, trace


def fir(pen: Pen, colour: Colour | None = None, *, snow: bool = False) -> None:
    if colour:
        pen.fill(
            "M0 -100 11 -66 6 -67 18 -36 11 -38 25 0 -25 0 -11 -38 -18 -36 -6 -67 -11 -66", colour
        )
        return
    green = pen.palette.forest
    pen.box(-1.8, -14, 1.8, 0, pen.dark(BROWN))
    for y, scale in zip((-8, -24, -39, -53, -66, -78, -88), spread(1, 0.26, 7), strict=True):
        bough = pen.at(0, y, scale)
        bough.fill(
            "M0 -44 Q8 -16 27 -1 L17 -2 14 2 6 -1 0 3 -6 -1 -14 2 -17 -2 -27 -1 Q-8 -16 0 -44",
            pen.dark(green, 0.4),
        )
        lit = pen.palette.light if snow else pen.pale(green, 0.1)
        bough.fill("M0 -44 2 -9 -5 -4 -8 -8 -15 -3 -16 -6 -27 -1 Q-8 -16 0 -44", lit)


def tree(pen: Pen, colour: Colour | None = None) -> None:
    leaves = colour or mix(pen.palette.forest, LEAF, 0.4)
    pen.fill("M-5 0 Q-1 -20 -3 -50 L3 -50 Q2 -20 6 0", pen.dark(BROWN))
    crown = (
        (-22, -46, 17),
        (22, -47, 18),
        (0, -52, 20),
        (-15, -68, 19),
        (16, -70, 17),
        (0, -82, 17),
    )
    for x, y, radius in crown:
        pen.disc(x, y, radius, pen.dark(leaves, 0.35))
    for x, y, radius in crown:
        pen.disc(x - 3, y - 4, radius * 0.78, leaves)
    for _ in range(min(110, int(abs(pen.across) * 22))):
        x, y, radius = pen.random.choice(crown)
        u, v = polar(radius * pen.random.uniform(0.5, 1), pen.random.uniform(0, 360))
        tone = pen.pale(leaves, 0.2) if u + v < -6 else pen.dark(leaves, 0.3 * (u + v > 8))
        pen.oval(x + u, y + v, 4.2, 2.6, tone)


def cypress(pen: Pen) -> None:
    pen.fill("M0 -100 C9 -74 15 -16 3 0 L-3 0 C-15 -16 -9 -74 0 -100", pen.dark(pen.palette.forest))
    pen.fill("M0 -100 Q2 -40 -3 0 C-15 -16 -9 -74 0 -100", pen.pale(pen.palette.forest, 0.1))


def palm(pen: Pen) -> None:
    pen.fill("M-3.5 0 Q-3 -50 8 -84 L11 -84 Q2 -50 3.5 0", pen.dark(WOOD, 0.4))
    for side in (1, -1):
        for turn in (-62, -32, -4, 26, 52):
            frond = pen.at(9.5, -84, side).at(0, 0, 1, turn + pen.random.uniform(-6, 6))
            green = pen.pale(pen.palette.forest, 0.12) if side < 0 else pen.dark(pen.palette.forest)
            rib = "M0 0 Q18 -12 38 3"
            frond.stroke(rib, green, 0.9)
            for x, y in trace(rib)[0][2:]:
                frond.fill([(x - 3, y), (x + 2.5, y + 7), (x, y), (x + 3, y - 4)], green)


def bough(pen: Pen, leaves: Colour, fruit: Colour | None = None) -> None:
    """A branch that hangs into the picture from its top left corner."""
    random = pen.random
    for twig in (
        "M-10 14 Q130 10 300 62",
        "M50 16 Q110 60 150 126",
        "M-10 40 Q30 90 44 170",
        "M130 24 Q230 -6 350 10",
    ):
        pen.stroke(twig, pen.dark(BROWN), 3.5)
        for x, y in trace(twig)[0] * 3:
            leaf = pen.at(x, y, random.uniform(0.7, 1.15), random.uniform(-50, 170))
            tone = pen.dark(leaves, random.choice((0, 0.2, 0.45)))
            leaf.fill("M0 0 Q16 -13 38 0 Q16 13 0 0", tone)
        if fruit:
            for x, y in trace(twig)[0][4::4]:
                pen.disc(x, y + 18, 11, pen.dark(fruit, 0.2))
                pen.disc(x - 1.5, y + 16.5, 9, fruit)
