"""Simulated volunteers' pins on a map. The figures were fixed before the estimator was written."""

from typing import NamedTuple

import numpy as np

from benchmarks.games import people

KM_PER_DEGREE = 111.195
# For the quiz and the standing, which need no real places: the centre, how far the photos lie from
# it in km, and people's errors as a multiple of `people.PLACES`.
SCALES = {"town": ((46.23, 7.36), 3, 0.01), "continent": ((39.0, -97.0), 2000, 1.0)}


class Pins(NamedTuple):
    item: np.ndarray
    volunteer: np.ndarray
    position: np.ndarray  # latitude and longitude
    radius: np.ndarray  # km


def moved(position: np.ndarray, error: np.ndarray) -> np.ndarray:
    """By kilometres to the north and the east."""
    north = position[:, 0] + error[:, 0] / KM_PER_DEGREE
    east = position[:, 1] + error[:, 1] / KM_PER_DEGREE / np.cos(np.radians(position[:, 0]))
    return np.column_stack([north.clip(-90, 90), east])


def pins(truth: np.ndarray, rng: np.random.Generator, *, scale: float = 1.0) -> Pins:
    said = people.answers(len(truth), people.PLACES, axes=2, rng=rng)
    anywhere = rng.uniform(truth.min(axis=0), truth.max(axis=0), (len(said.item), 2))
    position = np.where(said.wild[:, None], anywhere, moved(truth[said.item], scale * said.error))
    return Pins(said.item, said.volunteer, position, scale * said.reach)
