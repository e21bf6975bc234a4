"""Measures mlcore.crowd on recorded answers: python -m benchmarks.crowd DATA [NAME ...]

DATA has a folder per set; docs/merging.md says what is in them, and which peers to install.
"""

import argparse
from functools import partial
from pathlib import Path

from benchmarks.crowd import (
    closed_loop,
    confidence,
    fusion,
    merging,
    oracles,
    replays,
    routing,
    speed,
    stopping,
    tuning,
)


def main() -> None:
    modules = [merging, tuning, speed, replays, stopping, fusion, confidence]
    modules += [closed_loop, routing, oracles]
    runs = {module.__name__.rpartition(".")[2]: module.run for module in modules}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(runs)}; by default, all")
    parser.add_argument("--chart", type=Path, help="where `replays` writes its SVG")
    options = parser.parse_args()
    if unknown := set(options.names) - set(runs):
        parser.error(f"no benchmark {', '.join(unknown)}; choose from {', '.join(runs)}")
    if not any(options.data.glob("*/answers.csv")):
        parser.error(f"no folder under {options.data} holds an answers.csv")
    runs["replays"] = partial(replays.run, chart=options.chart)
    for name in options.names or runs:
        runs[name](options.data)


if __name__ == "__main__":
    main()
