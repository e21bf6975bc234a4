"""Faces and hats, with the origin in the middle of the face."""

from crowd.sample.postcards.palettes import (
    BLACK,
    BROWN,
    CREAM,
    GOLD,
    GREEN,
    NAVY,
    RED,
    WHITE,
    Colour,
    mix,
)
from crowd.sample.postcards.pen import Pen

# Shapes from back to front. A colour of None is the outfit's trim.
HATS: dict[str, tuple[tuple[str, Colour | None], ...]] = {
    "": (),
    "boater": (
        ("M-10 -3.4 -5.6 -5 -5.4 -9.6 5.4 -9.6 5.6 -5 10 -3.4", CREAM),
        ("M-5.6 -4.8 -5.5 -6.8 5.5 -6.8 5.6 -4.8", None),
    ),
    "cap": (("M-5.8 -2.6 C-8 -10 6 -10.5 6.4 -4.8 L9.6 -2.8 Q2 -4.4 -5.8 -2.6", None),),
    "skipper": (
        ("M-5.6 -4 -7.4 -8 Q0 -11 7.4 -8 L5.6 -4", NAVY),
        ("M-5.8 -5 5.8 -5 7.4 -2.4 Q1 -3.6 -5.8 -3.2", BLACK),
        ("M-0.4 -7.8 1.8 -7.8 1.8 -6.4 0.7 -5.6 -0.4 -6.4", GOLD),
    ),
    "cloche": (("M-7.6 0 -6.2 -3 C-7 -11.5 7 -11.5 6.2 -4 L8 -2.4 Q0 -4.6 -7.6 0", None),),
    "sun": (
        (
            "M-13.5 -0.6 Q-10 -4.6 -5.6 -5.6 C-5.6 -11.6 5 -12 5.6 -6.4 Q11 -6.4 13.5 -3.6 Q0 "
            "-5 -13.5 -0.6",
            CREAM,
        ),
        ("M-5.7 -5 -5.3 -7.2 5.1 -8 5.7 -6", None),
    ),
    "alpine": (
        ("M-4 -6 Q-10 -10 -8.6 -16 Q-4 -12 -3 -6", WHITE),
        ("M-9 -3 -5.4 -5 -3.6 -11 3.6 -10.6 5.4 -5 9 -3.4", GREEN),
        ("M-5.4 -4.8 -5 -6.4 5 -6.4 5.4 -4.8", None),
    ),
    "felt": (
        ("M-10 -3 -5.6 -5 Q-5 -9.6 0 -9.4 Q5 -9.6 5.6 -5 L10 -3", BLACK),
        ("M-5.6 -4.8 -5.2 -6.4 5.2 -6.4 5.6 -4.8", None),
    ),
    "wool": (
        ("M-5.8 -3 C-7 -12 7 -12 5.8 -3", None),
        ("M-6 -2.6 -6 -5 6 -5 6 -2.6 M0 -9 C-5 -14 5 -14 0 -9", WHITE),
    ),
    "scholar": (
        ("M-5.4 -3.6 -5.4 -7 -11 -8.4 0 -11.4 11 -8.4 5.4 -7 5.4 -3.6", BLACK),
        ("M8.4 -8.4 9 -8.4 9.6 -2 8 -2", GOLD),
    ),
    "bonnet": (
        ("M-6 -2.6 C-12 -22 10 -24 6.4 -2.6", BLACK),
        ("M-6.1 -2.6 -6.6 -5.2 6.7 -5.2 6.4 -2.6", None),
        ("M-6 -6 Q-11 -14 -7 -21 Q-4 -14 -6 -6", WHITE),
    ),
    "jester": (
        (
            "M-6 -3 Q-7 -10 -14 -6 Q-10 -17 -2 -9 Q-3 -16 2 -20 Q3 -14 3 -9 Q11 -17 15 -6 Q7 "
            "-10 6 -3",
            None,
        ),
        ("M-6 -2.6 -6 -5 6 -5 6 -2.6", GOLD),
        ("M-5 -1.6 5.4 -1.6 5.4 0.4 13 3 4 3.4 Q0 5 -5 1.6", WHITE),
        ("M-2 -0.8 0 -0.8 0 0.8 -2 0.8 M2 -0.8 4 -0.8 4 0.8 2 0.8", BLACK),
    ),
    "bow": (
        (
            "M0 -7 C-8 -19 -19 -15 -17 -4 Q-16 5 -8 1 Q-7 -5 0 -5 Q7 -5 8 1 Q16 5 17 -4 C19 -15 "
            "8 -19 0 -7",
            BLACK,
        ),
        ("M-2 -10 2 -10 2 -5 -2 -5", None),
    ),
    "coiffe": (
        (
            "M-4.8 -5.4 -3.4 -24 Q0 -28 3.4 -24 L4.8 -5.4 Q0 -7.4 -4.8 -5.4 M-5.4 -5 Q-11 4 -9 "
            "13 L-7 12 Q-8.4 4 -4.6 -5",
            WHITE,
        ),
    ),
    "bollenhut": (("M-14 -2.6 Q0 -10 14 -2.6 Q0 -5 -14 -2.6", WHITE),),
    "wreath": (),
}


