"""Lakes and the sea. They span the picture, and are placed by height."""

from PIL import Image

from crowd.sample.postcards.palettes import WHITE
from crowd.sample.postcards.pen import SUPERSAMPLING, Pen, spread


def water(pen: Pen, top: float, *, glitter: float | None = None) -> None:
    """Water that mirrors whatever has been drawn above it, with the sun's path at `glitter`."""
    depth: float
    shore, random, image = int(top * SUPERSAMPLING), pen.random, pen.image
    for depth in range(0, min(shore, image.height - shore), 6):
        strip = image.crop((0, shore - depth - 6, image.width, shore - depth))
        shift = round(random.uniform(-1, 1) * (2 + depth / 30))
        image.paste(strip.transpose(Image.Transpose.FLIP_TOP_BOTTOM), (shift, shore + depth))
    pen.veil(top, pen.height, pen.palette.water, 0.42, 0.96)
    pen.box(0, top - 0.5, pen.width, top + 1, pen.palette.light, 0.5)
    for _ in range(70):
        depth = random.random()
        x, y = random.uniform(0, pen.width), top + 4 + (pen.height - top) * depth**1.4
        tone = random.choice((pen.palette.light, pen.palette.shadow))
        pen.oval(x, y, random.uniform(14, 40) * (1 + depth), 0.7 + depth, tone, 0.26)
    if glitter is not None:
        for depth in spread(0.02, 0.9, 22):
            x, y = glitter + random.uniform(-50, 50) * depth, top + (pen.height - top) * depth**1.3
            pen.oval(
                x, y, random.uniform(18, 62), 1.2 + 1.5 * depth, pen.palette.light, 0.8 - depth / 2
            )


def surf(pen: Pen, top: float) -> None:
    """Rows of breaking waves, down to the bottom edge."""
    for step, y in enumerate(range(int(top), int(pen.height) + 50, 38)):
        colour, scale = pen.dark(pen.palette.water, 0.1 * step), 1 + step * 0.22
        for x in range(-pen.random.randrange(100), int(pen.width) + 120, int(96 * scale)):
            wave = pen.at(x, y + pen.random.uniform(-4, 4), scale)
            wave.fill("M-60 6 Q-24 2 -4 -16 Q10 -24 20 -12 Q12 2 50 6 L50 50 -60 50", colour)
            wave.fill("M-40 2 Q-18 -4 -4 -17 Q12 -26 22 -10 Q10 -17 2 -11 Q-14 1 -40 2", WHITE)
