"""Flat shapes on a Pillow image, in coordinates that can be moved, scaled, mirrored and turned."""

import cmath
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random

from PIL import Image, ImageDraw

from crowd.sample.postcards.palettes import Colour, Palette, Rgb, mix

Point = tuple[float, float]
Outline = str | Sequence[Point]

SUPERSAMPLING = 2


@lru_cache(maxsize=2048)
def trace(path: str) -> tuple[tuple[Point, ...], ...]:
    """The lines of an SVG path that uses the commands M, L, Q and C."""
    lines: list[list[complex]] = []
    for command, arguments in re.findall(r"([MLQC])([^MLQC]*)", path):
        numbers = [float(number) for number in arguments.split()]
        points = [complex(x, y) for x, y in zip(numbers[::2], numbers[1::2], strict=True)]
        if command == "M":
            lines.append(points)
        elif command == "L":
            lines[-1] += points
        else:
            degree = 2 if command == "Q" else 3
            for start in range(0, len(points), degree):
                lines[-1] += bezier([lines[-1][-1], *points[start : start + degree]])
    return tuple(tuple((point.real, point.imag) for point in line) for line in lines)


def bezier(controls: list[complex], steps: int = 12) -> Iterator[complex]:
    degree = len(controls) - 1
    for t in (step / steps for step in range(1, steps + 1)):
        yield sum(
            math.comb(degree, i) * t**i * (1 - t) ** (degree - i) * control
            for i, control in enumerate(controls)
        )


def spread(start: float, stop: float, count: int) -> list[float]:
    return [start + (stop - start) * step / max(count - 1, 1) for step in range(count)]


def polar(radius: float, degrees: float, x: float = 0, y: float = 0) -> Point:
    point = cmath.rect(radius, math.radians(degrees))
    return x + point.real, y + point.imag


