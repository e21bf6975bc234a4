"""The Location-Finder with simulated volunteers: `python -m benchmarks.games.places DATA`.

DATA holds `collections/idaho` and `collections/fsa-color`. Their places are real, and no pin is a
person's. All goes through the game with the settings that it chooses itself. Prints JSON.
"""

import csv
import json
import os
import sys
import tempfile
from pathlib import Path

import django
import numpy as np

from benchmarks.games import people, pins
from mlcore.crowd import StoppingRule
from mlcore.places.sphere import along_ground, squared, to_points
from mlcore.standing import Record, assess, balanced_draw

FILES = {"idaho": "idaho/explore.csv", "fsa-color": "fsa-color/fsa-color.csv"}
SEEDS = range(20)
QUIZ, PASS_MARK, GOLD_SEEN, TRIED = 10, 0.7, 27, 300


def read_places(path):
    from citystories.archive.values.positions import read_position

    with path.open(encoding="utf-8-sig", newline="") as file:
        found = [read_position(row["latitude"], row["longitude"]) for row in csv.DictReader(file)]
    return np.array(list(filter(None, found)))


def game_for(known):
    from crowd.games.location import Location, settings

    wanted = settings.region_around(list(map(tuple, known)))
    return Location(Location.configure(wanted, current=None, revision=1))


def value(position, **more):
    return {"latitude": position[0], "longitude": (position[1] + 180) % 360 - 180, **more}


def miss(positions, truth):
    return along_ground(np.sqrt(squared(to_points(positions) - to_points(truth))))


def geometric_median(points):
    middle = points.mean(axis=1)
    for _step in range(100):  # Weiszfeld's iteration
        pull = (squared(points - middle[:, None]) + 1e-9) ** -0.5
        middle = (pull[..., None] * points).sum(axis=1) / pull.sum(axis=1)[:, None]
    return middle


def merged_once(truth, rng):
    """For the items that are not gold: each method's miss in km, and whether the range held."""
    from crowd.games.protocol import Evidence

    count, said = len(truth), pins.pins(truth, rng)
    gold = people.gold(count, rng)
    game = game_for([(north, (east + 180) % 360 - 180) for north, east in truth[gold]])
    evidence = Evidence(
        question=said.item,
        volunteer=said.volunteer,
        values=[value(p, radius=1000 * r) for p, r in zip(said.position, said.radius, strict=True)],
        weight=np.ones(len(said.item)),
        priors=[None] * count,
        known=[value(place) if known else None for place, known in zip(truth, gold, strict=True)],
        audit=np.zeros(count, dtype=bool),
        topic=np.full(count, -1),
        people=np.full(count, float(people.ANSWERS_PER_ITEM)),
        disagreement=np.zeros(count),
        volunteer_count=said.volunteer.max() + 1,
        contexts=[None] * count,
    )
    fitted = game.refit(evidence, rule=StoppingRule())
    results = [game.result(fitted.verdict(item).belief) for item in range(count)]
    error = miss([(result["latitude"], result["longitude"]) for result in results], truth)
    by_item = said.position.reshape(count, -1, 2)
    return np.array(
        [
            error,
            miss(np.median(by_item, axis=1), truth),
            np.sqrt(squared(geometric_median(to_points(by_item)) - to_points(truth))),
            error <= [result["radius"] / 1000 for result in results],
        ]
    )[:, ~gold]


def merging(truth):
    runs = [merged_once(truth, np.random.default_rng(seed)) for seed in SEEDS]
    *errors, held = np.hstack(runs)
    names = "merged", "median", "geometric_median"
    means, medians = np.mean(errors, axis=1), np.median(errors, axis=1)
    ratios, shares = [run[0].mean() / run[1].mean() for run in runs], [r[3].mean() for r in runs]
    return {
        "items": len(truth),
        "mean_km": dict(zip(names, means.round(1).tolist(), strict=True)),
        "median_km": dict(zip(names, medians.round(1).tolist(), strict=True)),
        "mean_error_to_median_answer": round(means[0] / means[1], 3),
        "median_error_to_median_answer": round(medians[0] / medians[1], 3),
        "ranges_holding": round(held.mean(), 3),
        "by_seed": {
            "error": np.round([min(ratios), max(ratios)], 2).tolist(),
            "holding": np.round([min(shares), max(shares)], 2).tolist(),
        },
    }


def volunteers(truth, scale, rng):
    """By kind, one person's pins for these places."""
    count, errors = len(truth), people.PLACES
    spread = errors.typical * rng.lognormal(0, people.SKILL_SIGMA)
    spread *= rng.lognormal(0, people.DIFFICULTY_SIGMA, (count, 1))
    spread *= np.sqrt(people.TAILS / rng.chisquare(people.TAILS, (count, 1)))
    bias = rng.normal(0, errors.personal_bias, 2) + np.array([errors.shared_bias, 0])
    error = bias + rng.normal(0, errors.misleading, (count, 2)) + rng.normal(0, spread, (count, 2))
    anywhere = rng.uniform(truth.min(axis=0), truth.max(axis=0), (count, 2))
    slips = rng.random((count, 1)) < people.SOMETIMES_WILD
    return {
        "honest": np.where(slips, anywhere, pins.moved(truth, scale * error)),
        "random": anywhere,
        "one_spot": np.tile(np.median(truth, axis=0), (count, 1)),
    }


def checks(places, scale, tried=TRIED):
    """The shares of each kind who pass a first quiz, and who are paused on gold alone."""
    rng, game = np.random.default_rng(0), game_for(places)
    bar, found = (PASS_MARK - game.chance) / (1 - game.chance), {}
    for _person in range(tried):
        truth = rng.permutation(places)[:160]
        known = list(map(value, truth))
        marks = game.traits(known)
        quiz = balanced_draw(marks, QUIZ)
        for kind, positions in volunteers(truth, scale, rng).items():
            said = list(map(value, positions))
            grade = game.grade([said[i] for i in quiz], [known[i] for i in quiz])
            given = game.traits(said)
            records = (
                Record(
                    given[seen::-1], marks[seen::-1], np.ones(seen + 1, bool), np.zeros(seen + 1)
                )
                for seen in range(GOLD_SEEN)
            )
            paused = any(assess(record, bar=bar).level == "failing" for record in records)
            found.setdefault(kind, []).append((round(grade, 2) >= PASS_MARK, paused))
    return {
        kind: dict(zip(("pass", "paused"), np.mean(rows, axis=0).round(3).tolist(), strict=True))
        for kind, rows in found.items()
    }


def drawn_places(centre, reach):
    offsets = np.random.default_rng(0).uniform(-reach, reach, (400, 2)) / 2**0.5
    return pins.moved(np.tile(centre, (400, 1)), offsets)


def main(data):
    real = {name: read_places(data / "collections" / file) for name, file in FILES.items()}
    across = real["idaho"] + [0, 180 - np.median(real["idaho"][:, 1])]
    drawn = {n: (drawn_places(c, reach), scale) for n, (c, reach, scale) in pins.SCALES.items()}
    tested = drawn | {name: (places, 1.0) for name, places in real.items()}
    return {
        "merging": {n: merging(p) for n, p in {**real, "idaho on the date line": across}.items()},
        "checks": {name: checks(*terms) for name, terms in tested.items()},
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"CITYSTORIES_HOME": home, "DJANGO_SETTINGS_MODULE": "citystories.settings"}
        django.setup()
        print(json.dumps(main(Path(sys.argv[1])), indent=1))
