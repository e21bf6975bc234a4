"""Cards of towns, their monuments and their trades."""

from crowd.sample.postcards.motifs import (
    belongings,
    boats,
    crags,
    houses,
    land,
    landmarks,
    people,
    plants,
    vehicles,
    waters,
)
from crowd.sample.postcards.motifs.people import Outfit, person
from crowd.sample.postcards.motifs.sky import birds, sky
from crowd.sample.postcards.palettes import (
    BLACK,
    BLUE,
    BROWN,
    CREAM,
    GOLD,
    GREEN,
    LEAF,
    NAVY,
    ORANGE,
    RED,
    ROOFS,
    ROSE,
    SKY,
    SLATE,
    STONE,
    TEAL,
    WHITE,
    WINE,
    WOOD,
)
from crowd.sample.postcards.pen import Pen, spread


def colmar(pen: Pen) -> None:
    sky(pen, 380)
    houses.church(pen.far(0.25).at(760, 400, 2.1), TEAL, STONE)
    houses.street(
        pen, 30, 1120, 450, 2.5, timbered=True, gabled=1, walls=(GOLD, ROSE, SKY, WHITE, ORANGE)
    )
    pen.box(0, 448, 1140, 476, pen.dark(STONE, 0.2))
    for x in range(0, 1140, 9):
        pen.disc(x, 448 + pen.random.uniform(-4, 4), 7, GREEN)
        pen.disc(x, 445 + pen.random.uniform(-6, 6), 3.2, pen.random.choice((RED, ROSE, WHITE)))
    waters.water(pen, 476)


def bern(pen: Pen) -> None:
    sky(pen, 900, (590, 230))
    houses.street(pen.far(0.2), -10, 760, 960, 3, gabled=0.3)
    land.paving(pen, 955)
    landmarks.clock_tower(pen.at(375, 1000, 5.9))
    birds(pen.at(120, 250))


def rothenburg(pen: Pen) -> None:
    sky(pen, 420, (940, 200))
    land.downs(pen, 400, 460, 2)
    houses.church(pen.far(0.15).at(470, 400, 1.9), ROOFS[1], STONE)
    landmarks.tower(pen.far(0.1).at(760, 420, 2.1), 0, 12, 100, CREAM, ROOFS[0])
    houses.town(pen, 70, 1070, 545, 1.15, gabled=0.85)
    wall = pen.at(0, 590, 1.9)
    landmarks.tower(wall, 300, 330, 20, STONE, None)
    for x in (60, 290, 540):
        landmarks.tower(wall, x, 13, 62, STONE, ROOFS[0])
    land.meadow(pen, 585, 580)
    for x in (30, 300, 830, 1120):
        plants.tree(pen.at(x, 690, pen.random.uniform(1.3, 1.8)))


def paris(pen: Pen) -> None:
    sky(pen, 900, (370, 640), rays=True)
    houses.street(pen.far(0.45), 0, 740, 950, 0.9, gabled=0)
    land.meadow(pen, 950, 950, ())
    pen.fill("M330 945 410 945 520 1060 220 1060", CREAM)
    landmarks.eiffel_tower(pen.at(370, 985, 6))
    for x in (30, 710):
        plants.tree(pen.at(x, 1050, 2.1))


def edinburgh(pen: Pen) -> None:
    sky(pen, 460, (900, 130))
    land.downs(pen, 400, 480, 2)
    landmarks.castle(pen.at(360, 290, 1.6), STONE, None)
    crags.rock(pen.at(360, 490, 4.1), pen.palette.rock)
    houses.church(pen.at(860, 500, 1.8), SLATE, STONE)
    houses.town(pen, 560, 1200, 590, 1.05, gabled=0.5, walls=(STONE, CREAM))
    houses.town(pen, -60, 1180, 670, 1.25, 2, gabled=0.5, walls=(STONE, CREAM, ROSE))


def vienna(pen: Pen) -> None:
    sky(pen, 480)
    houses.street(pen.far(0.5), 0, 1140, 540, 3.4, gabled=0)
    land.paving(pen, 535)
    pen.box(0, 598, 1140, 604, SLATE)
    vehicles.tram(pen.at(570, 600, 6))


def heidelberg(pen: Pen) -> None:
    sky(pen, 360, (150, 170))
    land.hill(pen.far(0.55), 300, 170, pen.palette.forest)
    land.hill(pen.far(0.25), 400, 210, pen.palette.forest, firs=0.3)
    landmarks.castle(pen.at(830, 315, 1.35), "#cf8468", None)
    for x in range(700, 980, 40):
        plants.tree(pen.at(x, 352, 0.6))
    houses.church(pen.at(430, 420, 1.2), SLATE, ROSE)
    houses.town(pen, 150, 1180, 465, 0.72)
    landmarks.bridge(pen.at(-20, 440, 1), 7, 66, "#cf8468")
    for x in (680, 718):
        landmarks.tower(pen.at(x, 506, 1.3), 0, 10, 88, WHITE, SLATE)
    waters.water(pen, 505)


