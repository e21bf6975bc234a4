"""Cards of festivals, races and customs."""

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
    waters,
)
from crowd.sample.postcards.motifs.people import Outfit, person
from crowd.sample.postcards.motifs.sky import firework, sky
from crowd.sample.postcards.palettes import (
    BLACK,
    BLUE,
    BRIGHTS,
    BROWN,
    CREAM,
    GOLD,
    GREEN,
    LAMP,
    LEAF,
    NAVY,
    ORANGE,
    RED,
    ROSE,
    SKY,
    SLATE,
    STONE,
    TEAL,
    VIOLET,
    WHITE,
    WINE,
    WOOD,
)
from crowd.sample.postcards.pen import Pen, polar, spread


def chateau_d_oex(pen: Pen) -> None:
    sky(pen, 480)
    crags.mountains(pen.far(0.15), 290, 540, 10)
    land.snowfield(pen, 530, 530)
    balloons = (
        (110, 150, 0.9, TEAL),
        (560, 90, 0.7, BLUE),
        (1040, 130, 1, WINE),
        (590, 400, 1.7, ORANGE),
        (320, 250, 2.5, RED),
        (840, 260, 2.1, BLUE),
    )
    for (x, y, size, colour), second in zip(balloons, (WHITE, GOLD) * 3, strict=True):
        aircraft.balloon(pen.at(x, y, size), colour, second)
    for x in (110, 1020):
        fairs.tent(pen.at(x, 570, 1.4), RED)
    people.crowd(pen, 10, 1130, 625, 1)


def munich(pen: Pen) -> None:
    sky(pen, 500, (620, 380))
    fairs.big_wheel(pen.at(830, 560, 2.7))
    land.paving(pen, 535)
    fairs.tent(pen.at(190, 550, 3.1), BLUE)
    fairs.tent(pen.at(520, 550, 2.1), RED)
    people.crowd(pen, 10, 1130, 625, 1.2)
    fairs.bunting(pen, 10, -30, (BLUE, WHITE))


def basel(pen: Pen) -> None:
    sky(pen, 400)
    houses.street(pen.far(0.55), 20, 1130, 500, 3)
    land.paving(pen, 498, SLATE)
    people.crowd(pen.far(0.5), 10, 1130, 525, 1.2, 1)
    fairs.bunting(pen, 10, 30, lanterns=True)
    for x, colour, trim in zip(spread(120, 1000, 6), BRIGHTS, BRIGHTS[::-1], strict=True):
        drummer = pen.floodlit().at(x, 632 + pen.random.uniform(-8, 8), 2.9)
        person(drummer, Outfit(colour, trim, "jester", colour, jersey=True), "walk")
        belongings.drum(drummer)
    fairs.confetti(pen)


def ickwell(pen: Pen) -> None:
    sky(pen, 760, (370, 170), rays=True)
    for x in (40, 230, 520, 710):
        plants.tree(pen.far(0.25).at(x, 800, pen.random.uniform(2.2, 2.9)))
    land.meadow(pen, 780, 780)
    people.crowd(pen.far(0.4), 10, 730, 815, 1, 1)
    dancers = (
        (215, 905, 1.9),
        (525, 905, -1.9),
        (90, 975, 2.4),
        (650, 975, -2.4),
        (240, 1035, 2.7),
        (500, 1035, -2.7),
    )
    fairs.maypole(
        pen, (370, 170), [(x + 30 * size, y - 77 * abs(size)) for x, y, size in dancers], 950
    )
    for (x, y, size), colour in zip(dancers, (ROSE, SKY, GOLD, RED, BLUE, TEAL), strict=True):
        person(
            pen.at(x, y, size),
            Outfit(colour, WHITE, "wreath", colour, skirt=True, sleeves=WHITE),
            "dance",
        )


def braemar(pen: Pen) -> None:
    sky(pen, 700, (540, 260))
    crags.mountains(pen.far(0.2), 520, 780, 0)
    land.downs(pen, 760, 830, 2, firs=0.6)
    land.meadow(pen, 890, 910, (VIOLET, ROSE))
    piper = pen.at(400, 1010, 7.8)
    person(piper, Outfit(GREEN, RED, "bonnet", kilt=True, beard=True, hair=WOOD), "hold")
    belongings.bagpipes(piper)


