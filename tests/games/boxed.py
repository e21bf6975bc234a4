"""Simulated photos, and simulated volunteers who draw boxes on them."""

import random

import numpy as np

from mlcore.standing import Record, assess

NOUNS = (
    *("house", "church", "tree", "horse", "cart", "woman", "man"),
    *("boat", "bridge", "fountain", "dog", "tower", "child", "shop"),
)
PASS_MARK = 0.7
THINGS = 8  # in a photo. The first is the likeliest to be boxed, the second half as likely, …
NAMED_ALIKE = 0.6
SLIP = 0.08  # the standard deviation of an edge, as a share of the box's side


def any_box(rng, spread=0.25):
    width, height = rng.uniform(0.08, 0.5), rng.uniform(0.08, 0.5)
    x, y = (rng.gauss(0.5, spread) for _axis in "xy")
    return inside(x - width / 2, y - height / 2, x + width / 2, y + height / 2)


def inside(left, top, right, bottom):
    left, top = (min(max(edge, 0), 0.95) for edge in (left, top))
    return [
        left,
        top,
        min(max(right, left + 0.04), 1) - left,
        min(max(bottom, top + 0.04), 1) - top,
    ]


def things_in(photo):
    """The main one is near the middle, as in most photos."""
    rng = random.Random(f"photo {photo}")
    return [
        {"name": rng.choice(NOUNS), "box": any_box(rng, 0.25 if rank else 0.1)}
        for rank in range(THINGS)
    ]


def boxing(count, named_alike=NAMED_ALIKE):
    def draw(photo, rng):
        ranks = sorted(range(THINGS), key=lambda rank: rng.expovariate(1 / (rank + 1)))
        return [seen(things_in(photo)[rank], rng, named_alike) for rank in ranks[:count]]

    return draw


def seen(thing, rng, named_alike):
    left, top, width, height = thing["box"]
    edges = zip([left, top, left + width, top + height], [width, height] * 2, strict=True)
    name = thing["name"] if rng.random() < named_alike else f"other{rng.randrange(1000)}"
    return {"name": name, "box": inside(*(rng.gauss(edge, SLIP * side) for edge, side in edges))}


def scattering(count):
    return lambda photo, rng: [
        {"name": rng.choice(NOUNS), "box": any_box(rng)} for _box in range(count)
    ]


def fate(game, draw, rng, *, staff_boxes=4, gold=40):
    """Whether they pass a quiz of 10, and whether any of their known answers pauses them."""
    photos, staff = [rng.random() for _photo in range(gold)], boxing(staff_boxes, named_alike=1)
    said, known = ([game.clean(who(photo, rng)) for photo in photos] for who in (draw, staff))
    tables = game.traits(said), game.traits(known), np.ones(gold, dtype=bool), np.zeros(gold)
    levels = (
        assess(Record(*(table[-count:] for table in tables)), bar=PASS_MARK * game.reach).level
        for count in range(2, gold + 1)
    )
    return round(game.grade(said[:10], known[:10]), 2) >= PASS_MARK, "failing" in levels


HONEST = {"one box": boxing(1), "two boxes": boxing(2), "three boxes": boxing(3)}
BLIND = {
    "three at random": scattering(3),
    "twelve at random": scattering(12),
    "always the middle": lambda photo, rng: [{"name": "house", "box": [0.3, 0.3, 0.4, 0.4]}],
}