def fribourg(pen: Pen) -> None:
    sky(pen, 800, (610, 170))
    houses.street(pen.far(0.5), 0, 740, 900, 3.2, gabled=0.4)
    land.paving(pen, 895)
    landmarks.fountain(pen.at(370, 1000, 7.4))


def cley(pen: Pen) -> None:
    sky(pen, 540, (220, 400))
    land.hill(pen.far(0.45), 530, 535, pen.palette.forest, swell=5)
    land.meadow(pen, 570, 565)
    landmarks.windmill(pen.at(560, 605, 4.2))
    plants.tree(pen.at(930, 600, 1.9))
    birds(pen.at(900, 150))


def oxford(pen: Pen) -> None:
    sky(pen, 480)
    for x in (110, 960):
        houses.church(pen.far(0.45).at(x, 520, 2.7), STONE, STONE)
    houses.street(pen.far(0.45), 0, 1140, 540, 2, walls=(STONE, CREAM))
    land.paving(pen, 535)
    vehicles.bicycle(pen.at(930, 640, 4.2), GREEN)
    person(pen.at(300, 740, 6.3), Outfit(BLACK, SLATE, "scholar"), "proud")
    student = pen.at(520, 740, 6)
    person(student, Outfit(BLACK, WINE, "scholar", GOLD, skirt=True, hair=WOOD), "hold")
    student.at(0, -62, 1, -10).box(-4.5, -6, 4.5, 4, RED)
    person(pen.at(730, 740, -6.4), Outfit(BLACK, NAVY, "scholar", BLUE, hair=BLACK), "stand")


def stoke(pen: Pen) -> None:
    sky(pen, 340)
    houses.street(pen.far(0.3), 60, 360, 350, 1.1)
    belongings.workshop(pen, "#d9b98a")
    belongings.shelved_pots(pen)
    potter = pen.at(480, 755, 6.3)
    belongings.stool(potter)
    belongings.potters_wheel(potter)
    person(potter, Outfit(BLUE, BROWN, "cap", SLATE, apron=CREAM, beard=True), "work")
    for x, size, colour in ((150, 8, TEAL), (270, 5.4, ROOFS[2]), (980, 9, BLUE)):
        belongings.pot(pen.at(x, 620, size), colour)


def harris(pen: Pen) -> None:
    sky(pen, 300)
    land.downs(pen, 250, 300, 2)
    belongings.workshop(pen, "#a9bbaa")
    for y in (170, 310):
        for x, colour in zip(spread(840, 1060, 5), pen.random.sample(people.COATS, 5), strict=True):
            pen.disc(x, y - 25, 25, colour)
            pen.at(x, y - 25).stroke(
                "M-18 -10 Q4 -8 14 16 M-8 -20 Q14 -14 21 6", pen.dark(colour), 2
            )
    spinner = pen.at(400, 750, 6.2)
    belongings.stool(spinner)
    belongings.spinning_wheel(spinner)
    person(spinner, Outfit(WINE, NAVY, skirt=True, sleeves=WHITE, hair="#b9b4ae"), "work")
    belongings.basket(pen.at(190, 620, 6.4), WHITE)


def menton(pen: Pen) -> None:
    sky(pen, 380)
    crags.mountains(pen.far(0.1), 110, 440, 0)
    land.hill(pen.far(0.25), 290, 520, pen.palette.forest)
    houses.church(pen.at(380, 340, 1.4), ORANGE, GOLD)
    houses.town(pen, -30, 760, 480, 0.88, 5, gabled=0, walls=(GOLD, ORANGE, ROSE, CREAM))
    waters.water(pen, 480)
    boats.sailing_boat(pen.at(900, 560, 1.1))
    plants.bough(pen.at(1140, 0, -1.2), pen.palette.forest, "#f6d445")


def salzburg(pen: Pen) -> None:
    sky(pen, 460, (980, 140))
    landmarks.castle(pen.far(0.3).at(120, 372, 1.1), WHITE, None)
    land.hill(pen.far(0.5), 330, 480, pen.palette.forest, swell=6)
    land.meadow(pen, 500, 510)
    children = (
        Outfit(BLUE, NAVY, "cap", shorts=True, jersey=True, child=True),
        Outfit(RED, RED, "cloche", GOLD, skirt=True, hair=WOOD, child=True),
        Outfit(GOLD, BROWN, shorts=True, hair=BLACK, jersey=True, child=True),
    )
    for x, size, outfit in zip((330, 590, 850), (4.3, 4.6, 4.2), children, strict=True):
        person(pen.at(x, 625, size), outfit, "dance")
    plants.bough(pen, LEAF)


def coventry(pen: Pen) -> None:
    sky(pen, 480, (570, 380), rays=True)
    for x, size in ((110, 1.6), (950, 2), (1060, 1.4)):
        houses.church(pen.far(0.5).at(x, 500, size), SLATE, STONE)
    land.hill(pen.far(0.3), 490, 490, pen.palette.forest, swell=6)
    land.paving(pen, 525)
    vehicles.motor_car(pen.at(560, 605, 6.8), TEAL)
