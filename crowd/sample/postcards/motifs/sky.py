"""Sky, sun, clouds and what flies in them."""

import math

from crowd.sample.postcards.palettes import LAMP, Colour, mix
from crowd.sample.postcards.pen import Pen, Point, gradient, polar, spread


def sky(pen: Pen, horizon: float, sun: Point | None = None, *, rays: bool = False) -> None:
    palette, random = pen.palette, pen.random
    size = (pen.image.width, int(horizon * abs(pen.down)))
    pen.image.paste(gradient(palette.zenith, palette.horizon, size))
    if palette.night:
        for _ in range(110):
            x, y = random.uniform(0, pen.width), random.uniform(0, horizon * 0.8)
            pen.disc(x, y, random.uniform(0.6, 1.7), palette.light, random.uniform(0.3, 1))
    if sun:
        for angle in range(0, 360, 20) if rays else ():
            beam = [sun, polar(1500, angle, *sun), polar(1500, angle + 10, *sun)]
            pen.fill(beam, palette.light, 0.13)
        radius = 30 if palette.night else 52
        for halo in (2.6, 1.9, 1.4):
            pen.disc(*sun, radius * halo, palette.light, 0.08 if palette.night else 0.15)
        pen.disc(*sun, radius, palette.light)
    if not palette.night:
        for x in spread(0.08, 0.92, 3):
            place = (x + random.uniform(-0.1, 0.1)) * pen.width, random.uniform(0.2, 0.6) * horizon
            if sun is None or math.dist(place, sun) > 210:
                cloud(pen.at(*place, random.choice((-1, 1)) * random.uniform(0.6, 1.15)))


def cloud(pen: Pen) -> None:
    palette = pen.palette
    under = mix(mix(palette.light, palette.horizon, 0.5), palette.zenith, 0.22)
    puffs = [(-78, 22), (-42, 40), (6, 56), (54, 34), (88, 18)]
    puffs = [(x, round(radius * pen.random.uniform(0.85, 1.15))) for x, radius in puffs]
    for colour, drop, share in ((palette.light, 0, 1), (under, 12, 0.5)):
        for x, radius in puffs:
            dome = [polar(radius * share, angle, x + drop, 0) for angle in range(180, 361, 10)]
            pen.fill(dome, colour)
    pen.stroke("M-125 1 135 1", under, 6)
    pen.stroke("M-30 14 70 14 M92 14 160 14", under, 4)


def birds(pen: Pen, colour: Colour | None = None) -> None:
    for x, y, scale in ((0, 0, 1), (46, -22, 0.75), (78, 12, 0.6), (-40, 26, 0.55)):
        bird = pen.at(x, y, scale, pen.random.uniform(-18, 18))
        wings = "M-20 -3 Q-9 -13 0 -1 Q9 -13 20 -3 Q9 -7 0 4 Q-9 -7 -20 -3"
        bird.fill(wings, colour or pen.palette.shadow)


def firework(pen: Pen, colour: Colour) -> None:
    glow = mix(colour, pen.palette.light, 0.25)
    for radius in (105, 70, 35):
        pen.disc(0, 0, radius, glow, 0.06)
    for reach, step, ink in ((100, 12, glow), (58, 20, LAMP)):
        for angle in range(0, 360, step):
            length = reach * pen.random.uniform(0.8, 1)
            x, y = polar(length, angle)
            pen.taper(polar(length * 0.3, angle), (x, y + 4), 0.2, 1.9, ink)
            pen.disc(x * 1.1, y * 1.1 + 7, 1.7, pen.palette.light)
