"""Every vector in memory at one byte a dimension, and searched exhaustively.

A scan has no graph to build or mend, and loses nothing to a filter, however narrow.
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ids = NDArray[np.int64]

BLOCK_ROWS = 8192
CACHED_ROWS = 128  # widened to floats at a time, so that they never leave the processor's cache


class VectorIndex:
    """Vectors, each with an owner, who may have several. One thread adds while others search.

    Embeddings have a few huge dimensions, which would take up the range of a byte. A fixed
    rotation spreads them over all dimensions first, and changes no dot product.
    """

    def __init__(self, dimensions: int) -> None:
        noise = np.random.default_rng(0).normal(size=(dimensions, dimensions))
        self.dimensions = dimensions
        self._rotation = np.linalg.qr(noise)[0].astype(np.float32)
        self._blocks: list[NDArray[np.int8]] = []  # so that growing copies no vector
        self._scales: Floats = np.empty(0, np.float32)
        self.owners: Ids = np.empty(0, np.int64)

    @property
    def nbytes(self) -> int:
        return len(self.owners) * self.dimensions + self._scales.nbytes + self.owners.nbytes

    def add(self, vectors: NDArray[np.floating], owners: Ids) -> None:
        turned = vectors.astype(np.float32) @ self._rotation
        scales = np.maximum(np.abs(turned).max(axis=1), 1e-9) / 127
        codes = np.rint(turned / scales[:, None]).astype(np.int8)
        for row, code in enumerate(codes, len(self.owners)):
            if row % BLOCK_ROWS == 0:
                self._blocks.append(np.empty((BLOCK_ROWS, self.dimensions), np.int8))
            self._blocks[-1][row % BLOCK_ROWS] = code
        self._scales = np.append(self._scales, scales)
        self.owners = np.append(self.owners, owners)  # Last: this shows the rows to searches.

    def search(
        self, queries: Floats, allowed: Ids | None, limit: int, floor: float = -np.inf
    ) -> list[tuple[int, float]]:
        """The allowed owners nearest to any of the queries, each once and the nearest first."""
        owners = self.owners
        rows = np.arange(len(owners))
        if allowed is not None:
            rows = rows[np.isin(owners, allowed, kind="table")]
        scores = self._scores(queries, rows)
        return _best(owners[rows[scores >= floor]], scores[scores >= floor], limit)

    def _scores(self, queries: Floats, rows: Ids) -> Floats:
        """For each of these rows, in rising order, its highest dot product with a query."""
        turned = np.ascontiguousarray((queries @ self._rotation).T, np.float32)
        found = np.empty((len(rows), len(queries)), np.float32)
        wide = np.empty((CACHED_ROWS, self.dimensions), np.float32)
        edges = np.searchsorted(rows, np.arange(len(self._blocks) + 1) * BLOCK_ROWS)
        for block, first, end in zip(self._blocks, edges, edges[1:], strict=False):
            codes = block if end - first == BLOCK_ROWS else block[rows[first:end] % BLOCK_ROWS]
            for start in range(0, len(codes), CACHED_ROWS):
                part = codes[start : start + CACHED_ROWS]
                np.copyto(wide[: len(part)], part)
                np.matmul(wide[: len(part)], turned, out=found[first + start :][: len(part)])
        return np.maximum.reduce(found.T.copy()) * self._scales[rows]


def _best(owners: Ids, scores: Floats, limit: int) -> list[tuple[int, float]]:
    size = max(limit, 1)
    while True:
        size = min(2 * size, len(scores))
        top = np.argpartition(-scores, size - 1)[:size]
        top = top[np.lexsort((top, -scores[top]))]
        firsts = np.sort(np.unique(owners[top], return_index=True)[1])
        if len(firsts) >= limit or size == len(scores):
            top = top[firsts[:limit]]
            return list(zip(owners[top].tolist(), scores[top].tolist(), strict=True))
