"""Cards of lakes, rivers and the sea."""

from crowd.sample.postcards.motifs import (
    aircraft,
    belongings,
    boats,
    crags,
    fairs,
    houses,
    land,
    landmarks,
    people,
    plants,
    waters,
)
from crowd.sample.postcards.motifs.people import Outfit, person
from crowd.sample.postcards.motifs.sky import birds, firework, sky
from crowd.sample.postcards.palettes import (
    BLACK,
    BLUE,
    BROWN,
    CREAM,
    GOLD,
    NAVY,
    ORANGE,
    RED,
    ROSE,
    SKY,
    SLATE,
    TEAL,
    WHITE,
    WOOD,
)
from crowd.sample.postcards.pen import Pen


def lucerne(pen: Pen) -> None:
    sky(pen, 400, (980, 140))
    crags.mountains(pen.far(0.25), 170, 420)
    waters.water(pen, 420)
    boats.steamer(pen.at(590, 545, 4.4))
    birds(pen.at(140, 110), WHITE)


def chillon(pen: Pen) -> None:
    sky(pen, 400, (200, 230))
    crags.mountains(pen, 110, 440)
    land.hill(pen.far(0.15), 900, 270, pen.palette.forest, swell=6, firs=0.6)
    landmarks.castle(pen.at(720, 432, 2.5))
    plants.tree(pen.at(980, 450, 1.5))
    plants.tree(pen.at(1070, 455, 1.1))
    waters.water(pen, 432, glitter=200)
    boats.sailing_boat(pen.at(330, 520, 1.2))
    plants.bough(pen.at(1140, 0, -1), pen.palette.forest)


def hallstatt(pen: Pen) -> None:
    sky(pen, 400)
    crags.mountains(pen, 70, 450, 5)
    land.hill(pen.far(0.15), 700, 190, pen.palette.forest, firs=0.5)
    houses.town(pen, 640, 1160, 450, 0.85, 3, gabled=1)
    houses.church(pen.at(540, 450, 1.6), SLATE)
    plants.tree(pen.at(490, 456, 0.8))
    waters.water(pen, 450)
    boats.sailing_boat(pen.at(220, 520, 0.8))


def windermere(pen: Pen) -> None:
    sky(pen, 340, (700, 215))
    land.downs(pen, 260, 360, 4, firs=0.3)
    waters.water(pen, 392, glitter=700)
    boats.sailing_boat(pen.at(520, 450, 0.7))
    boats.sailing_boat(pen.at(880, 425, -0.45))
    land.meadow(pen, 540, 700, ())
    plants.tree(pen.at(130, 600, 4.2), ORANGE)
    plants.tree(pen.at(320, 630, 2.1), GOLD)
    birds(pen.at(900, 120))


def annecy(pen: Pen) -> None:
    sky(pen, 380)
    crags.mountains(pen, 90, 400, 4)
    land.hill(pen.far(0.3), 330, 400, pen.palette.forest, firs=0.25)
    houses.town(pen, 60, 380, 410, 0.42, 2)
    houses.church(pen.at(440, 410, 0.55))
    waters.water(pen, 410)
    boats.sailing_boat(pen.at(780, 520, 1.2))
    boats.sailing_boat(pen.at(960, 450, 0.55), RED)
    plants.bough(pen.at(0, 0, 1.15), ROSE)


def dover(pen: Pen) -> None:
    sky(pen, 380)
    crags.cliff(pen.far(0.45).at(900, 372, 1.1), pen.dark(WHITE, 0.4), pen.palette.land)
    waters.water(pen, 370)
    crags.cliff(pen.far(0.15).at(720, 420, 2), pen.dark(WHITE, 0.2), pen.palette.land)
    crags.cliff(pen.at(480, 540, 3.6), WHITE, pen.dark(pen.palette.land, 0.12))
    boats.sailing_boat(pen.at(960, 460, 0.7), ORANGE)
    waters.surf(pen, 560)
    birds(pen.at(780, 130, 1.3), WHITE)


def portland_bill(pen: Pen) -> None:
    sky(pen, 780, (600, 690))
    waters.water(pen, 760, glitter=600)
    landmarks.lighthouse(pen.at(320, 830, 5.6))
    crags.rock(pen.at(350, 1000, 3.6), pen.palette.rock)
    waters.surf(pen, 970)
    birds(pen.at(570, 380, 1.3))


def cowes(pen: Pen) -> None:
    sky(pen, 340)
    land.downs(pen, 310, 335, 2)
    waters.water(pen, 350)
    fleet = ((150, 385, 1.2), (980, 390, 1.3), (560, 400, 1.5), (330, 450, 2.3), (780, 490, 3))
    for (x, y, size), sail in zip(fleet, (GOLD, WHITE, RED, WHITE, CREAM), strict=True):
        boats.sailing_boat(pen.at(x, y, size), sail)
    fairs.bunting(pen, 0, 20)
    people.audience(pen, 585, 2.5)


