"""Answers as parallel arrays: the input of every estimator."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]
Kind = Literal["single", "multi", "number"]
Params = dict[str, Any]


class Votes:
    """Who said what about which item.

    `value` is a label index per answer (single), a row of 1, 0 or -1 per answer (multi; -1 says
    that the category was not on the form), or a float. `weight`, from 0 to 1, scales the evidence
    of one answer.
    """

    def __init__(
        self, item: ArrayLike, worker: ArrayLike, value: ArrayLike, weight: ArrayLike | None = None
    ) -> None:
        self.item: Ints = np.asarray(item, dtype=np.intp)
        self.worker: Ints = np.asarray(worker, dtype=np.intp)
        self.value: NDArray[Any] = np.asarray(value)
        self.weight: Floats = (
            np.ones(len(self.item)) if weight is None else np.asarray(weight, dtype=np.float64)
        )
        if not len(self.item) == len(self.worker) == len(self.value) == len(self.weight):
            raise ValueError("item, worker, value and weight need one entry per answer")

    def __len__(self) -> int:
        return len(self.item)

    def __getitem__(self, rows: Ints | Bools | slice) -> "Votes":
        return Votes(self.item[rows], self.worker[rows], self.value[rows], self.weight[rows])

    def about(self, items: Ints) -> "Votes":
        """The answers about `items`, which are sorted, with those renumbered from 0."""
        kept = self[np.isin(self.item, items)]
        return Votes(np.searchsorted(items, kept.item), kept.worker, kept.value, kept.weight)

    def scaled(self, factor: Floats) -> "Votes":
        return Votes(self.item, self.worker, self.value, self.weight * factor)

    def tally(self, n_items: int, n_labels: int) -> tuple[Floats, Floats]:
        """For each item and label, the weight of answers that chose it, and that could have."""
        if self.value.ndim == 1:
            chosen = sum_by(self.value * n_items + self.item, self.weight, n_labels * n_items)
            chosen = np.asarray(chosen.reshape(n_labels, n_items).T, order=layout(n_labels))
            return chosen, np.broadcast_to(chosen.sum(axis=1, keepdims=True), chosen.shape)

        chosen, seen = np.empty((n_items, n_labels)), np.empty((n_items, n_labels))
        everyone = sum_by(self.item, self.weight, n_items)
        for label, ticks in enumerate(self.value.T):
            chosen[:, label] = sum_by(self.item, self.weight * (ticks == 1), n_items)
            seen[:, label] = everyone - sum_by(self.item, self.weight * (ticks == -1), n_items)
        return chosen, seen

    def typed(self, kind: Kind, n_labels: int) -> "Votes":
        """The same answers, checked, with `value` in the type and shape that `kind` calls for."""
        if kind == "multi":
            if len(self) and self.value.shape[1:] != (n_labels,):
                raise ValueError(f"each answer needs {n_labels} ticks, one per category")
            value = self.value.astype(np.int8, copy=False).reshape(len(self), n_labels)
            require_range("ticks", value, -1, 1)
            return Votes(self.item, self.worker, value, self.weight)
        value = self.value.astype(np.intp if kind == "single" else np.float64, copy=False)
        if kind == "single":
            require_range("labels", value, 0, n_labels - 1)
        elif not np.isfinite(value).all():
            raise ValueError("answers must be finite numbers")
        return Votes(self.item, self.worker, value.reshape(len(self)), self.weight)


@dataclass(frozen=True)
class Problem:
    """One campaign's answers and what else is known of it, checked and with no optional part."""

    votes: Votes
    kind: Kind
    n_items: int
    n_workers: int
    n_labels: int
    known: Floats
    """(n_items, n_labels), NaN where the truth is unknown."""
    answers: Floats
    """The summed weight of each item's answers."""

    @property
    def options(self) -> int:
        """How many ways one decision can go."""
        return max(self.n_labels, 2) if self.kind == "single" else 2

    @cached_property
    def shares(self) -> Floats:
        """The share of each item's answers that chose each label; even where there are none."""
        chosen, seen = self.votes.tally(self.n_items, self.n_labels)
        return (chosen + 1e-9) / (seen + 1e-9 * self.options)


def layout(n_labels: int) -> Literal["C", "F"]:
    """NumPy is slow along a short innermost axis, so with few labels, items go innermost."""
    return "F" if n_labels < 32 else "C"


def require_range(name: str, values: NDArray[Any], low: float, high: float) -> None:
    if values.size and not (values.min() >= low and values.max() <= high):
        raise ValueError(f"{name} must lie between {low} and {high}")


def sum_by(group: Ints, values: NDArray[Any], size: int) -> Floats:
    """Add up `values`, or its rows, by group."""
    if values.ndim == 1:
        return np.bincount(group, values, size).astype(np.float64, copy=False)
    return np.stack([sum_by(group, column, size) for column in values.T], axis=1)


def position_in_group(group: Ints) -> Ints:
    """How many earlier entries belong to the same group, for each entry."""
    order = np.argsort(group, kind="stable")
    ordered = group[order]
    position = np.empty_like(order)
    position[order] = np.arange(len(order)) - np.searchsorted(ordered, ordered)
    return position
