"""Where the switching chart draws what, in percent of its box."""

from math import ceil, floor
from typing import Any

# Points nearer than this along the axis could not be told apart by a finger.
LEAST_GAP = 0.085


def laid_out(points: list[dict[str, Any]], chosen: dict[str, Any] | None) -> dict[str, Any] | None:
    """The point in use is ticked; without one, the last, at which people get everything."""
    if not points:
        return None
    ticked, kept = chosen or points[-1], list[dict[str, Any]]()
    for point in (ticked, points[-1], *points):
        if all(abs(point["sent"] - other["sent"]) >= LEAST_GAP for other in kept):
            kept.append(point)
    kept.sort(key=lambda point: point["sent"])
    lowest, highest = min(p["low"] for p in kept), max(p["high"] for p in kept)
    step = 0.05 if highest - lowest < 0.25 else 0.1
    first, last = floor(lowest / step + 1e-9), ceil(highest / step - 1e-9)

    def y(share: float) -> str:
        return f"{100 * (last - share / step) / max(last - first, 1):.1f}"

    def path(name: str, along: list[dict[str, Any]]) -> str:
        return " ".join(f"{100 * point['sent']:.1f},{y(point[name])}" for point in along)

    return {
        "points": [
            {**p, "x": f"{100 * p['sent']:.1f}", "y": y(p["accuracy"]), "is_ticked": p is ticked}
            for p in kept
        ],
        "line": path("accuracy", kept),
        "band": f"{path('high', kept)} {path('low', kept[::-1])}",
        "ticks": [(number * step, y(number * step)) for number in range(first, last + 1)],
    }
