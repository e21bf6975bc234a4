"""From a scene to a finished card: border, caption, the mark that it is a drawing, and grain."""

from functools import cache

import numpy as np
from PIL import Image, ImageChops

from crowd.sample.postcards.catalogue import Postcard
from crowd.sample.postcards.lettering import letter
from crowd.sample.postcards.palettes import PALETTES, PAPER, WINE, mix, parse
from crowd.sample.postcards.pen import SUPERSAMPLING, Pen
from crowd.sample.postcards.scenes import SCENES

MARK = "Drawing · Dessin · Zeichnung"
MARGIN = 30
CAPTION_HEIGHT = 110
GRAIN = 4


def draw_postcard(card: Postcard) -> Image.Image:
    width, height = (800, 1200) if card.portrait else (1200, 800)
    palette = PALETTES[card.palette]
    size = (width - 2 * MARGIN, height - MARGIN - CAPTION_HEIGHT)
    picture = Pen.blank(size, palette.horizon, palette, card.identifier)
    SCENES[card.scene](picture)

    ink = mix(palette.shadow, (20, 20, 30), 0.25)
    caption = Pen.blank((width, CAPTION_HEIGHT), PAPER, palette, card.identifier)
    letter(caption.at(width / 2, 44), card.caption, ink, height=38, most_width=width - 110)
    letter(caption.at(width / 2, 86), MARK, parse(WINE), height=12, most_width=width, weight=1.4)
    for side in (1, -1):
        rule = caption.at(width / 2, 86, side)
        rule.box(190, -0.5, width / 2 - MARGIN, 0.5, ink)
        rule.fill("M176 0 182 -4 188 0 182 4", ink)

    sheet = Image.new("RGB", (width, height), PAPER)
    sheet.paste(ink, (MARGIN - 2, MARGIN - 2, width - MARGIN + 2, height - CAPTION_HEIGHT + 2))
    sheet.paste(picture.image.reduce(SUPERSAMPLING), (MARGIN, MARGIN))
    band = caption.image.reduce(SUPERSAMPLING).crop((0, 2, width, CAPTION_HEIGHT))
    sheet.paste(band, (0, height - band.height))
    return ImageChops.add(sheet, grain(sheet.size), offset=-128)


@cache
def grain(size: tuple[int, int]) -> Image.Image:
    """The tooth of the paper and the unevenness of the ink, around middle grey."""
    random = np.random.default_rng(0)
    blotches = Image.fromarray(random.normal(0, 1.2, (24, 24)).astype(np.float32))
    unevenness = np.asarray(blotches.resize(size, Image.Resampling.BICUBIC))
    noise = random.normal(128, GRAIN, size[::-1]) + unevenness
    return Image.fromarray(noise.round().astype(np.uint8)).convert("RGB")
