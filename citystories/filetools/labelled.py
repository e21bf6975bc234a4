"""Reads a table of items, some of them labelled, for `classify`."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from citystories.filetools.answers import Note
from citystories.tables import TableError, read_table
from mlcore.model.examples import Floats

ID, IMAGE, LABELS = ("id", "identifier", "item"), ("image", "file"), ("labels", "label")
WORDS = (("title",), ("description", "text"), ("tags",))
MAX_CATEGORIES = 200
# With fewer labelled rows than this, that each has one label may be chance.
ENOUGH_TO_TELL = 10


@dataclass(frozen=True)
class Labelled:
    name: str
    numbers: list[int]  # of the rows, as a spreadsheet shows them
    ids: list[str]
    images: list[str]
    texts: list[str]
    categories: list[str]
    labels: Floats  # a row of NaN where the cell is empty

    @property
    def is_filled(self) -> NDArray[np.bool_]:
        return np.asarray(~np.isnan(self.labels[:, 0]))

    @property
    def looks_single(self) -> bool:
        counts = self.labels[self.is_filled].sum(axis=1)
        return len(counts) >= ENOUGH_TO_TELL and len(self.categories) > 1 and counts.max() == 1


def read_labelled(path: Path, *, categories: Sequence[str], note: Note) -> Labelled:
    """Without `categories`, they are the labels that occur."""
    table = read_table(path, expect=[*ID, *IMAGE, *LABELS, *(names[0] for names in WORDS)])
    rows = list(table.rows)

    def column(names: Sequence[str]) -> list[str]:
        position = table.find(*names)
        return ["" if position is None else row.cells[position] for row in rows]

    table.index(*ID)
    if all(table.find(*names) is None for names in WORDS):
        table.index(*IMAGE)
    if not categories:
        table.index(*LABELS)
    elif table.find(*LABELS) is None:
        note(f'{table.name} has no column "labels", so there is nothing to learn from.')
    if not rows:
        raise TableError(table.name, "there is no row below the header.")
    numbers, ids = [row.number for row in rows], column(ID)
    first: dict[str, int] = {}
    for number, name in zip(numbers, ids, strict=True):
        if not name:
            raise TableError(table.name, "the id is empty. Give every row its own.", number)
        if first.setdefault(name, number) != number:
            cause = f'the id "{name}" is also in row {first[name]}. Give every row its own.'
            raise TableError(table.name, cause, number)

    said = [split_labels(cell) for cell in column(LABELS)]
    spellings = Counter(label for labels in said for label in labels)
    names: dict[str, str] = {}
    for name in categories or [label for label, _ in spellings.most_common()]:
        names.setdefault(label_key(name), name)
    keys = list(names) if categories else sorted(names)
    if not keys:
        raise TableError(table.name, "no row has labels. Name some with --categories a,b,c.")
    if len(keys) > MAX_CATEGORIES:
        cause = f"{len(keys)} categories, and the limit is {MAX_CATEGORIES}. Check the labels."
        raise TableError(table.name, cause)
    labels = np.full((len(rows), len(keys)), np.nan, np.float32)
    for index, given in enumerate(said):
        for label in given:
            if label_key(label) not in names:
                cause = f'"{label}" is not among the categories. Correct it, or add it to them.'
                raise TableError(table.name, cause, numbers[index])
        if chosen := {label_key(label) for label in given}:
            labels[index] = [key in chosen for key in keys]
    if not categories and (odd := next((name for name in names.values() if "," in name), None)):
        note(f'{table.name}: "{odd}" is read as one label. Join several with ";".')
    texts = ["\n".join(filter(None, parts)) for parts in zip(*map(column, WORDS), strict=True)]
    return Labelled(
        table.name, numbers, ids, column(IMAGE), texts, [names[k] for k in keys], labels
    )


def split_labels(cell: str) -> list[str]:
    return [label for part in re.split(r"[;|\n]", cell) if (label := " ".join(part.split()))]


def label_key(label: str) -> str:
    """Neither case nor a catalogue's closing full stop tells labels apart."""
    return unicodedata.normalize("NFKC", label).casefold().removesuffix(".")
