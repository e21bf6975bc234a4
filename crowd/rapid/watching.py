"""From what a page reports of a stream to a value for each picture that was really seen."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from crowd.games.protocol import Reliability, Value
from crowd.rapid.models import FRAME_MS
from mlcore.rapid import looks
from mlcore.rapid.taps import REACTION_MS, read_taps

# A picture that stayed less or longer than these multiples of the pace was not shown as meant.
SHORTEST, LONGEST = 0.8, 1.6


class Watched(NamedTuple):
    values: dict[str, Value]  # by offer
    timing: list[float]


def watch(
    *,
    pace: str,
    shown: Sequence[Mapping[str, Any]],
    taps: Sequence[float],
    until: float,
    beliefs: Mapping[str, float],
    reliability: Reliability | None,
    timing: list[float] | None,
) -> Watched:
    """`beliefs` holds, by offer, the chance that its picture shows the thing."""
    rates = np.array(reliability or looks.NEWCOMER)[looks.PACES.index(pace)]
    reading = read_taps(
        np.array([frame["at"] for frame in shown], dtype=float),
        np.array(taps, dtype=float),
        expected=looks.chance_of_tap(np.array([beliefs[f["token"]] for f in shown]), rates),
        until=until,
        timing=None if timing is None else np.array(timing),
    )
    values = {
        frame["token"]: {"mark": round(float(mark), 2), "pace": pace}
        for frame, mark in zip(shown, reading.marks, strict=True)
        # A tap for one of the last pictures before an interruption had no time to come.
        if SHORTEST <= frame["ms"] / FRAME_MS[pace] <= LONGEST
        and frame["at"] + REACTION_MS <= until
    }
    return Watched(values, reading.timing.round(2).tolist())
