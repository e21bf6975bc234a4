"""A seeded simulation of twenty questions over 200 categories, with and without a model.

    python -m benchmarks.games.twenty [--items 600]

Volunteers, model and categories are all simulated: see `twenty_people.py`. The questions come
from the game's own `step`. Without the model it runs as it does in a campaign. With the model it
is reported twice: as in a campaign, and `at_equal_accuracy`, for which the confidence at which it
stops is raised, if need be, until it is right at least as often as without. Prints JSON.
"""

import argparse
import json
import os
import tempfile

import django
import numpy as np

from benchmarks.games import twenty_people as world

STRICTER = (0.97, 0.98, 0.99, 0.995, 0.999)


def names_of(path):
    return ["c" + "-".join(map(str, path[: depth + 1])) for depth in range(len(path))]


LINES = [names_of(path) for path in world.PATHS]


def hierarchy():
    """Settings, and for each category the ids of the questions that hold of it."""
    parents = {name: line[:depth][-1:] for line in LINES for depth, name in enumerate(line)}
    categories = [{"name": name, "parents": above} for name, above in parents.items()]
    return {"categories": categories}, [{f"is:{name}" for name in line} for line in LINES]


def attributes():
    table = world.attribute_table(np.random.default_rng(world.SEED))
    names = np.array([line[-1] for line in LINES])
    columns = [
        {"question": f"Attribute {n}", "yes": names[has].tolist(), "no": names[~has].tolist()}
        for n, has in enumerate(table.T)
    ]
    holds = [{f"has:{number}" for number in np.flatnonzero(row)} for row in table]
    return {"categories": names.tolist(), "attributes": columns}, holds


def as_prior(game, proba):
    """As a trained model gives it: a parent has the sum of its children."""
    prior = dict.fromkeys(game.options, 0.0)
    for line, chance in zip(LINES, proba.tolist(), strict=True):
        for name in filter(prior.__contains__, line):
            prior[name] += chance
    return prior


def play(game, holds, truth, priors):
    """One volunteer for each item. To end at a parent, or at nothing, counts as not right."""
    asked = right = broader = 0
    for number, (category, prior) in enumerate(zip(truth, priors, strict=True)):
        rng = np.random.default_rng([world.SEED, number])
        mistakes, so_far, step = rng.uniform(*world.MISTAKES), [], game.card(None, prior)
        while question := step["question"]:
            is_so = not holds[category].isdisjoint(question["id"].split("+"))
            said = world.reply(is_so, mistakes, rng)
            so_far.append({"question": question["id"], "reply": said})
            step = game.step(None, prior, so_far)
        (found,) = step["value"] or [None]
        asked += len(so_far)
        right += found == LINES[category][-1]
        broader += found in LINES[category][:-1]
    return {
        "questions": round(asked / len(truth), 2),
        "accuracy": round(right / len(truth), 3),
        "ended_at_a_right_parent": round(broader / len(truth), 3),
    }


def compare(source, items, models=world.MODELS):
    from crowd.games.twenty import TwentyQuestions

    wanted, holds = source()
    settings = TwentyQuestions.configure(wanted, current=None, revision=1)
    rng = np.random.default_rng(world.SEED)
    truth = rng.integers(world.CATEGORIES, size=items)
    alone = play(TwentyQuestions(settings), holds, truth, [None] * items)
    found = {"without_the_model": alone}
    for accuracy in models:
        game, proba = TwentyQuestions(settings), world.predictions(truth, accuracy, rng)
        priors = [as_prior(game, row) for row in proba]
        usual = equal = play(game, holds, truth, priors)
        for sure in STRICTER:
            if equal["accuracy"] < alone["accuracy"]:
                game.sure = sure
                equal = play(game, holds, truth, priors)
        saving = round(1 - equal["questions"] / alone["questions"], 3)
        found[f"model_right_{accuracy}"] = {
            "as_in_a_campaign": usual,
            "at_equal_accuracy": {**equal, "stops_at": game.sure, "fewer_questions": saving}
            if equal["accuracy"] >= alone["accuracy"]
            else None,
        }
    main = found[f"model_right_{world.MAIN}"]["at_equal_accuracy"]
    return {**found, "target_met": bool(main and main["fewer_questions"] >= world.TARGET_SAVING)}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--items", type=int, default=world.ITEMS)
    items = parser.parse_args().items
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"CITYSTORIES_HOME": folder, "DJANGO_SETTINGS_MODULE": "citystories.settings"}
        django.setup()
        found = {source.__name__: compare(source, items) for source in (hierarchy, attributes)}
    print(json.dumps({"simulated": True, "items": items, **found}, indent=2))


if __name__ == "__main__":
    main()