def nuremberg(pen: Pen) -> None:
    sky(pen, 440, (150, 100))
    houses.church(pen.at(760, 440, 2.4), SLATE, STONE)
    houses.street(pen.far(0.35), 20, 1130, 480, 2.1, timbered=True, gabled=1)
    land.paving(pen, 478, WHITE)
    plants.fir(pen.at(570, 540, 4.2), snow=True)
    for _ in range(46):
        depth = pen.random.random() ** 0.6
        pen.disc(570 + pen.random.uniform(-88, 88) * depth, 150 + 340 * depth, 4, LAMP)
    fairs.glow(pen.at(570, 120), 50)
    pen.fill([polar(9 if step % 2 else 22, step * 36 - 90, 570, 120) for step in range(10)], LAMP)
    for x in (120, 350, 790, 1020):
        fairs.stall(pen.floodlit().at(x, 560, 2.2), RED)
    people.crowd(pen, 20, 1120, 645, 1.25, 1)
    fairs.confetti(pen, (pen.palette.light,))


def galibier(pen: Pen) -> None:
    sky(pen, 380)
    crags.mountains(pen, 70, 420)
    land.meadow(pen, 450, 380, ())
    road = pen.at(0, 530, 1, -4)
    for x, colour in zip(range(60, 1140, 170), (BLUE, WHITE, RED) * 3, strict=False):
        fairs.flag(road.at(x, -30, 2), colour)
    people.crowd(road.far(0.35), 0, 1150, -35, 1.15)
    road.box(-20, 0, 1200, 260, STONE)
    for x, y, size, jersey in (
        (150, 60, 2.1, BLUE),
        (600, 70, 2.2, RED),
        (360, 135, 2.6, TEAL),
        (880, 150, 2.9, GOLD),
    ):
        vehicles.cyclist(road.at(x, y, size), jersey)


def le_mans(pen: Pen) -> None:
    sky(pen, 340, (980, 120))
    pen.box(0, 230, 1140, 400, pen.dark(WOOD, 0.5))
    people.crowd(pen, 10, 1130, 335, 0.9, 3)
    for x, colour in zip(spread(140, 1000, 4), (BLUE, RED) * 2, strict=True):
        fairs.flag(pen.at(x, 190, 1.3), colour)
        fairs.canopy(pen.at(x, 230), 146, 0, -56, 130, colour)
    pen.box(0, 355, 1140, 400, WHITE)
    for x in range(0, 1140, 22):
        pen.box(x, 356 + x % 44, x + 22, 378 + x % 44, BLACK)
    land.paving(pen, 400)
    for x, y, size, colour in ((280, 490, 2.6, GREEN), (700, 620, 4.6, BLUE)):
        car = pen.at(x, y, size)
        car.stroke("M-120 -22 -78 -22 M-140 -13 -66 -13 M-104 -4 -56 -4", WHITE, 0.9)
        vehicles.motor_car(car, colour, racing=True)


def reims(pen: Pen) -> None:
    sky(pen, 520, (880, 420), rays=True)
    land.meadow(pen, 520, 520, ())
    for x, colour in ((130, RED), (400, BLUE), (1010, RED)):
        fairs.tent(pen.at(x, 550, 1.4), colour)
    for x, colour in ((270, BLUE), (620, WHITE), (760, RED)):
        fairs.flag(pen.at(x, 550, 1.4), colour)
    aircraft.biplane(pen.far(0.2).at(170, 130, 1.2, -6), BLUE)
    aircraft.biplane(pen.at(600, 240, 4.6, -10), RED)
    people.audience(pen, 590, 2.3)


def innsbruck(pen: Pen) -> None:
    sky(pen, 300)
    crags.mountains(pen, 30, 340, 9)
    houses.street(pen.far(0.35), 20, 1130, 490, 2.4, gabled=0.3)
    land.paving(pen, 488)
    people.crowd(pen.far(0.45), 10, 1130, 515, 1.15, 1)
    fairs.bunting(pen, 100, 120, (RED, WHITE))
    costume = Outfit(RED, BLACK, "alpine", GOLD, shorts=True, sleeves=WHITE)
    for step, x in enumerate(spread(90, 860, 6)):
        player = pen.at(x, 635, 2.7)
        person(player, costume, "march" if step % 3 else "walk")
        (belongings.trumpet if step % 3 else belongings.drum)(player)
    fairs.flag(pen.at(1051, 480, 2.4), RED)
    person(pen.at(1000, 635, 2.7), costume, "carry")


