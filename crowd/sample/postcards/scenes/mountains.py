"""Cards of the mountains."""

from crowd.sample.postcards.motifs import (
    aircraft,
    belongings,
    crags,
    fairs,
    houses,
    land,
    landmarks,
    people,
    plants,
    vehicles,
)
from crowd.sample.postcards.motifs.people import Outfit, person
from crowd.sample.postcards.motifs.sky import birds, sky
from crowd.sample.postcards.palettes import (
    BLACK,
    BLUE,
    BRIGHTS,
    BROWN,
    GOLD,
    GREEN,
    NAVY,
    ORANGE,
    RED,
    ROSE,
    SKY,
    STONE,
    TEAL,
    VIOLET,
    WHITE,
    WINE,
    WOOD,
)
from crowd.sample.postcards.pen import Pen


def zermatt(pen: Pen) -> None:
    sky(pen, 700, (150, 330))
    crags.matterhorn(pen.at(370, 720, 6))
    pen.veil(590, 730, pen.palette.horizon, 0, 0.6)
    land.hill(pen.far(0.4), 660, 760, pen.palette.forest, firs=0.4)
    land.hill(pen.far(0.15), 830, 740, pen.palette.forest, firs=0.6)
    land.meadow(pen, 850, 890)
    houses.church(pen.at(400, 900, 0.8))
    for x, y, size in ((300, 905, 0.55), (520, 925, 0.62), (400, 965, 0.75)):
        houses.chalet(pen.at(x, y, size), 1)
    for x, y, size in ((50, 1070, 4.6), (150, 1080, 2.8), (700, 1075, 3.6)):
        plants.fir(pen.at(x, y, size))


def lauterbrunnen(pen: Pen) -> None:
    sky(pen, 640)
    crags.mountains(pen, 170, 700, 9)
    crags.cliff(pen.far(0.3).at(520, 800, -3.4), pen.palette.rock, pen.palette.forest)
    crags.cliff(pen.at(330, 830, 6.2), STONE, pen.palette.forest)
    for x in range(0, 190, 24):
        plants.fir(pen.at(x, 235 + x * 0.26, pen.random.uniform(0.7, 1.1)))
    pen.fill("M112 280 130 284 Q160 520 190 810 L100 810 Q116 520 112 280", WHITE)
    pen.stroke("M120 330 Q126 520 122 720 M128 420 Q142 600 152 780", SKY, 3)
    for x in range(80, 220, 22):
        pen.disc(x, 800 + pen.random.uniform(-14, 8), 34, WHITE, 0.6)
    land.hill(pen.far(0.2), 840, 780, pen.palette.forest, firs=0.6)
    land.meadow(pen, 880, 860)
    houses.church(pen.at(470, 905, 1.1))
    for x, y in ((350, 915), (620, 945)):
        houses.chalet(pen.at(x, y, 0.65), 1)
    plants.fir(pen.at(60, 1080, 2.8))


def chamonix(pen: Pen) -> None:
    sky(pen, 420, (170, 190))
    crags.mountains(pen, 70, 480, 10)
    land.hill(pen.far(0.45), 410, 500, pen.palette.forest, firs=0.3)
    land.hill(pen.far(0.2), 540, 450, pen.palette.forest, firs=0.45)
    land.meadow(pen, 560, 570)
    houses.church(pen.at(560, 590, 0.75))
    houses.street(pen, 390, 500, 598, 0.5)
    houses.street(pen, 640, 760, 602, 0.5)
    for x, size in ((50, 3.6), (150, 2.3), (1090, 3), (1000, 1.8)):
        plants.fir(pen.at(x, 675, size))


def glen_coe(pen: Pen) -> None:
    sky(pen, 380, (600, 250), rays=True)
    crags.peak(pen.far(0.55), 760, 250, 440, 0, 1.8)
    crags.peak(pen.far(0.25), 380, 170, 450, 0, 1.2)
    crags.peak(pen, 90, 80, 470, 0)
    crags.peak(pen, 1020, 110, 470, 0, 1.1)
    pen.veil(330, 470, pen.palette.horizon, 0, 0.6)
    land.hill(pen.far(0.25), 440, 455, pen.palette.land)
    land.meadow(pen, 500, 490, (VIOLET, ROSE, WINE))
    river = (
        "M610 452 C500 480 720 500 590 545 C470 585 420 610 400 665 L680 665 C620 610 720 580 "
        "730 535 C730 490 560 485 622 452"
    )
    pen.wash(river, pen.palette.light, pen.palette.water)
    for x, y, size in ((330, 650, 0.9), (770, 620, 0.6), (850, 665, 1)):
        crags.rock(pen.at(x, y, size), pen.palette.rock)
    birds(pen.at(720, 130))


def valensole(pen: Pen) -> None:
    sky(pen, 330, (300, 190))
    crags.mountains(pen.far(0.3), 190, 330, 0)
    land.hill(pen.far(0.35), 315, 305, pen.palette.forest, swell=8)
    land.rows(pen, 345, VIOLET, pen.palette.land)
    houses.street(pen, 780, 830, 350, 0.7, gabled=0)
    for x, size in ((720, 1.3), (745, 0.95), (890, 1.5)):
        plants.cypress(pen.at(x, 352, size))
    plants.tree(pen.at(170, 354, 1.1))


def landwasser(pen: Pen) -> None:
    sky(pen, 400)
    crags.mountains(pen, 60, 460)
    land.downs(pen, 450, 590, firs=0.7)
    landmarks.bridge(pen.at(-40, 330, 1.75), 7, 200)
    for x in (250, 395, 540):
        vehicles.carriage(pen.at(x, 323, 1.3), RED)
    vehicles.locomotive(pen.at(690, 323, 1.3), GREEN)
    crags.cliff(pen.at(930, 680, -4.6), pen.palette.rock, pen.palette.forest)
    for x, y, size in (
        (40, 690, 3),
        (150, 700, 2),
        (860, 700, 2.1),
        (1070, 275, 1.2),
        (1120, 262, 1.5),
    ):
        plants.fir(pen.at(x, y, size))


