"""Buildings and monuments that can fill a card alone."""

from crowd.sample.postcards.motifs.houses import arch, window
from crowd.sample.postcards.palettes import (
    BLACK,
    BROWN,
    CREAM,
    GOLD,
    LAMP,
    NAVY,
    RED,
    ROOFS,
    SKY,
    SLATE,
    STONE,
    TEAL,
    WHITE,
    WOOD,
    Colour,
)
from crowd.sample.postcards.pen import Pen, polar, spread, trace


def tower(pen: Pen, x: float, half: float, tall: float, wall: Colour, roof: Colour | None) -> None:
    pen.box(x - half, -tall, x + half, 0, wall)
    pen.box(x + half * 0.4, -tall, x + half, 0, pen.dark(wall))
    pen.box(x - half, -tall, x + half, 3 - tall, pen.dark(wall, 0.35))
    for y in range(int(12 - tall), -12, 17):
        for offset in (-0.7, -0.3, 0.1) if half > 20 else (-0.3,):
            arch(pen, x + half * offset, y + 3, 1.5, 7, pen.dark(SLATE, 0.5))
    if roof:
        apex = (x, -tall - min(half * 2, 24))
        pen.fill([(x - half - 3, -tall), apex, (x + half + 3, -tall)], roof)
        pen.fill([(x + half * 0.4, -tall), apex, (x + half + 3, -tall)], pen.dark(roof))
    else:
        for merlon in spread(x - half + 1, x + half - 1, int(half / 3) + 2):
            pen.box(merlon - 1.6, -tall - 4, merlon + 1.6, -tall, wall)


def castle(pen: Pen, wall: Colour = CREAM, roof: Colour | None = ROOFS[0]) -> None:
    pen.stroke("M4 -80 4 -122", BLACK, 0.7)
    pen.fill("M4 -122 Q11 -124 19 -118 Q11 -116 4 -114", RED)
    for x, half, tall in (
        (4, 14, 86),
        (-32, 28, 50),
        (40, 30, 44),
        (-66, 10, 48),
        (-20, 10, 34),
        (34, 9, 34),
        (72, 10, 50),
    ):
        tower(pen, x, half, tall, pen.dark(wall, 0.14) if half > 20 else wall, roof)
    pen.box(-77, -5, 83, 0, pen.dark(wall, 0.4))


def clock_tower(pen: Pen) -> None:
    roof = ROOFS[1]
    pen.box(-22, -96, 22, 0, STONE)
    pen.box(15, -96, 22, 0, pen.dark(STONE))
    for y in range(-94, 0, 6):
        pen.box(-22, y, -18 + y % 4, y + 4, pen.pale(STONE, 0.5))
    pen.fill("M-27 -95 Q-10 -104 -5 -126 L5 -126 Q10 -104 27 -95", roof)
    pen.fill("M14 -95 Q5 -106 2 -126 L5 -126 Q10 -104 27 -95", pen.dark(roof))
    pen.box(-22, -95, 22, -92, pen.dark(STONE, 0.5))
    pen.box(-5, -137, 5, -126, TEAL)
    arch(pen, 0, -127, 3, 8, BLACK)
    pen.fill("M-2 -128 Q0 -137 2 -128", GOLD)
    pen.fill("M-7.5 -136 Q-1 -142 0 -162 Q1 -142 7.5 -136", TEAL)
    pen.disc(0, -159, 1.3, GOLD)
    window(pen, -1, -105, 0.6)
    arch(pen, -3, 0, 10, 23, pen.pale(STONE, 0.5))
    arch(pen, -3, 0, 8, 21, pen.dark(BROWN, 0.5))
    pen.box(-19, -87, 13, -55, RED)
    for y, size, face in ((-71, 1, BLACK), (-39, 0.62, NAVY)):
        dial = pen.at(-3, y, size)
        for radius, colour in (
            (15, GOLD),
            (14.2, face),
            (9.4, GOLD),
            (8.8, RED if size < 1 else face),
        ):
            dial.disc(0, 0, radius, colour)
        for hour in range(0, 360, 30):
            dial.stroke([polar(10.6, hour), polar(13, hour)], GOLD, 1)
        dial.stroke("M-6 -5 0 0 9 -8", CREAM, 1.1)
        dial.disc(0, 0, 2, GOLD)


