"""Sixty postcards that the project draws itself, with their catalogue."""

import csv
from pathlib import Path

from crowd.sample.postcards.catalogue import POSTCARDS, TOPICS, Postcard
from crowd.sample.postcards.printing import draw_postcard

__all__ = ["COLUMNS", "POSTCARDS", "TOPICS", "Postcard", "draw_postcard", "write_sample"]

COLUMNS = (
    "identifier",
    "title",
    "description",
    "date",
    "place",
    "latitude",
    "longitude",
    "language",
    "rights",
    "file_name",
)


def write_sample(folder: Path | str, cards: tuple[Postcard, ...] = POSTCARDS) -> Path:
    """Draw the cards as JPEG files in `folder`, and return the path of their catalogue."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    for card in cards:
        draw_postcard(card).save(folder / card.file_name, quality=88)
    catalogue = folder / "catalogue.csv"
    with catalogue.open("w", encoding="utf-8", newline="") as file:
        rows = [[getattr(card, column) for column in COLUMNS] for card in cards]
        csv.writer(file).writerows([COLUMNS, *rows])
    return catalogue
