"""People, 100 units tall, turned a little to the right."""

from dataclasses import dataclass

from crowd.sample.postcards.motifs.heads import head
from crowd.sample.postcards.palettes import (
    BLACK,
    BLUE,
    BROWN,
    CREAM,
    GOLD,
    NAVY,
    RED,
    ROSE,
    SKINS,
    SLATE,
    TEAL,
    WHITE,
    WINE,
    Colour,
)
from crowd.sample.postcards.pen import Pen, Point, spread, trace


@dataclass(frozen=True)
class Outfit:
    top: Colour
    bottom: Colour
    hat: str = ""
    trim: Colour = RED
    skirt: bool = False
    kilt: bool = False
    shorts: bool = False
    sleeves: Colour | None = None  # if given, the top is a waistcoat or bodice
    apron: Colour | None = None
    hair: Colour = BROWN
    beard: bool = False
    jersey: bool = False  # no collar, tie or buttons
    child: bool = False


# How far the body leans, then two arms (shoulder, elbow, hand) and two legs (hip, knee, foot).
# The arms lean with the body.
STANDING = "M-3.6 -50 -4.4 -27 -5 -3 M3.6 -50 4.4 -27 5 -3"
WALKING = "M-3 -50 -5 -27 -14 -4 M3 -50 10 -28 12 -3"
SEATED = "M-3 -50 16 -47 14 -24 M3 -50 22 -48 21 -24"
POSES = {
    "stand": (0, "M-8 -77 -12 -63 -11 -49 M8 -77 12 -63 11 -49", STANDING),
    "proud": (0, "M-8 -77 -18 -66 -8 -57 M8 -77 18 -66 8 -57", STANDING),
    "hold": (0, "M-8 -77 -12 -63 -2 -58 M8 -77 12 -63 3 -58", STANDING),
    "wave": (0, "M-8 -77 -17 -66 -8 -57 M8 -77 19 -83 22 -97", STANDING),
    "cheer": (0, "M-8 -77 -17 -86 -19 -100 M8 -77 17 -86 19 -100", STANDING),
    "walk": (2, "M-8 -77 -14 -64 -14 -51 M8 -77 13 -65 22 -62", WALKING),
    "carry": (0, "M-8 -77 -14 -64 -14 -51 M8 -77 16 -67 19 -78", WALKING),
    "blow": (0, "M-8 -77 -2 -65 11 -76 M8 -77 13 -64 21 -70", STANDING),
    "march": (-2, "M-8 -77 -4 -67 9 -79 M8 -77 17 -72 15 -84", WALKING),
    "dance": (
        -4,
        "M-8 -77 -19 -72 -30 -78 M8 -77 19 -72 30 -75",
        "M-3 -50 -3 -27 -5 -3 M3 -50 17 -34 13 -13",
    ),
    "ski": (
        24,
        "M-8 -77 -16 -66 -10 -55 M8 -77 16 -68 28 -70",
        "M-3 -50 9 -28 -5 -3 M3 -50 18 -29 6 -3",
    ),
    "row": (8, "M-7 -77 4 -66 18 -64 M7 -77 14 -68 22 -66", ""),
    "work": (10, "M-7 -77 1 -63 20 -61 M7 -77 16 -66 29 -66", SEATED),
    "pedal": (
        46,
        "M-5 -77 10 -72 25 -78 M6 -77 17 -76 29 -81",
        "M-1 -48 10 -27 4 -4 M2 -48 22 -38 16 -15",
    ),
}
COATS = (NAVY, WINE, TEAL, CREAM, BLUE, RED, GOLD, SLATE, ROSE)