def eiffel_tower(pen: Pen) -> None:
    iron = pen.dark(BROWN, 0.3)
    outer = trace("M31 0 Q20 -18 15.5 -30 Q2.6 -62 1.8 -140")[0][::2]
    inner = trace("M19 0 Q11 -16 8 -30 Q0 -58 0 -140")[0][::2]
    for side in (pen, pen.at(0, 0, -1)):
        side.fill([*outer, *inner[::-1]], WOOD, 0.55)
        side.stroke(outer, iron, 1.1)
        side.stroke(inner, iron, 0.9)
        for step in range(len(outer) - 1):
            side.stroke([outer[step], inner[step + 1], outer[step + 1], inner[step]], iron, 0.55)
        side.stroke("M20 -1 Q16 -22 0 -22", iron, 1.5)
        side.box(0, -32, 18, -27, iron)
        side.box(0, -59, 10, -55.5, iron)
        side.fill("M0 -156 0.5 -147 2.2 -145 2.2 -142 3.8 -142 3.8 -139 0 -136", iron)
    for x in spread(-16, 16, 15):
        pen.box(x - 0.5, -30.4, x + 0.5, -28.6, GOLD)


def lighthouse(pen: Pen) -> None:
    for side in (1, -1):
        pen.at(0, -111, side).fill("M0 0 140 -22 140 14", LAMP, 0.3)
    pen.box(6, -17, 44, 0, pen.dark(WHITE, 0.1))
    pen.fill("M6 -27 39 -27 47 -16 6 -16", SLATE)
    for x in (24, 36):
        window(pen, x, -8, 0.8)
    pen.fill("M-15 0 -9 -100 9 -100 15 0", WHITE)
    pen.fill("M-12.7 -38 -11.2 -64 11.2 -64 12.7 -38", RED)
    pen.fill("M6 0 3.5 -100 9 -100 15 0", pen.palette.shadow, 0.28)
    for y in (-28, -51, -80):
        window(pen, -2, y, 0.6)
    arch(pen, -2, 0, 3.5, 12, NAVY)
    pen.box(-7, -117, 7, -100, LAMP)
    pen.disc(0, -111, 3.4, pen.palette.light)
    pen.stroke(
        "M-7 -117 -7 -102 M-2.5 -117 -2.5 -102 M2.5 -117 2.5 -102 M7 -117 7 -102 M-12 -101 -12 "
        "-106 12 -106 12 -101 M0 -124 0 -131",
        BLACK,
        0.6,
    )
    pen.fill("M-13 -102 13 -102 9 -97 -9 -97", BLACK)
    pen.fill("M-9 -117 Q0 -133 9 -117", RED)


def windmill(pen: Pen) -> None:
    x: float
    brick = ROOFS[0]
    pen.box(10, -20, 62, 0, CREAM)
    pen.fill("M10 -34 54 -34 66 -19 10 -19", ROOFS[1])
    for x in (32, 50):
        window(pen, x, -10, 1, TEAL)
    pen.fill("M-21 0 -12 -72 12 -72 21 0", brick)
    pen.fill("M9 0 5 -72 12 -72 21 0", pen.dark(brick))
    arch(pen, -3, 0, 4.5, 15, NAVY)
    for y in (-38, -56):
        window(pen, -2, y, 0.8)
    pen.stroke("M-25 -22 25 -22 25 -28 -25 -28 -25 -22", WHITE, 1)
    for x in spread(-25, 25, 11):
        pen.stroke([(x, -22), (x, -28)], WHITE, 0.6)
    pen.fill("M-15 -71 C-15 -92 15 -92 15 -71", WHITE)
    for turn in range(32, 392, 90):
        sail = pen.at(-2, -78, 1, turn)
        sail.box(12, 0, 60, 12, WHITE, 0.75)
        for x in range(12, 61, 4):
            sail.stroke([(x, 0), (x, 12)], WOOD, 0.45)
        sail.stroke("M12 12 60 12 M12 6 60 6", WOOD, 0.5)
        sail.stroke("M0 0 62 0", BROWN, 1.5)
    pen.disc(-2, -78, 2.8, BLACK)