def llanberis(pen: Pen) -> None:
    sky(pen, 480, (980, 150))
    land.downs(pen, 390, 500)
    land.meadow(pen, 590, 540)
    track = pen.at(600, 585, 1, -3)
    track.box(-700, 0, 700, 34, pen.dark(STONE))
    for x in range(-700, 700, 44):
        track.box(x, 7, x + 24, 17, BROWN)
    track.box(-700, 0, 700, 7, BLACK)
    vehicles.carriage(track.at(-545, 0, 5), WINE)
    vehicles.locomotive(track.at(40, 0, 5.4), GREEN)


def zugspitze(pen: Pen) -> None:
    sky(pen, 850, (600, 560))
    crags.mountains(pen, 560, 1000, 9)
    land.hill(pen.far(0.2), 960, 1030, pen.palette.forest, firs=0.8)
    aircraft.cable_car(pen.at(360, 500, 5.4))


def rossiniere(pen: Pen) -> None:
    sky(pen, 440)
    crags.mountains(pen.far(0.3), 200, 520)
    land.hill(pen.far(0.3), 500, 480, pen.palette.forest, firs=0.6)
    land.meadow(pen, 560, 560)
    houses.chalet(pen.at(570, 605, 4.8), 3)
    plants.fir(pen.at(110, 620, 3.6))
    plants.tree(pen.at(1030, 615, 2.6))


def st_moritz(pen: Pen) -> None:
    sky(pen, 700, (580, 190), rays=True)
    crags.mountains(pen, 440, 800, 11)
    plants.fir(pen.at(680, 890, 2.2), snow=True)
    land.snowfield(pen, 720, 900)
    belongings.skier(pen.at(290, 900, 6.8, 13), Outfit(RED, NAVY, "wool", GOLD, jersey=True))


def grindelwald(pen: Pen) -> None:
    sky(pen, 420)
    crags.mountains(pen, 60, 500, 9)
    land.hill(pen.far(0.3), 500, 460, pen.palette.forest, firs=0.5)
    land.meadow(pen, 550, 580)
    houses.chalet(pen.at(930, 575, 0.8), 1)
    man, woman = pen.at(250, 640, 4.3), pen.at(450, 640, 4)
    man.oval(-13, -68, 8, 12, WOOD)
    man.stroke("M22 -72 27 0", BROWN, 1.1)
    person(man, Outfit(RED, BROWN, "alpine", GOLD, shorts=True), "walk")
    person(woman, Outfit(WHITE, BLUE, "sun", skirt=True), "wave")


def appenzell(pen: Pen) -> None:
    sky(pen, 380)
    crags.mountains(pen.far(0.15), 110, 400, 4)
    land.hill(pen.far(0.25), 370, 400, pen.palette.land)
    houses.chalet(pen.at(760, 420, 0.8), 1)
    land.meadow(pen, 450, 440)
    people.crowd(pen.far(0.25), 30, 620, 475, 1.15, 1)
    pen.fill("M0 545 Q570 520 1140 550 L1140 640 Q570 615 0 645", STONE)
    for x, hide in ((120, BROWN), (410, WOOD), (700, ORANGE)):
        belongings.cow(pen.at(x, 600, 2.6), hide)
    for x, size in ((930, 2.9), (1050, 2.2)):
        person(pen.at(x, 608, size), Outfit(RED, GOLD, "felt", shorts=True, sleeves=WHITE), "walk")
    fairs.bunting(pen, 10, 30, (RED, WHITE))


def nendaz(pen: Pen) -> None:
    sky(pen, 440, (900, 150))
    crags.mountains(pen.far(0.1), 170, 520)
    land.hill(pen.far(0.3), 520, 490, pen.palette.forest, firs=0.45)
    land.meadow(pen, 540, 570)
    for x, y, size in ((440, 590, 4.1), (200, 635, 5.2)):
        player = pen.at(x, y, size)
        person(player, Outfit(RED, BLACK, "felt", sleeves=WHITE, beard=size > 5), "blow")
        belongings.alphorn(player)


def kitzbuehel(pen: Pen) -> None:
    sky(pen, 380)
    crags.mountains(pen, 90, 400, 11)
    for x, y, size in ((40, 330, 1.7), (130, 345, 1.3), (1090, 440, 1.8)):
        plants.fir(pen.at(x, y, size), snow=True)
    land.snowfield(pen, 310, 420)
    for x, colour in zip(range(230, 1100, 130), BRIGHTS, strict=False):
        fairs.flag(pen.at(x, 360 + x * 0.07, 1.6), colour)
    people.crowd(pen.far(0.3).at(0, 375, 1, 4), 40, 1120, 0, 0.9)
    fairs.banner(pen.at(790, 560), "Ziel", 190, 330)
    belongings.skier(pen.at(420, 535, 2.3, 10), Outfit(RED, NAVY, "wool", WHITE, jersey=True))
    people.audience(pen, 610, 2.1)


def gutach(pen: Pen) -> None:
    sky(pen, 640, (370, 380), rays=True)
    land.downs(pen, 600, 800, firs=1)
    land.meadow(pen, 900, 880)
    costume = Outfit(BLACK, NAVY, "bollenhut", skirt=True, sleeves=WHITE, apron=TEAL, hair=WOOD)
    woman = pen.at(370, 1750, 15)
    person(woman, costume, "hold")
    belongings.basket(woman.at(0.5, -48, 0.8), RED)