def obernai(pen: Pen) -> None:
    sky(pen, 460)
    houses.street(pen.far(0.4), 30, 1120, 540, 3.1, timbered=True, gabled=1)
    land.paving(pen, 538)
    person(
        pen.at(425, 635, 5.1),
        Outfit(BLACK, RED, "bow", GREEN, skirt=True, sleeves=WHITE, apron=BLACK, hair=WOOD),
        "dance",
    )
    person(pen.at(725, 635, -5.3), Outfit(RED, BLACK, "felt", BLACK, sleeves=WHITE), "dance")


def lavaux(pen: Pen) -> None:
    sky(pen, 320, (900, 130))
    crags.mountains(pen, 130, 330)
    waters.water(pen, 330, glitter=900)
    land.rows(pen, 430, LEAF, pen.palette.land, VIOLET)
    woman = pen.at(250, 690, 5.2)
    person(woman, Outfit(BLUE, WINE, "sun", skirt=True, sleeves=WHITE, apron=WHITE), "hold")
    belongings.basket(woman.at(0, -47))
    man = pen.at(500, 690, 5.4)
    belongings.basket(man.at(-14, -60, 1.4))
    person(man, Outfit(BROWN, NAVY, "boater", sleeves=WHITE), "walk")


def arles(pen: Pen) -> None:
    x: float
    sky(pen, 420, (900, 200))
    for y in (240, 360):
        landmarks.bridge(pen.far(0.2).at(-20, y, 1.05), 8, 125, "#dcb67c")
    for x, size in ((940, 3.2), (1020, 3.9), (1100, 2.9)):
        plants.cypress(pen.at(x, 500, size))
    land.paving(pen, 485, CREAM)
    people.crowd(pen.far(0.45), 10, 1130, 510, 1.1, 1)
    fairs.bunting(pen, 20, 40, (RED, GOLD))
    for step, x in enumerate(spread(100, 1040, 7)):
        dress = Outfit(
            BLACK, BRIGHTS[step % 6], "wreath", skirt=True, sleeves=WHITE, apron=WHITE, hair=BLACK
        )
        person(
            pen.at(x, 635, 2.62),
            Outfit(RED, WHITE, "felt", sleeves=WHITE) if step % 2 else dress,
            "dance",
        )


def nottingham(pen: Pen) -> None:
    sky(pen, 500, (1020, 100))
    fairs.big_wheel(pen.at(250, 540, 2.5))
    land.paving(pen, 530, SLATE)
    fairs.carousel(pen.floodlit().at(700, 560, 3.7))
    fairs.stall(pen.at(1060, 555, 1.7), TEAL)
    fairs.bunting(pen, -10, 10, lanterns=True)
    people.audience(pen, 590, 2.3)


def lewes(pen: Pen) -> None:
    sky(pen, 440)
    firework(pen.at(170, 120, 0.9), GOLD)
    firework(pen.at(980, 130, 1), RED)
    houses.street(pen.far(0.5), 20, 1130, 490, 2.1)
    land.paving(pen, 488, WOOD)
    fairs.flame(pen.at(570, 540, 3.7))
    pen.stroke("M460 560 620 510 M520 510 690 560 M500 562 650 556", BLACK, 15)
    for x, size in ((90, 2.5), (230, 2.4), (370, 2.3), (770, -2.3), (910, -2.4), (1050, -2.5)):
        bearer = pen.floodlit().at(x, 635, size)
        bearer.stroke("M19 -66 20 -108", WOOD, 1.8)
        fairs.flame(bearer.at(20, -105, 0.22))
        person(bearer, Outfit(WHITE, WHITE, "wool", jersey=True), "carry")
        bearer.stroke("M-6.6 -64 6.6 -64 M-6.4 -58 6.4 -58 M-7 -52 7 -52", RED, 2.2)