def bridge(pen: Pen, spans: int, tall: float, colour: Colour = STONE) -> None:
    """Arches 100 wide, running to the right. The origin is on the deck."""
    for span in range(spans):
        pier = pen.at(span * 100, 0)
        curve = "C12 7 88 7 88 56"
        pier.fill(
            f"M8 0 104 0 104 {tall} 83 {tall} 84 56 C84 14 20 14 20 56 L21 {tall} 8 {tall}",
            pen.dark(colour, 0.45),
        )
        pier.fill(
            f"M-1 0 101 0 101 {tall} 86 {tall} 88 56 C88 7 12 7 12 56 L14 {tall} -1 {tall}", colour
        )
        pier.stroke(f"M12 56 {curve}", pen.pale(colour, 0.4), 3)
        for y in range(20, int(tall), 14):
            x = pen.random.uniform(-9, 3)
            pier.box(x, y, x + 8, y + 3, pen.dark(colour, 0.18))
    pen.box(-1, -4, spans * 100 + 1, 2, pen.pale(colour, 0.35))
    pen.box(-1, 2, spans * 100 + 1, 5, pen.dark(colour))


def fountain(pen: Pen) -> None:
    """A basin and column, with a gilded lion on top."""
    stone = "#7f8c88"
    pen.oval(4, 0, 54, 4, pen.palette.shadow, 0.3)
    pen.box(-5, -70, 5, -14, CREAM)
    pen.box(2, -70, 5, -14, pen.dark(CREAM))
    for y in range(-66, -44, 6):
        pen.stroke([(-4.5, y + 3), (4.5, y)], RED, 1.4)
    pen.fill("M-17 -76 17 -76 17 -73 7 -68 -7 -68 -17 -73", stone)
    pen.fill("M-7 -43 7 -43 10 -37 8 -16 -8 -16 -10 -37", stone)
    for side in (pen, pen.at(0, 0, -1)):
        side.stroke("M15 -35 Q27 -36 30 -18", SKY, 1.5)
        side.stroke("M15 -35.3 Q27.5 -36.5 30.4 -18", WHITE, 0.5)
        side.stroke("M8 -35 15 -35", GOLD, 1.8)
    pen.box(-42, -17, 42, 0, stone)
    pen.box(22, -17, 42, 0, pen.dark(stone))
    pen.box(-45, -20, 45, -16, CREAM)
    pen.box(-46, -3, 46, 0, pen.dark(stone, 0.15))
    for x in (-37, -17, 3):
        pen.stroke([(x, -13), (x + 15, -13), (x + 15, -6), (x, -6), (x, -13)], pen.dark(stone), 0.6)
    lion, mane = pen.at(0, -76, 0.9), pen.dark(GOLD, 0.3)
    lion.stroke("M-13 -3 C-27 -6 -15 -20 -22 -27", GOLD, 1.6)
    lion.oval(-22.5, -29, 2, 3.2, mane)
    lion.fill(
        "M-14 0 C-20 -14 -6 -18 -3 -32 L12 -30 11 -4 Q16 -4 16 0 L6 0 5 -14 0 -4 Q4 -4 4 0", GOLD
    )
    lion.stroke("M-8 -13 Q1 -13 -2 -3", mane, 0.7)
    for angle in range(0, 360, 30):
        lion.disc(*polar(8.6, angle, 5, -33), 3.6, mane)
    lion.fill("M-3 -28 6 -16 13 -28 5 -40", mane)
    lion.fill("M2 -40 Q10 -43 13 -37 L18 -34 17 -30 13 -29.5 16 -28 Q8 -23 3 -30", GOLD)
    lion.disc(2.5, -39.5, 2.2, GOLD)
    lion.disc(10.5, -36.5, 0.8, BROWN)
    lion.fill("M15.5 -35.3 18.3 -34.2 17.5 -32.4", BROWN)
