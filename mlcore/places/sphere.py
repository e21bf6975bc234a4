"""Places as points in space, in kilometres from the Earth's centre: there is no date line here."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
EARTH_KM = 6371.0


def to_points(positions: ArrayLike) -> Floats:
    """From latitude and longitude, along the last axis."""
    angles = np.radians(positions)
    cos, sin = np.cos(angles), np.sin(angles)
    points = np.empty((*angles.shape[:-1], 3))
    points[..., 0] = cos[..., 0] * cos[..., 1]
    points[..., 1] = cos[..., 0] * sin[..., 1]
    points[..., 2] = sin[..., 0]
    return EARTH_KM * points


def to_positions(points: Floats) -> Floats:
    x, y, z = points[..., 0], points[..., 1], points[..., 2]
    return np.degrees(np.stack([np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)], axis=-1))


def squared(offsets: Floats) -> Floats:
    lengths: Floats = np.einsum("...k,...k->...", offsets, offsets)
    return lengths


def along_ground(chord: Floats) -> Floats:
    return 2 * EARTH_KM * np.arcsin(np.minimum(chord / (2 * EARTH_KM), 1))


def region_of(positions: ArrayLike, share: float) -> tuple[Floats, float]:
    """A centre, and the distance that holds this share of the positions. Strays move neither."""
    points = to_points(positions)
    distances = squared(points - np.median(points, axis=0))
    kept = points[distances <= np.quantile(distances, share, method="higher")]
    centre = to_positions((kept.min(axis=0) + kept.max(axis=0)) / 2)
    return centre, float(along_ground(np.sqrt(squared(kept - to_points(centre)).max())))