def head(
    pen: Pen, skin: Colour, hair: Colour, hat: str, trim: Colour, *, long_hair: bool, beard: bool
) -> None:
    if long_hair:
        pen.fill("M0 -7.6 C-9 -7.6 -8.6 6 -4.6 6.4 L4.6 6.4 C8.6 6 9 -7.6 0 -7.6", hair)
    pen.fill("M-2 3 2 3 2.2 8.2 Q0 10.4 -2.2 8.2", pen.dark(skin, 0.14))
    pen.fill(
        "M-4.9 -2 C-5 -8.6 5 -8.6 5 -2 C5.2 3.4 3 6.4 0.6 6.4 C-2.4 6.4 -4.9 3.4 -4.9 -2", skin
    )
    if abs(pen.across) > 1.8:
        face(pen, skin, hair, lipstick=long_hair, beard=beard)
    if long_hair:
        pen.fill("M-5.4 1.6 C-8 -10 8 -10 5.4 1 Q4.6 -3.4 1.4 -4.8 Q-3.6 -3.6 -5.4 1.6", hair)
    else:
        pen.fill("M-4.8 1 C-8 -10 7.6 -10 5.1 -1 L4 -4.2 Q0 -3.2 -3.4 -4.2", hair)
    for shape, colour in HATS[hat]:
        pen.fill(shape, colour or trim)
    if hat == "bollenhut":
        for x, y in ((-4, -12), (4, -12), (-8, -7.6), (8, -7.6), (0, -8.6)):
            pen.disc(x, y, 4, pen.dark(RED))
            pen.disc(x - 0.4, y - 0.5, 3.4, RED)
    elif hat == "coiffe":
        for y in range(-23, -7, 3):
            pen.at(0, y).stroke("M-2.6 0 -1.3 1.2 0 0 1.3 1.2 2.6 0", pen.dark(WHITE, 0.3), 0.25)
    elif hat == "wreath":
        for x in range(-6, 7, 2):
            pen.disc(x, -7 + x * x / 14, 1.5, WHITE if x % 4 else trim)


def face(pen: Pen, skin: Colour, hair: Colour, *, lipstick: bool, beard: bool) -> None:
    for x in (-2.6, 3.3):
        pen.disc(x, 2.1, 1.15, mix(pen.lit(skin), RED, 0.22))
    if beard:
        pen.fill("M-5 0 Q-3.6 3.6 0.7 2.4 Q4.2 3.4 5.1 0 C6.4 11.6 -5.6 11.6 -5 0", hair)
    for x in (-1.5, 2.6):
        eye = pen.at(x, -0.5)
        eye.oval(0, 0, 0.48, 0.6, BLACK)
        eye.disc(-0.12, -0.2, 0.14, WHITE)
        eye.stroke("M-0.9 -1.2 Q0 -1.9 0.9 -1.3", pen.dark(hair, 0.2), 0.28)
    pen.stroke("M0.9 0.2 1.4 1.9 0.5 2.2", mix(pen.lit(skin), BROWN, 0.4), 0.25)
    if lipstick:
        pen.fill("M-0.9 3.4 Q0.7 3.1 2.2 3.4 Q0.7 5.2 -0.9 3.4", RED)
    else:
        pen.stroke("M-0.8 3.7 Q0.7 4.8 2.1 3.7", mix(BROWN, RED, 0.4), 0.3)
