"""Whom the quiz and standing let into Regions, of simulated volunteers. Prints JSON.

    python -m benchmarks.games.regions [--people 200] [--staff-boxes 4]

tests/games/boxed.py describes them. Standing is assessed after each known answer, up to 40.
"""

import argparse
import json
import os
import random
import tempfile

import django
import numpy as np

from tests.games import boxed


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--people", type=int, default=200)
    parser.add_argument("--staff-boxes", type=int, default=4)
    args, rng, report = parser.parse_args(), random.Random(0), {}
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"CITYSTORIES_HOME": folder, "DJANGO_SETTINGS_MODULE": "citystories.settings"}
        django.setup()
        from crowd.games.regions import Regions

        for name, draw in (boxed.HONEST | boxed.BLIND).items():
            fates = [
                boxed.fate(Regions({}), draw, rng, staff_boxes=args.staff_boxes)
                for _person in range(args.people)
            ]
            shares = np.mean(fates, axis=0)
            report[name] = dict(zip(("pass_a_quiz", "are_paused"), shares.round(3), strict=True))
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
