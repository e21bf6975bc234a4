"""Every vector in memory at one byte a dimension, and searched exhaustively.

A scan has no graph to build or mend, and loses nothing to a filter, however narrow.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ids = NDArray[np.int64]

BLOCK_ROWS = 8192
DENSE = 0.7  # From this share of a block on, picking rows out costs more than scoring them all.
CACHED_ROWS = 128  # widened to floats at a time, so that they never leave the processor's cache


class Scan(NamedTuple):
    """The owner and the score of each vector."""

    owners: Ids
    scores: Floats

    def best(self, limit: int, floor: float = -np.inf) -> dict[int, float]:
        """The owners of the highest scores, each once and the highest first."""
        owners, scores = (each[self.scores >= floor] for each in self)
        size = max(limit, 1)
        while True:
            size = min(2 * size, len(scores))
            top = np.argpartition(-scores, size - 1)[:size]
            top = top[np.lexsort((top, -scores[top]))]
            firsts = np.sort(np.unique(owners[top], return_index=True)[1])
            if len(firsts) >= limit or size == len(scores):
                top = top[firsts[:limit]]
                return dict(zip(owners[top].tolist(), scores[top].tolist(), strict=True))

    def upper(self, share: float) -> Ids:
        """The owners of this share of the scores, in no order."""
        size = int(np.ceil(share * len(self.scores)))
        return self.owners[np.argpartition(-self.scores, size - 1)[:size]]


class VectorIndex:
    """Vectors, each with an owner, who may have several. One thread adds while others search.

    Embeddings share a large mean and have a few huge dimensions, which would take up the range of
    a byte. So the mean of a sample is set aside, and a fixed rotation spreads the rest evenly.
    """

    def __init__(self, sample: NDArray[np.floating]) -> None:
        self.dimensions: int = sample.shape[1]
        noise = np.random.default_rng(0).normal(size=(self.dimensions, self.dimensions))
        self._rotation = np.linalg.qr(noise)[0].astype(np.float32)
        self._centre = sample.mean(axis=0, dtype=np.float32)
        self._blocks: list[NDArray[np.int8]] = []  # so that growing copies no vector
        self._scales: Floats = np.empty(0, np.float32)
        self.owners: Ids = np.empty(0, np.int64)

    @property
    def nbytes(self) -> int:
        return len(self.owners) * self.dimensions + self._scales.nbytes + self.owners.nbytes

    def add(self, vectors: NDArray[np.floating], owners: Ids) -> None:
        turned = (vectors.astype(np.float32) - self._centre) @ self._rotation
        scales = np.maximum(np.abs(turned).max(axis=1), 1e-9) / 127
        codes = np.rint(turned / scales[:, None]).astype(np.int8)
        for row, code in enumerate(codes, len(self.owners)):
            if row % BLOCK_ROWS == 0:
                self._blocks.append(np.empty((BLOCK_ROWS, self.dimensions), np.int8))
            self._blocks[-1][row % BLOCK_ROWS] = code
        self._scales = np.append(self._scales, scales)
        self.owners = np.append(self.owners, owners)  # Last: this shows the rows to searches.

    def scan(self, queries: Floats, allowed: Ids | None) -> Scan:
        """Score the allowed owners' vectors by their highest dot product with any query."""
        owners = self.owners
        rows = np.arange(len(owners))
        if allowed is not None:
            rows = rows[np.isin(owners, allowed, kind="table")]
        turned = np.ascontiguousarray((queries @ self._rotation).T, np.float32)
        products = np.empty((len(queries), len(rows)), np.float32)
        edges = np.searchsorted(rows, np.arange(len(self._blocks) + 1) * BLOCK_ROWS)
        for block, first, end in zip(self._blocks, edges, edges[1:], strict=False):
            wanted = rows[first:end] % BLOCK_ROWS
            if len(wanted) > DENSE * BLOCK_ROWS:
                products[:, first:end] = _multiply(block[: wanted[-1] + 1], turned)[wanted].T
            else:
                products[:, first:end] = _multiply(block[wanted], turned).T
        products *= self._scales[rows]
        products += (queries @ self._centre)[:, None]
        return Scan(owners[rows], products.max(axis=0))


def _multiply(codes: NDArray[np.int8], columns: Floats) -> Floats:
    wide = np.empty((CACHED_ROWS, codes.shape[1]), np.float32)
    products = np.empty((len(codes), columns.shape[1]), np.float32)
    for start in range(0, len(codes), CACHED_ROWS):
        part = codes[start : start + CACHED_ROWS]
        np.copyto(wide[: len(part)], part)
        np.matmul(wide[: len(part)], columns, out=products[start : start + len(part)])
    return products