def person(pen: Pen, outfit: Outfit, pose: str = "stand") -> None:
    lean, arms, legs = POSES[pose]
    skin = pen.random.choice(SKINS)
    if legs.endswith((" -3", "-13")) and pose != "ski":
        pen.oval(3, 0, 19, 2, pen.palette.shadow, 0.25)
    for step, (hip, knee, foot) in enumerate(trace(legs)):
        cloth = pen.dark(outfit.bottom, 0 if step else 0.18)
        bare = outfit.shorts or outfit.kilt or outfit.skirt
        pen.taper(knee, foot, 3.1 if bare else 3.5, 1.8 if bare else 2.5, WHITE if bare else cloth)
        if bare:
            pen.disc(*knee, 3.2, skin)
        pen.taper(hip, between(hip, knee, 0.8 if bare else 1), 4.6, 3.6, cloth)
        pen.at(*foot).fill("M-2.6 -1.5 2 -1.5 Q3 0.5 7 1.4 L7 3 -2.8 3", BLACK)
    body = pen.at(0, -50, 1, lean).at(0, 50)
    torso(body, outfit)
    if outfit.skirt:
        skirt(pen, outfit, pose)
    if outfit.kilt:
        kilt(pen, outfit)
    head(
        body.at(0.4, -81.6, 1.4 if outfit.child else 1.04, -lean * 0.6).at(0, -8),
        skin,
        outfit.hair,
        outfit.hat,
        outfit.trim,
        long_hair=outfit.skirt,
        beard=outfit.beard,
    )
    for step, (shoulder, elbow, hand) in enumerate(trace(arms)):
        sleeve = pen.dark(outfit.sleeves or outfit.top, 0.08 * step)
        cuff, puff = between(elbow, hand, 0.68), 3.5 if outfit.sleeves else 2.9
        body.taper(cuff, hand, 1.5, 1.9, skin)
        # A darker edge first, which keeps an arm apart from the body and from the snow behind it.
        for edge, colour in ((0.28, pen.dark(sleeve, 0.35)), (0, sleeve)):
            body.taper(shoulder, elbow, puff + edge, 2.5 + edge, colour)
            body.taper(elbow, cuff, 2.5 + edge, 1.9 + edge, colour)


def between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def torso(pen: Pen, outfit: Outfit) -> None:
    waist, hem = (5.4, -56) if outfit.skirt else (7.4, -47)
    flank = f"L3 -82 9.4 -79.4 Q9.4 -68 {waist} -59 L{waist + 1} {hem}"
    pen.fill(f"M{-waist - 1} {hem} {-waist} -59 Q-9.4 -68 -9.4 -79.4 L-3 -82 {flank}", outfit.top)
    pen.fill(f"M3.5 {hem} Q5.5 -68 4 -80 {flank}", pen.dark(outfit.top, 0.2))
    if outfit.skirt:
        pen.fill(
            "M-6.5 -80.6 -3 -82.4 3 -82.4 6.5 -80.6 Q5 -73 0.3 -73.5 Q-5 -73 -6.5 -80.6", WHITE
        )
        pen.disc(0.3, -76.6, 1, outfit.trim)
        if outfit.sleeves:
            pen.stroke(
                "M-3 -72 3 -69.5 -2.6 -66.5 2.2 -63.5 -2 -61 M3 -72 -3 -69.5 2.6 -66.5 -2.2 "
                "-63.5 2 -61",
                GOLD,
                0.45,
            )
    elif outfit.jersey:
        pen.stroke("M-2.6 -81.4 Q0.4 -79.6 3.2 -81.4 M-7.4 -70 7.4 -70", outfit.trim, 2.2)
    else:
        pen.fill("M-3.6 -82.4 4 -82.4 0.4 -70", WHITE)
        pen.fill("M-1 -80.4 1.8 -80.4 1 -78.6 1.8 -74.5 0.4 -71 -1 -74.5 -0.2 -78.6", outfit.trim)
        pen.stroke("M-4 -81.6 -5 -77 0.4 -68 5.6 -77 4.4 -81.6", pen.dark(outfit.top, 0.35), 0.45)
        for y in (-66, -61, -56):
            pen.disc(0.6, y, 0.65, GOLD)
        if outfit.apron:
            pen.fill("M-5 -73 7 -73 9 -54 22 -50 23 -38 -6 -44", outfit.apron)


