"""Results as Markdown, ready for the docs."""

from collections.abc import Iterable, Sequence

import numpy as np

from benchmarks.crowd.split import HELD_OUT, TUNING


def show(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n## {title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}")
    for row in rows:
        cells = (f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)


def with_means(by_set: dict[str, list[float]]) -> list[list[object]]:
    """A row per set, then the means of the tuning sets, of the others, and of all."""
    rows: list[list[object]] = [[name, *figures] for name, figures in by_set.items()]
    for title, names in (("tuning sets", TUNING), ("other sets", HELD_OUT), ("all", by_set)):
        mean = np.mean([by_set[name] for name in names if name in by_set], axis=0)
        rows.append([f"**mean, {title}**", *mean.tolist()])
    return rows
