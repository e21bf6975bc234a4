"""Which of several people's boxes are around one thing. A box is left, top, width and height."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


def overlaps(first: ArrayLike, second: ArrayLike) -> Floats:
    """Intersection over union, of each of the first boxes with each of the second."""
    a, b = np.reshape(first, (-1, 1, 4)), np.reshape(second, (1, -1, 4))
    ends = np.minimum(a[..., :2] + a[..., 2:], b[..., :2] + b[..., 2:])
    shared = (ends - np.maximum(a[..., :2], b[..., :2])).clip(0).prod(axis=2)
    ratio: Floats = shared / (a[..., 2:].prod(axis=2) + b[..., 2:].prod(axis=2) - shared)
    return ratio


def groups(likeness: Floats, owners: ArrayLike, *, least: float) -> list[list[int]]:
    """Average linkage down to a likeness of `least`. Two boxes of one owner are two things."""
    linked = np.where(np.equal.outer(owners, owners), -np.inf, likeness)
    members = [[index] for index in range(len(linked))]
    while linked.size and linked.max() >= least:
        a, b = sorted(divmod(int(linked.argmax()), len(linked)))
        sizes = len(members[a]), len(members[b])
        linked[a] = linked[:, a] = (sizes[0] * linked[a] + sizes[1] * linked[b]) / sum(sizes)
        linked[b] = linked[:, b] = -np.inf
        members[a], members[b] = members[a] + members[b], []
    return [sorted(group) for group in members if group]


def middle(boxes: ArrayLike) -> Floats:
    """The median of each edge, which one careless box among three does not move."""
    table = np.reshape(boxes, (-1, 4))
    start, end = np.median([table[:, :2], table[:, :2] + table[:, 2:]], axis=1)
    return np.concatenate([start, end - start])


def cells(box: ArrayLike, *, grids: int) -> NDArray[np.int64]:
    """The cell that a box's middle and size fall in, in each of several shifted grids.

    Boxes that overlap much share many of them, and others hardly any: a locality-sensitive hash
    (Datar et al., 2004). The box is in fractions of its picture.
    """
    left, top, width, height = np.asarray(box)
    place = [(left + width / 2) * 7, (top + height / 2) * 7, np.log(width), np.log(height)]
    shifts = np.outer(np.arange(grids), np.sqrt([2, 3, 5, 7])) % 1
    found: NDArray[np.int64] = np.floor(place + shifts).astype(np.int64)
    return found
