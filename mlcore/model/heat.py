"""Where in a picture the evidence lies: hide one part at a time, and see what is lost."""

from itertools import product

import numpy as np
from PIL import Image, ImageStat

from mlcore.model.examples import Floats

CELLS = 6  # along each side of the map
WINDOW = 2  # cells along each side of a hidden part
CORNERS = list(product(range(CELLS - WINDOW + 1), repeat=2))


def hide(picture: Image.Image, row: int, column: int, size: int = WINDOW) -> Image.Image:
    """With a square of cells painted in the picture's mean colour."""
    hidden = picture.convert("RGB")
    across, down = hidden.width / CELLS, hidden.height / CELLS
    box = column * across, row * down, (column + size) * across, (row + size) * down
    left, top, right, bottom = map(round, box)
    hidden.paste(tuple(map(round, ImageStat.Stat(hidden).mean)), (left, top, right, bottom))
    return hidden


def hidden_views(picture: Image.Image) -> list[Image.Image]:
    return [hide(picture, row, column) for row, column in CORNERS]


def heat_map(losses: Floats) -> Floats:
    """From what each hidden view loses, views by categories, to categories by rows by columns.

    A cell has the mean loss of the views that hide it.
    """
    covered = np.zeros((len(CORNERS), CELLS, CELLS), np.float32)
    for view, (row, column) in enumerate(CORNERS):
        covered[view, row : row + WINDOW, column : column + WINDOW] = 1
    return np.asarray(np.tensordot(losses.T, covered, 1) / covered.sum(axis=0))
