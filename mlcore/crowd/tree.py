"""Categories within categories. Runs in the request: NumPy only.

Each category is one yes/no decision, *given* that its parents apply. Someone who sees no building
says nothing on which building it is, and a slip between two kinds of church is learned as what it
is: far likelier than a slip between a church and a horse. The estimators for many labels merge
those decisions; a `Tree` translates to them and back.
"""

from collections.abc import Sequence
from functools import cached_property
from graphlib import TopologicalSorter

import numpy as np

from mlcore.crowd.votes import Bools, Floats

# Where a model gives the parent less than about this, it knows little of the children.
_VAGUE = 0.1


class Tree:
    """`parents[k]` lists the categories right above k: any number, but no cycle.

    Arrays have a category on their last axis, and hold one item or many.
    """

    def __init__(self, parents: Sequence[Sequence[int]]) -> None:
        self.parents, self.size = parents, len(parents)
        self.implies: Bools = np.eye(self.size, dtype=bool)
        """Row k marks k itself, and all that is above it."""
        depth = np.zeros(self.size, dtype=np.intp)
        for node in TopologicalSorter(dict(enumerate(parents))).static_order():
            for parent in parents[node]:
                self.implies[node] |= self.implies[parent]
                depth[node] = max(depth[node], depth[parent] + 1)
        self.depth, self.is_top = depth, depth == 0
        self.is_leaf = self.implies.sum(axis=0) == 1
        # Padded to one width by repeating the first parent. A top category names itself.
        width = max(1, *map(len, parents))
        padded = [[*above, *[above[0] if above else k] * width] for k, above in enumerate(parents)]
        self._above = np.array([row[:width] for row in padded])
        self._levels = [np.flatnonzero(depth == level) for level in range(1, depth.max() + 1)]

    @cached_property
    def _siblings(self) -> Floats:
        under = np.zeros((self.size, self.size + 1))
        for node, above in enumerate(self.parents):
            under[node, list(above) or -1] = 1
        return np.minimum(under @ under.T, 1)

    @cached_property
    def even_share(self) -> Floats:
        """Each category's chance beside its siblings and "none of them", with nothing known."""
        share: Floats = 1 / (1 + self._siblings.sum(axis=0))
        return share

    @cached_property
    def _rivals(self) -> Floats:
        """Siblings with no category below both."""
        implies = self.implies.astype(np.float64)
        rivals: Floats = self._siblings * (implies.T @ implies == 0)
        return rivals

    def parent_share(self, shares: Floats) -> Floats:
        """That of each category's least likely parent; 1 at the top."""
        return np.where(self.is_top, 1.0, shares[..., self._above].min(axis=-1))

    def child_share(self, shares: Floats) -> Floats:
        """That of the likeliest category below each, for one item; 0 for a leaf."""
        most = np.zeros(self.size)
        for level in reversed(self._levels):
            np.maximum.at(most, self._above[level], np.maximum(shares, most)[level, None])
        return most

    def marks_given_parents(self, marks: Floats) -> Floats:
        """Marks of 0 and 1, with NaN wherever a parent does not apply."""
        return np.where(self.parent_share(marks) == 1, marks, np.nan)

    def chances_given_parents(self, proba: Floats) -> Floats:
        """A model's P(child) as P(child | parents)."""
        parent = np.maximum(self.parent_share(proba), proba)
        given = (proba + _VAGUE * self.even_share) / (parent + _VAGUE)
        return np.where(self.is_top, proba, given)

    def spread(self, given: Floats, *, exclusive: bool) -> Floats:
        """From P(child | parents) to P(child), which never exceeds a parent's.

        It is the least sure decision on the way down, as a confidence is for many labels. Their
        product would take the levels for independent, but one answer decides them all. With
        `exclusive`, siblings that both seem to apply divide the odds between them.
        """
        proba = np.array(given, dtype=np.float64)
        if exclusive:
            odds = proba / np.maximum(1 - proba, 1e-9)
            proba = odds / (1 + odds + np.maximum(odds - 1, 0) @ self._rivals)
        for level in self._levels:
            ceiling = proba[..., self._above[level]].min(axis=-1)
            proba[..., level] = np.minimum(proba[..., level], ceiling)
        return proba

    def narrowest(self, applies: Bools) -> Bools:
        """Those of one item's categories that no other of them implies."""
        tips: Bools = applies & (self.implies[applies].sum(axis=0) == 1)
        return tips

    def decide(self, proba: Floats, *, sure: float, exclusive: bool) -> Bools:
        """One item's narrowest categories. Below the top, it takes more than `sure`."""
        tips = self.narrowest(proba > np.where(self.is_top, 0.5, sure))
        if not exclusive:
            return tips
        best: Bools = np.arange(self.size) == np.argmax(
            np.where(tips if tips.any() else self.is_top, proba, -1)
        )
        return best

    def confidence(self, proba: Floats, tips: Bools) -> float:
        """That of the least sure thing said. To stop at a parent says nothing of its children."""
        applies = self.implies[tips].any(axis=0)
        return float(np.where(applies, proba, np.where(self.is_top, 1 - proba, 1)).min())
