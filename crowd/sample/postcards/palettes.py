"""The printer's inks, and the light that each card is seen in."""

from dataclasses import dataclass
from functools import cache

from PIL import ImageColor

Rgb = tuple[int, int, int]
Colour = str | Rgb

PAPER = "#f4ead2"
WHITE = "#fbf5e4"
CREAM = "#f0dfb6"
GOLD = "#eab040"
ORANGE = "#de7f3b"
RED = "#c63d2f"
WINE = "#86303a"
ROSE = "#e5a08e"
VIOLET = "#73599c"
SKY = "#8fbcc8"
BLUE = "#34699a"
NAVY = "#22385a"
TEAL = "#2a7d7b"
GREEN = "#356646"
LEAF = "#86a44e"
STONE = "#d2bd99"
SLATE = "#566078"
WOOD = "#a96a3c"
BROWN = "#5f3b2a"
BLACK = "#22212c"
LAMP: Rgb = (255, 216, 122)

BRIGHTS = (RED, GOLD, BLUE, WHITE, TEAL, ORANGE)
WALLS = (CREAM, WHITE, ROSE, "#ecc372", STONE, "#e29a62", "#b9c9b2")
ROOFS = ("#b5503a", "#9c4434", "#c4663f", "#7c4038")
SKINS = ("#f0c4a0", "#e8b48c", "#d9a078", "#f3cdb0")


@cache
def parse(colour: str) -> Rgb:
    red, green, blue, *_ = ImageColor.getrgb(colour)
    return red, green, blue


def mix(first: Colour, second: Colour, share: float) -> Rgb:
    a = parse(first) if isinstance(first, str) else first
    b = parse(second) if isinstance(second, str) else second
    return (
        round(a[0] + (b[0] - a[0]) * share),
        round(a[1] + (b[1] - a[1]) * share),
        round(a[2] + (b[2] - a[2]) * share),
    )


@dataclass(frozen=True)
class Palette:
    zenith: Rgb
    horizon: Rgb
    light: Rgb
    rock: Rgb
    shadow: Rgb
    land: Rgb
    forest: Rgb
    water: Rgb
    gloom: float  # how far every ink is drawn towards the shadow

    @property
    def night(self) -> bool:
        return self.gloom > 0.2


def palette(colours: str, gloom: float = 0.03) -> Palette:
    zenith, horizon, light, rock, shadow, land, forest, water = map(parse, colours.split())
    return Palette(zenith, horizon, light, rock, shadow, land, forest, water, gloom)


PALETTES = {
    "noon": palette("#3f88ad #dcebd9 #fff7e0 #93a3bd #2a3c66 #a3b955 #24594c #23759a"),
    "morning": palette("#72aeb0 #fbe7b8 #fff6dc #a3a6b4 #30456a #b4bb5e #2b6055 #3a8d92"),
    "dawn": palette("#7f95bd #fbcfa8 #fff0d8 #c497a3 #43406e #a0a662 #2f5254 #54799f", 0.05),
    "gold": palette("#e39a4c #fbe6a8 #fff5d2 #c08d78 #4d3450 #c4aa48 #3f5440 #3b7f86", 0.05),
    "sunset": palette("#b8526a #fcc474 #ffe9b8 #b0707e #3a2a55 #96904e #2e3f4a #4d5488", 0.09),
    "south": palette("#2677ae #bfe3df #fff6dc #b0a2b4 #2b3a6b #d5bb6a #2c6350 #14809f"),
    "mist": palette("#6c9a9c #f1e6c6 #fbf3dc #8f93a3 #2c3e52 #a7a458 #31544f #467d86", 0.05),
    "winter": palette("#2a6aa3 #cfe3e8 #fffaf0 #9aaccb #294274 #f6f3ea #1f4753 #4883ab"),
    "night": palette("#121d42 #4a5f92 #f7e7b8 #4d5c8c #141a3c #41557a #172846 #1c2f5c", 0.24),
}
