"""Between the game's JSON and `mlcore.places`.

A belief is a value whose radius holds the truth nine times in ten, with its `camps`: the places
that pins point to, the likeliest first, each with its `share` of the probability.
"""

import cmath
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from crowd.games.location.values import position_of, value_at
from crowd.games.protocol import Belief, Reliability, Value, Vote
from mlcore.places.learning import Answers, Fitted, Habits, People, pins_of
from mlcore.places.merging import Merged, Model, Pins, merge
from mlcore.places.sphere import Floats, squared, to_points, to_positions

MOST_CAMPS, LEAST_SHARE = 3, 0.05
MOST_TALLIED = 500  # Gold collects pins without end, and each is compared with every other.
# Directions agree if their mean, as unit vectors, is this long: two that are 60° apart just do.
ALIGNED = 0.85


def reliability_of(people: People, number: int) -> Reliability:
    bias, spread, wild = (column[number] for column in people)
    return {"bias": bias.round(4).tolist(), "spread": float(spread), "wild": round(float(wild), 3)}


def people_of(reliabilities: Sequence[Reliability]) -> People:
    return People(*(np.array([one[name] for one in reliabilities]) for name in People._fields))


def estimate_of(fitted: Fitted) -> dict[str, Any]:
    return {
        "model": {**fitted.model._asdict(), "centre": fitted.model.centre.tolist()},
        "habits": fitted.habits._asdict(),
        "newcomer": reliability_of(fitted.people, -1),
    }


def fitted_from(estimate: dict[str, Any]) -> Fitted:
    model = Model(**{**estimate["model"], "centre": np.array(estimate["model"]["centre"])})
    return Fitted(model, Habits(**estimate["habits"]), people_of([estimate["newcomer"]]))


def points_of(values: Sequence[Value | None]) -> Floats:
    nowhere = (math.nan, math.nan)
    return to_points(np.reshape([position_of(v) if v else nowhere for v in values], (-1, 2)))


def radii_of(values: Sequence[Value]) -> Floats:
    return np.array([value.get("radius", math.nan) for value in values], dtype=float) / 1000


def merge_votes(fitted: Fitted, votes: Sequence[Vote]) -> Merged:
    """One question's. `fitted` knows a newcomer alone."""
    newcomer = reliability_of(fitted.people, -1)
    values, numbers = [vote.value for vote in votes], np.arange(len(votes))
    weights = np.array([vote.weight for vote in votes])
    pins = pins_of(
        fitted._replace(people=people_of([vote.reliability or newcomer for vote in votes])),
        Answers(0 * numbers, numbers, points_of(values), radii_of(values), weights),
    )
    return merge(fitted.model, Pins(*(column[None] for column in pins)))


def belief_of(merged: Merged, row: int, values: Sequence[Value]) -> Belief:
    masses, positions = merged.peaks.mass[row].tolist(), to_positions(merged.peaks.point[row])
    best, *others = sorted(range(len(masses)), key=lambda peak: -masses[peak])[:MOST_CAMPS]
    peaks = [best, *(peak for peak in others if masses[peak] >= LEAST_SHARE)]
    belief = {
        **value_at(positions[best].tolist()),
        "radius": max(1, round(float(f"{1000 * merged.radius[row]:.2g}"))),
        "camps": [{**value_at(positions[p].tolist()), "share": round(masses[p], 3)} for p in peaks],
    }
    arrows = [
        cmath.rect(1, math.radians(value["direction"]))
        for value, honest in zip(values, merged.peaks.honest[row, best].tolist(), strict=True)
        if "direction" in value and honest > 0.5
    ]
    if arrows and abs(sum(arrows)) >= ALIGNED * len(arrows):
        belief["direction"] = round(math.degrees(cmath.phase(sum(arrows)))) % 360
    return belief


def tally(values: Sequence[Value], *, within: float) -> Belief:
    """The largest groups of pins that lie this near to one of them, with their share of all."""
    left, camps = points_of(values[-MOST_TALLIED:]), list[dict[str, Any]]()
    total = len(left)
    while len(left) and len(camps) < MOST_CAMPS:
        near = squared(left[:, None] - left) <= within**2
        group = near[near.sum(axis=1).argmax()]
        middle = value_at(to_positions(left[group].mean(axis=0)).tolist())
        camps.append({**middle, "share": round(int(group.sum()) / total, 4)})
        left = left[~group]
    return {**value_at(position_of(camps[0])), "camps": camps} if camps else {}
