"""Reads a crowd's answers, with known answers and a model's predictions, into arrays."""

import math
import re
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from citystories.tables import Table, TableError, name_key, read_table
from mlcore.crowd import Kind, Votes
from mlcore.crowd.votes import Floats

ITEM, WORKER, LABEL = ("item", "task"), ("worker", "volunteer"), ("label", "labels", "answer")
MANY_LABELS = 20
NO_VALUE = ("na", "nan", "null")
Note = Callable[[str], object]


@dataclass(frozen=True)
class Answers:
    kind: Kind
    items: list[str]
    labels: list[str]  # for numbers, one placeholder
    n_workers: int
    votes: Votes
    known: Floats | None
    model: Floats | None


@dataclass(frozen=True)
class _Column:
    """A file's labels. A million answers hold few different cells, and each is parsed once."""

    file: str
    cells: list[str]
    first_row: dict[str, int]

    def names(self) -> set[str]:
        return {name for cell in self.first_row for name in _split(cell)}

    def values(self, kind: Kind, labels: list[str]) -> Floats:
        """One entry per cell: a number, a label's position, or a row of ticks."""
        position = {label: index for index, label in enumerate(labels)}
        parsed: list[Any] = []
        for cell, row in self.first_row.items():
            names = _split(cell)
            if kind == "number":
                parsed.append(_number(cell, self.file, row))
            elif kind == "multi":
                parsed.append(np.isin(labels, names).astype(np.int8))
            elif len(names) == 1:
                parsed.append(position[names[0]])
            else:
                cause = f'"{cell}" is not one label. Use --kind multi, or keep one.'
                raise TableError(self.file, cause, row)
        distinct = _numbered(self.first_row)
        return np.array(parsed)[[distinct[cell] for cell in self.cells]]


def read_answers(
    path: Path,
    *,
    kind: Kind | None = None,
    gold: Path | None = None,
    model: Path | None = None,
    note: Note,
) -> Answers:
    """Without `kind`, it is told from the labels. What is left out or assumed goes to `note`."""
    table = read_table(path, expect=[*ITEM, *WORKER, *LABEL])
    (item_cells, worker_cells), said = _read(table, [ITEM, WORKER], kind, note)
    kind = kind or _guess_kind(said, note)
    items, workers = _numbered(item_cells), _numbered(worker_cells)
    item = np.array([items[cell] for cell in item_cells])
    worker = np.array([workers[cell] for cell in worker_cells])
    if repeats := int((np.diff(np.sort(item * len(workers) + worker)) == 0).sum()):
        note(f"{table.name}: rows that repeat an item and worker ({repeats}) count as answers too.")

    names = said.names()
    if gold:
        gold_table = read_table(gold, expect=[*ITEM, *LABEL])
        (gold_items,), truth = _read(gold_table, [ITEM], kind, note)
        if kind != "number" and truth.names() and names.isdisjoint(truth.names()):
            cause = f"none of its labels is among the answers ({_some(names)}). Spell them alike."
            raise TableError(truth.file, cause)
        names |= truth.names()
    if model:
        model_table = read_table(model, expect=[*ITEM, *names])
        columns = _model_columns(model_table, names, kind)
        if kind != "number" and (unused := set(columns) - names):
            note(f"{model_table.name}: columns that nobody chose ({_some(unused)}) are labels too.")
        names |= set(columns)
    labels = ["value"] if kind == "number" else sorted(names, key=_natural)
    if not labels:
        raise TableError(table.name, "no answer has a label. Check the label column.")
    _note_odd_labels(table.name, labels, note)

    votes = Votes(item, worker, said.values(kind, labels))
    known = predicted = None
    if gold:
        values = truth.values(kind, labels)
        rows = values[:, None] == np.arange(len(labels)) if kind == "single" else values
        known = _by_item(truth.file, gold_items, rows.reshape(len(rows), -1), items, note)
    if model:
        order = columns.values() if kind == "number" else [columns[label] for label in labels]
        predicted = _by_item(model_table.name, *_predictions(model_table, order, kind), items, note)
    return Answers(kind, list(items), labels, len(workers), votes, known, predicted)


def _read(
    table: Table, keys: list[tuple[str, ...]], kind: Kind | None, note: Note
) -> tuple[list[list[str]], _Column]:
    """The `keys` columns, which must be filled, and the label column."""
    positions, label = [table.index(*names) for names in keys], table.index(*LABEL)
    columns: list[list[str]] = [[] for _ in keys]
    said = _Column(table.name, [], {})
    blank = 0
    for number, cells in table.rows:
        if not cells[label] and kind in ("single", "number"):
            blank += 1
            continue
        for names, position, column in zip(keys, positions, columns, strict=True):
            if not cells[position]:
                cause = f"the {names[0]} is empty. Fill it in, or remove the row."
                raise TableError(table.name, cause, number)
            column.append(sys.intern(cells[position]))  # Equal cells share one string.
        said.cells.append(sys.intern(cells[label]))
        said.first_row.setdefault(cells[label], number)
    if not said.cells:
        raise TableError(table.name, "there are no labels below the header. Check the file.")
    if blank:
        note(f"{table.name}: rows with no label were left out ({blank}).")
    return columns, said


