"""Poster capitals drawn as strokes. Pillow's built-in font has no accents."""

import unicodedata

from crowd.sample.postcards.palettes import Colour
from crowd.sample.postcards.pen import Pen, trace

ROUND = "M5 0 C7.8 0 10 2.2 10 5 C10 7.8 7.8 10 5 10 C2.2 10 0 7.8 0 5 C0 2.2 2.2 0 5 0"
BOWL = "M0 10 0 0 2.6 0 C7 0 7 6 2.6 6 L0 6"

# Each is ten units tall, with the top at zero.
GLYPHS = {
    "A": "M0 10 4 0 8 10 M1.1 7.4 6.9 7.4",
    "B": "M0 10 0 0 2.2 0 C5.4 0 5.4 4 2.2 4 L0 4 M2.2 4 C7.4 4 7.4 10 2.6 10 L0 10",
    "C": "M8 1 Q6.7 0 5 0 C2.2 0 0 2.2 0 5 C0 7.8 2.2 10 5 10 Q6.7 10 8 9",
    "D": "M0 0 0 10 2.6 10 C9.2 10 9.2 0 2.6 0 L0 0",
    "E": "M5.2 0 0 0 0 10 5.2 10 M0 4 4.4 4",
    "F": "M5.2 0 0 0 0 10 M0 4 4.4 4",
    "G": "M8.2 1.1 Q6.8 0 5 0 C2.2 0 0 2.2 0 5 C0 7.8 2.2 10 5 10 Q9.2 9.8 9.4 5.6 L5.6 5.6",
    "H": "M0 0 0 10 M6.8 0 6.8 10 M0 4 6.8 4",
    "I": "M0 0 0 10",
    "J": "M4 0 4 7.4 C4 10.4 0.8 10.6 0 8.8",
    "K": "M0 0 0 10 M5.4 0 0.3 4.4 6.2 10",
    "L": "M0 0 0 10 5 10",
    "M": "M0 10 1 0 5 9 9 0 10 10",
    "N": "M0 10 0 0 7.2 10 7.2 0",
    "O": ROUND,
    "P": BOWL,
    "Q": f"{ROUND} M6 7 10 10.6",
    "R": f"{BOWL} M2.6 6 6.2 10",
    "S": "M5.3 0.8 C2.8 -1 0.2 0.3 0.4 2.4 C0.7 5 5.8 4.4 5.8 7.3 C5.8 10.3 1.8 10.8 0 8.8",
    "T": "M0 0 7 0 M3.5 0 3.5 10",
    "U": "M0 0 0 6.4 C0 11.2 7 11.2 7 6.4 L7 0",
    "V": "M0 0 4 10 8 0",
    "W": "M0 0 3 10 6 1 9 10 12 0",
    "X": "M0 0 7 10 M7 0 0 10",
    "Y": "M0 0 3.7 5.4 7.4 0 M3.7 5.4 3.7 10",
    "Z": "M0.3 0 6.6 0 0 10 6.8 10",
    "-": "M0 5.6 3 5.6",
    ".": "M0 9.8 0 10",
    "·": "M0 4.6 0.8 4.6 0.8 5.4 0 5.4 0 4.6",
    "'": "M0.6 0 0 2.4",
    " ": "",
}
# Centred on the letter before.
ACCENTS = {
    "\N{COMBINING ACUTE ACCENT}": "M-0.8 -2.3 1.3 -3.5",
    "\N{COMBINING GRAVE ACCENT}": "M0.8 -2.3 -1.3 -3.5",
    "\N{COMBINING CIRCUMFLEX ACCENT}": "M-1.8 -2.2 0 -3.6 1.8 -2.2",
    "\N{COMBINING DIAERESIS}": "M-1.6 -2.7 -1.6 -2.5 M1.6 -2.7 1.6 -2.5",
    "\N{COMBINING CEDILLA}": "M0.8 10.2 Q2.4 12.6 -0.4 12.8",
}
TRACKING = 4.2


def letter(
    pen: Pen, text: str, colour: Colour, *, height: float, most_width: float, weight: float = 1.5
) -> None:
    """Write capitals centred on the pen's origin, smaller if they would not fit."""
    placed, cursor, centre = [], 0.0, 0.0
    for character in unicodedata.normalize("NFD", text.upper()):
        if character in ACCENTS:
            placed.append((centre, ACCENTS[character]))
            continue
        glyph = GLYPHS[character]
        width = max((x for line in trace(glyph) for x, _ in line), default=2)
        placed.append((cursor, glyph))
        centre, cursor = cursor + width / 2, cursor + width + TRACKING
    length = cursor - TRACKING
    line = pen.at(0, 0, min(height / 10, most_width / length))
    for x, glyph in placed:
        line.at(x - length / 2, -5).stroke(glyph, colour, weight)
