"""Where pins agree. A pin is the truth plus a Student's t error, or else a wild guess:

    p(pin | truth) = (1 - wild) t(pin - truth; spread) + wild / (the region's area)

The posterior has a peak for each cluster of pins. Mean shift climbs to it from every pin, and
Laplace's approximation weighs it against the other peaks and against all pins being wild. The
result is the heaviest peak, never a mean across peaks.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlcore.places.sphere import Floats, along_ground, squared

TAILS = 3.0
CLIMBS = 6
COVERAGE = 0.9
# Multiples of a result's own error at which its range is sought.
STEPS = np.geomspace(0.25, 1e5, 60)
# Two camps: each this tight beside the gap between them, with this many people and this share of
# the voices, and together with this share.
TIGHT, CAMP_PEOPLE, CAMP_SHARE, BOTH_SHARE = 0.2, 1.5, 0.28, 0.7
LEAST_GAP = 0.25  # of the precision


class Model(NamedTuple):
    """What holds for a whole campaign. Lengths are in kilometres."""

    centre: Floats
    reach: float  # how far from the centre a guess may land
    precision: float  # how near counts as right
    shared: float  # the error that everyone makes on one picture, which no number of pins removes
    stretch: float = 1.0  # of every error, so that ranges hold known places as often as they say


class Pins(NamedTuple):
    """Questions by pins. Every question has as many."""

    point: Floats  # with a third axis, and less each person's bias
    spread: Floats
    wild: Floats
    weight: Floats


class Peaks(NamedTuple):
    """Questions by the pin that was climbed from. Of those that met, only one has mass."""

    point: Floats
    variance: Floats
    mass: Floats  # What these lack to 1 is the chance that every pin is wild.
    honest: Floats  # by pin: the chance that it is not wild, if the truth is here


class Merged(NamedTuple):
    point: Floats
    radius: Floats  # holds the truth with probability COVERAGE
    confidence: Floats  # that the truth is within the precision
    is_split: NDArray[np.bool_]
    peaks: Peaks


def densities(
    model: Model, distances: Floats, spread: Floats, wild: Floats
) -> tuple[Floats, Floats]:
    """From squared distances to the truth: the likelihood of an honest pin, and of a wild one."""
    variance = spread * spread
    honest = (1 + distances / (TAILS * variance)) ** (-TAILS / 2 - 1) / (2 * np.pi * variance)
    return (1 - wild) * honest, wild / (np.pi * model.reach**2)


def climb(model: Model, pins: Pins) -> Peaks:
    spread, wild, weight = (column[:, None] for column in pins[1:])
    point = pins.point
    for _climb in range(CLIMBS):
        distances = squared(point[:, :, None] - pins.point[:, None])
        honest, guessed = densities(model, distances, spread, wild)
        chance = honest / (honest + guessed)
        pull = weight * chance * (TAILS + 2) / (TAILS * spread * spread + distances)
        total = pull.sum(axis=2) + 1e-300
        point = pull @ pins.point / total[..., None]
    # At its peak, a t is narrower than it is on the whole.
    variance = (TAILS + 2) / TAILS / total
    evidence = (weight * np.log1p(honest / guessed)).sum(axis=2)
    evidence += np.log(2 * variance / model.reach**2)
    # A peak within a higher one's error is the same peak.
    count = point.shape[1]
    rank = evidence - 1e-9 * np.arange(count)
    is_near = squared(point[:, :, None] - point[:, None]) < 4 * variance[:, None]
    is_repeat = (is_near & (rank[:, None] > rank[:, :, None])).any(axis=2)
    top = np.maximum(evidence.max(axis=1, keepdims=True), 0)
    mass = np.exp(evidence - top) * ~is_repeat
    return Peaks(point, variance, mass / (mass.sum(axis=1, keepdims=True) + np.exp(-top)), chance)


def keep_camps_apart(model: Model, pins: Pins, peaks: Peaks) -> NDArray[np.bool_]:
    """Find the questions with two camps, and make the camps their only peaks.

    People who take one town for another are wrong together, so the model's odds do not hold for
    them, and camps are weighed by their voices. They are told by their shape alone: however large
    errors usually are, tight groups on two shores are not scatter around the lake's middle.
    """
    questions, count = pins.weight.shape
    if count < 4:
        return np.zeros(questions, dtype=bool)
    rows = np.arange(questions)
    best = peaks.point[rows, peaks.mass.argmax(axis=1)]
    anchor = squared(pins.point - best[:, None]).argmin(axis=1)
    apart = np.sqrt(squared(pins.point[:, :, None] - pins.point[:, None]))
    gap = apart[rows, anchor]
    tight = np.minimum(TIGHT * gap, 3 * np.median(pins.spread, axis=1, keepdims=True))[..., None]
    camps = np.array([gap[:, None] <= tight, apart <= tight])  # sides, questions, rivals, pins
    voice = pins.weight * (1 - pins.wild)
    shares = (camps * voice[:, None]).sum(axis=3) / voice.sum(axis=1, keepdims=True)
    is_camp = ((camps * pins.weight[:, None]).sum(axis=3) >= CAMP_PEOPLE) & (shares >= CAMP_SHARE)
    least_gap = LEAST_GAP * model.precision
    is_rival = is_camp.all(axis=0) & (shares.sum(axis=0) >= BOTH_SHARE) & (gap > least_gap)
    is_split: NDArray[np.bool_] = is_rival.any(axis=1)
    split = np.flatnonzero(is_split)
    rival = (is_rival * shares.sum(axis=0)).argmax(axis=1)[split]
    peaks.mass[split] = 0
    for side in (0, 1) if len(split) else ():
        members = camps[side, split, rival]
        pull = members * voice[split] / pins.spread[split] ** 2
        total = pull.sum(axis=1)
        peaks.point[split, side] = (pull[..., None] * pins.point[split]).sum(axis=1) / total[
            :, None
        ]
        peaks.variance[split, side] = 1 / total
        peaks.mass[split, side] = shares[side, split, rival]
        peaks.honest[split, side] = members
    return is_split


def merge(model: Model, pins: Pins) -> Merged:
    peaks = climb(model, pins)
    is_split = keep_camps_apart(model, pins, peaks)
    rows, best = np.arange(len(is_split)), peaks.mass.argmax(axis=1)
    point = peaks.point[rows, best]
    variance = (peaks.variance + model.shared**2) * model.stretch**2
    # The chance of the truth within each of some radii, of which the first is the precision.
    radii = np.sqrt(variance[rows, best])[:, None] * STEPS
    radii[:, 0] = model.precision
    room = radii[:, :, None] ** 2 - squared(peaks.point - point[:, None])[:, None]
    held = 1 - (1 + np.maximum(room, 0) / (2 * TAILS * variance[:, None])) ** -TAILS
    far = model.reach + np.sqrt(squared(point - model.centre)) / 2
    anywhere = np.minimum(radii / far[:, None], 1) ** 2
    chances = (held @ peaks.mass[..., None])[..., 0]
    chances += (1 - peaks.mass.sum(axis=1, keepdims=True)) * anywhere
    over = np.maximum((chances[:, 2:] >= COVERAGE).argmax(axis=1) + 2, 2)
    low, high = chances[rows, over - 1], chances[rows, over]
    part = np.clip((COVERAGE - low) / (high - low + 1e-12), 0, 1)
    radius = radii[rows, over - 1] * (STEPS[1] / STEPS[0]) ** part
    return Merged(point, along_ground(radius), chances[:, 0], is_split, peaks)