def skirt(pen: Pen, outfit: Outfit, pose: str) -> None:
    if pose == "work":
        pen.fill("M-6 -58 7 -58 Q26 -56 27 -46 L28 -26 2 -26 Q-12 -42 -6 -58", outfit.bottom)
        pen.fill("M2 -58 8 -58 Q26 -56 27 -46 L27 -36 14 -36 Q12 -48 2 -58", outfit.apron or WHITE)
        return
    wide = 24 if pose == "dance" else 17
    east = f"Q{wide - 3} -46 {wide} -15"
    pen.fill(f"M5.6 -59 {east} Q0 -9 {-wide} -15 Q{3 - wide} -46 -5.6 -59", outfit.bottom)
    pen.stroke(f"M{1.2 - wide} -19 Q0 -13 {wide - 1.2} -19", outfit.trim, 1.7)
    pen.fill(
        f"M3 -59 5.6 -59 {east} L9 -12.6 Q9 -40 3 -59 M-4 -54 -9 -13 -11.5 -13.5",
        pen.palette.shadow,
        0.2,
    )
    if outfit.apron:
        pen.fill("M-4.4 -58 4.6 -58 Q9 -44 10 -24 Q0 -21 -9 -24 Q-8 -44 -4.4 -58", outfit.apron)
        pen.stroke("M-2 -55 -4 -30 M2 -55 4 -30", pen.dark(outfit.apron, 0.15), 0.5)
        for x in spread(-7, 8, 7):
            pen.disc(x, -26.5, 0.7, outfit.trim)
    pen.box(-5.8, -60, 5.8, -57.4, outfit.trim)


def kilt(pen: Pen, outfit: Outfit) -> None:
    pen.fill("M-8 -55 8 -55 11.5 -29 -11.5 -29", outfit.bottom)
    for share in spread(-0.85, 0.85, 5):
        pen.fill(
            [
                (8 * share - 1, -55),
                (8 * share + 1, -55),
                (11.5 * share + 1, -29),
                (11.5 * share - 1, -29),
            ],
            NAVY,
            0.55,
        )
        y, half = -42 + 12 * share, 9.7 + 1.6 * share
        pen.box(-half, y - 1, half, y + 1, NAVY, 0.55)
        pen.box(-half, y + 2, half, y + 2.3, GOLD)
    pen.fill("M-2.6 -48 3 -48 4 -35 0 -33 -3.6 -35", WHITE)
    pen.stroke("M-8 -55 8 -55 M-1 -45 -1.4 -40 M1.4 -45 1.8 -40", BLACK, 1.2)


def passer_by(pen: Pen) -> Outfit:
    choose = pen.random.choice
    if choose((True, False)):
        return Outfit(
            choose(COATS), choose(COATS), choose(("sun", "cloche")), choose(COATS), skirt=True
        )
    return Outfit(
        choose(COATS), choose((NAVY, BROWN, SLATE)), choose(("boater", "cap")), choose(COATS)
    )


def crowd(pen: Pen, left: float, right: float, y: float, size: float, rows: int = 2) -> None:
    random = pen.random
    for row in range(rows):
        scale = size * (1 + 0.1 * row)
        for x in spread(left, right, int((right - left) / (29 * scale))):
            spot = pen.at(
                x + random.uniform(-8, 8) * scale,
                y + (row * 16 + random.uniform(-3, 3)) * size,
                scale * random.uniform(0.9, 1.05) * random.choice((1, -1)),
            )
            person(spot, passer_by(pen), random.choice(("stand", "stand", "hold", "wave", "cheer")))


def audience(pen: Pen, y: float, size: float) -> None:
    """The backs of onlookers, dark against the scene, along the bottom edge."""
    random = pen.random
    for row, shade in enumerate((0.5, 0.8)):
        for x in spread(0, pen.width, int(pen.width / (24 * size))):
            spot = pen.at(
                x + random.uniform(-6, 6) * size,
                y + (row * 13 + random.uniform(-3, 3)) * size,
                size * random.choice((1, -1)),
            )
            colour = pen.dark(random.choice(COATS), shade)
            spot.fill("M-13 60 -12 14 Q-11 9 -3 8 L3 8 Q11 9 12 14 L13 60", colour)
            spot.oval(0, 1, 5.4, 7, colour)
            spot.fill(
                random.choice(
                    ("M-10 -2 -6 -4 -5.5 -9 5.5 -9 6 -4 10 -2", "M-9 -1 -6 -4 Q0 -14 6 -4 L9 -1")
                ),
                colour,
            )
            if random.random() < 0.22:
                spot.stroke("M10 14 17 2 18 -12", colour, 4)
                spot.stroke("M18 -12 19 -32", colour, 0.9)
                spot.fill("M19 -32 33 -28 18.6 -22", random.choice((RED, WHITE, GOLD)))