def henley(pen: Pen) -> None:
    sky(pen, 280)
    for x in range(0, 1200, 105):
        plants.tree(pen.far(0.25).at(x, 310, pen.random.uniform(1.5, 2.1)))
    pen.box(0, 290, 1140, 345, pen.palette.land)
    for x, colour in ((170, RED), (560, BLUE), (950, RED)):
        fairs.tent(pen.at(x, 305, 1.7), colour)
    people.crowd(pen, 10, 1130, 325, 0.68)
    waters.water(pen, 345)
    boats.racing_shell(pen.at(680, 450, 3.1), RED)
    boats.racing_shell(pen.at(500, 580, 4), NAVY)
    fairs.bunting(pen, 0, 10)


def nice(pen: Pen) -> None:
    sky(pen, 620)
    land.hill(pen.far(0.5), 620, 540, pen.palette.forest)
    waters.water(pen, 620)
    land.paving(pen, 830, CREAM)
    pen.stroke("M0 740 740 740 M0 785 740 785", WHITE, 7)
    for x in range(20, 740, 70):
        pen.stroke([(x, 740), (x, 830)], WHITE, 6)
    plants.palm(pen.at(690, 860, -7.4))
    woman = pen.at(250, 1010, 6.9)
    belongings.parasol(woman, RED)
    person(woman, Outfit(GOLD, GOLD, "cloche", WHITE, skirt=True, hair=BLACK), "hold")
    person(pen.at(490, 1010, -7.4), Outfit(NAVY, WHITE, "boater"), "stand")


def whitby(pen: Pen) -> None:
    sky(pen, 700, (560, 330))
    land.hill(pen.far(0.4), 540, 680, pen.palette.forest)
    houses.town(pen.far(0.2), -40, 300, 720, 0.8)
    waters.water(pen, 720)
    boats.sailing_boat(pen.at(650, 790, 1.6), ORANGE)
    birds(pen.at(130, 200, 1.4), WHITE)
    person(
        pen.at(370, 1900, 17),
        Outfit(NAVY, BROWN, "skipper", hair="#d9d6cf", beard=True),
        "hold",
    )


def friedrichshafen(pen: Pen) -> None:
    sky(pen, 520, (200, 440), rays=True)
    crags.mountains(pen.far(0.35), 450, 550)
    waters.water(pen, 550, glitter=200)
    boats.sailing_boat(pen.at(880, 600, 0.55))
    aircraft.airship(pen.at(580, 250, 4.8, -6))


def geneva(pen: Pen) -> None:
    sky(pen, 440)
    for x, y, size, colour in (
        (230, 170, 1.35, RED),
        (570, 135, 1.15, GOLD),
        (900, 180, 1.5, SKY),
        (420, 280, 0.6, WHITE),
        (720, 290, 0.7, ROSE),
    ):
        firework(pen.at(x, y, size), colour)
    land.hill(pen, 390, 370, pen.palette.forest)
    houses.church(pen.at(640, 420, 0.7))
    houses.street(pen, 0, 1140, 440, 0.6, gabled=0.2)
    waters.water(pen, 440, glitter=570)
    boats.steamer(pen.at(880, 500, 1.1))
    people.audience(pen, 600, 2.2)


def pont_l_abbe(pen: Pen) -> None:
    sky(pen, 740, (370, 400), rays=True)
    waters.water(pen, 740)
    boats.sailing_boat(pen.at(90, 800, 1.5), ORANGE)
    land.meadow(pen, 930, 900, (GOLD,))
    costume = Outfit(BLACK, BLACK, "coiffe", ORANGE, skirt=True, apron=GOLD)
    woman = pen.at(370, 1760, 14)
    person(woman, costume, "proud")
    for y, colour in ((-73, ORANGE), (-70.6, GOLD), (-68.2, ORANGE)):
        woman.at(0, y).stroke("M-5.4 -2 Q0 4.6 5.6 -2", colour, 1.2)


def brighton(pen: Pen) -> None:
    sky(pen, 340, (1000, 110))
    waters.water(pen, 340)
    boats.sailing_boat(pen.at(110, 380, 0.7))
    land.hill(pen, 462, 482, WHITE, swell=5)
    land.hill(pen, 478, 496, "#ecc98a", swell=5)
    person(pen.at(330, 625, 5.1), Outfit(WHITE, NAVY, "boater"), "stand")
    person(
        pen.at(490, 630, 3.2),
        Outfit(BLUE, WHITE, "cap", RED, shorts=True, jersey=True, child=True),
        "cheer",
    )
    person(pen.at(660, 625, -4.9), Outfit(RED, RED, "sun", WHITE, skirt=True), "proud")
    person(
        pen.at(830, 632, 2.8),
        Outfit(GOLD, TEAL, "wreath", skirt=True, hair=WOOD, child=True),
        "wave",
    )
    pen.disc(960, 606, 28, RED)
    pen.oval(960, 606, 12, 28, WHITE)