def _guess_kind(said: _Column, note: Note) -> Kind:
    if any(len(_split(cell)) > 1 for cell in said.first_row):
        return "multi"
    if "" in said.first_row:
        cause = (
            "the label is empty. Use --kind multi if that means that none applies, "
            "or --kind single or number to leave such rows out."
        )
        raise TableError(said.file, cause, said.first_row[""])
    if all(re.fullmatch(r"[-+−]?\d+([.,]\d+)?", cell) for cell in said.first_row):
        if any(re.search(r"[.,]0*[1-9]", cell) for cell in said.first_row):
            note(f"{said.file}: the labels have decimals, and are read as with --kind number.")
            return "number"
        if len(said.first_row) > MANY_LABELS:
            note(f"{said.file}: the numbers are read as labels. For amounts, use --kind number.")
    return "single"


def _note_odd_labels(file: str, labels: list[str], note: Note) -> None:
    first: dict[str, str] = {}
    for label in labels:
        key = label.removesuffix(".0") if re.search(r"\d", label) else name_key(label) or label
        if first.setdefault(key, label) != label:
            note(
                f'{file}: "{first[key]}" and "{label}" count as two labels. If one, spell it alike.'
            )
        if key in NO_VALUE:
            note(f'{file}: "{label}" counts as a label. If it means no answer, remove those rows.')


def _model_columns(table: Table, names: set[str], kind: Kind) -> dict[str, int]:
    """Each label's column. A column that no answer names is one more label."""
    item = table.index(*ITEM)
    others = {name: index for index, name in enumerate(table.columns) if index != item}
    if kind == "number":
        if len(others) != 1:
            raise TableError(
                table.name, "for numbers it needs two columns: item, and the estimate."
            )
        return others
    lower = {name.casefold(): index for name, index in others.items()}
    columns = {}
    for name in sorted(names):
        if (index := others.get(name, lower.get(name.casefold()))) is None:
            cause = f'no column for the label "{name}". It needs item, then one column per label.'
            raise TableError(table.name, cause)
        columns[name] = index
    return columns | {name: i for name, i in others.items() if i not in columns.values()}


def _predictions(table: Table, columns: Iterable[int], kind: Kind) -> tuple[list[str], Floats]:
    item, items, rows = table.index(*ITEM), [], []
    for number, cells in table.rows:
        texts = [cells[index] for index in columns]
        if not any(texts):
            continue
        row = [_number(text, table.name, number) for text in texts]
        if kind != "number" and not 0 <= min(row) <= max(row) <= 1:
            cause = "a probability lies outside 0 to 1. Give probabilities, not scores or per cent."
            raise TableError(table.name, cause, number)
        items.append(cells[item])
        rows.append(row)
    return items, np.array(rows)


def _by_item(
    file: str, names: list[str], rows: Floats, items: dict[str, int], note: Note
) -> Floats:
    matched = [index for index, name in enumerate(names) if name in items]
    if not matched:
        raise TableError(file, f"none of its items has answers ({_some(items)}). Name them alike.")
    if unmatched := len(names) - len(matched):
        note(f"{file}: items with no answers were left out ({unmatched}).")
    places = [items[names[index]] for index in matched]
    table = np.full((len(items), rows.shape[1]), np.nan)
    table[places] = rows[matched]
    if len(overwritten := np.flatnonzero((table[places] != rows[matched]).any(axis=1))):
        name = names[matched[overwritten[0]]]
        raise TableError(file, f'item "{name}" is listed twice, with different values. Keep one.')
    return table


def _number(cell: str, file: str, row: int) -> float:
    """A decimal comma is read, except where it could as well separate thousands."""
    if re.fullmatch(r"[-+−]?[1-9]\d{0,2},\d{3}", cell):
        raise TableError(file, f'"{cell}" can be read two ways. Use a decimal point only.', row)
    try:
        value = float(cell.replace("−", "-").replace(",", "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise TableError(file, f'"{cell}" is not a number. Write it like 1234.5.', row)
    return value


def _split(cell: str) -> list[str]:
    return [name for name in dict.fromkeys(map(str.strip, cell.split(";"))) if name]


def _numbered(cells: Iterable[str]) -> dict[str, int]:
    return {cell: index for index, cell in enumerate(dict.fromkeys(cells))}


def _natural(label: str) -> str:
    return label.zfill(20) if label.isdigit() else label


def _some(names: Iterable[str]) -> str:
    return "such as " + ", ".join(sorted(names)[:3])