@dataclass(frozen=True)
class Pen:
    """A colour given as text is an ink, which takes on the card's light. A triple is used as is."""

    image: Image.Image
    draw: ImageDraw.ImageDraw
    palette: Palette
    random: Random
    origin: complex = 0
    across: complex = SUPERSAMPLING
    down: complex = SUPERSAMPLING * 1j
    haze: float = 0

    @classmethod
    def blank(cls, size: tuple[int, int], ground: Colour, palette: Palette, seed: str) -> "Pen":
        image = Image.new("RGB", (size[0] * SUPERSAMPLING, size[1] * SUPERSAMPLING), ground)
        return cls(image, ImageDraw.Draw(image, "RGBA"), palette, Random(seed))

    @property
    def width(self) -> float:
        return self.image.width / SUPERSAMPLING

    @property
    def height(self) -> float:
        return self.image.height / SUPERSAMPLING

    def at(self, x: float, y: float, scale: float = 1, turn: float = 0) -> "Pen":
        """A pen whose origin is here, turned clockwise. A negative scale mirrors left and right."""
        cos, sin = polar(1, turn)
        return replace(
            self,
            origin=self.origin + x * self.across + y * self.down,
            across=(cos * self.across + sin * self.down) * scale,
            down=(cos * self.down - sin * self.across) * abs(scale),
        )

    def far(self, haze: float) -> "Pen":
        return replace(self, haze=haze)

    def floodlit(self) -> "Pen":
        """A pen whose inks stay bright at night."""
        return replace(self, palette=replace(self.palette, gloom=0))

    def lit(self, colour: Colour) -> Rgb:
        if isinstance(colour, str):
            return mix(colour, self.palette.shadow, self.palette.gloom)
        return colour

    def dark(self, colour: Colour, share: float = 0.28) -> Rgb:
        return mix(self.lit(colour), self.palette.shadow, share)

    def pale(self, colour: Colour, share: float = 0.3) -> Rgb:
        return mix(self.lit(colour), self.palette.light, share)

    def ink(self, colour: Colour, alpha: float = 1) -> tuple[int, int, int, int]:
        return *mix(self.lit(colour), self.palette.horizon, self.haze), round(alpha * 255)

    def pixels(self, outline: Outline) -> Iterator[list[Point]]:
        for line in trace(outline) if isinstance(outline, str) else [outline]:
            points = (self.origin + x * self.across + y * self.down for x, y in line)
            yield [(point.real, point.imag) for point in points]

    def fill(self, outline: Outline, colour: Colour, alpha: float = 1) -> None:
        for points in self.pixels(outline):
            self.draw.polygon(points, self.ink(colour, alpha))

    def stroke(self, outline: Outline, colour: Colour, width: float) -> None:
        ink, thickness = self.ink(colour), max(1, round(width * abs(self.across)))
        for points in self.pixels(outline):
            self.draw.line(points, ink, thickness)
            if thickness > 4:
                for point in points:
                    self.draw.circle(point, thickness / 2 - 0.6, ink)

    def box(
        self, left: float, top: float, right: float, bottom: float, colour: Colour, alpha: float = 1
    ) -> None:
        self.fill([(left, top), (right, top), (right, bottom), (left, bottom)], colour, alpha)

    def disc(self, x: float, y: float, radius: float, colour: Colour, alpha: float = 1) -> None:
        centre = self.origin + x * self.across + y * self.down
        size = radius * abs(self.across)
        self.draw.circle((centre.real, centre.imag), size, self.ink(colour, alpha))

    def oval(
        self, x: float, y: float, wide: float, tall: float, colour: Colour, alpha: float = 1
    ) -> None:
        rim = (polar(1, angle) for angle in range(0, 360, 10))
        self.fill([(x + wide * u, y + tall * v) for u, v in rim], colour, alpha)

    def ring(self, x: float, y: float, radius: float, colour: Colour, width: float) -> None:
        self.stroke([polar(radius, angle, x, y) for angle in range(0, 361, 8)], colour, width)

    def taper(self, start: Point, end: Point, first: float, last: float, colour: Colour) -> None:
        """A rounded bar whose radius goes from `first` to `last`."""
        side = math.degrees(math.atan2(end[1] - start[1], end[0] - start[0])) + 90
        corners = [(first, start), (last, end), (-last, end), (-first, start)]
        self.fill([polar(radius, side, *point) for radius, point in corners], colour)
        self.disc(*start, first, colour)
        self.disc(*end, last, colour)

    def wash(self, outline: Outline, top: Colour, bottom: Colour) -> None:
        """Fill a shape with a gradient from its top to its bottom."""
        for points in self.pixels(outline):
            xs, ys = zip(*points, strict=True)
            left, upper = max(0, int(min(xs))), max(0, int(min(ys)))
            size = (
                min(self.image.width, int(max(xs)) + 1) - left,
                min(self.image.height, int(max(ys)) + 1) - upper,
            )
            mask = Image.new("1", size)
            ImageDraw.Draw(mask).polygon([(x - left, y - upper) for x, y in points], 1)
            ramp = gradient(self.ink(top)[:3], self.ink(bottom)[:3], size)
            self.image.paste(ramp, (left, upper), mask)

    def veil(self, top: float, bottom: float, colour: Colour, first: float, last: float) -> None:
        """Lay a colour across the whole picture, going from one opacity to another."""
        upper, lower = int(top * SUPERSAMPLING), int(bottom * SUPERSAMPLING)
        rows, ink = range(upper, lower, 4), self.lit(colour)
        for row, alpha in zip(rows, spread(first, last, len(rows)), strict=True):
            self.draw.rectangle((0, row, self.image.width, row + 3), (*ink, round(alpha * 255)))


def gradient(top: Rgb, bottom: Rgb, size: tuple[int, int]) -> Image.Image:
    column = Image.frombytes("RGB", (1, 2), bytes(top + bottom))
    column = column.resize((1, size[1]), Image.Resampling.BILINEAR, box=(0, 0.5, 1, 1.5))
    return column.resize(size, Image.Resampling.NEAREST)
