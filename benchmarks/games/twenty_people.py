"""The simulated world of `twenty.py`: categories, volunteers and a model. Nothing here is real.

These parameters were committed before the code that chooses the questions.
"""

import numpy as np

SEED = 20
ITEMS = 600  # Each category is as likely as any other, so no run gains from knowing frequencies.
BRANCHING = (8, 5, 5)  # 200 categories, in 40 groups, in 8 families.
ATTRIBUTES = 40  # In the table, which has the same 200 categories and no hierarchy.
ATTRIBUTE_SHARE = 0.3  # Of families. Each step down changes an attribute with the next chance.
ATTRIBUTE_DRIFT = 0.15

MISTAKES = (0.02, 0.12)  # A volunteer's chance of the wrong reply, drawn evenly for each item.
UNSURE = 0.08

# How often the model's first guess is right. The target is judged at `MAIN`.
MAIN = 0.5
MODELS = (0.005, 0.3, MAIN, 0.7)
KINSHIP = (0.3, 0.3, 0.4)  # The part of its signal on the family, the group and the category.
TARGET_SAVING = 0.3

CATEGORIES = int(np.prod(BRANCHING))
PATHS = np.array(list(np.ndindex(*BRANCHING)))


def attribute_table(rng):
    """Categories by attributes. Relatives are alike."""
    table = rng.random((BRANCHING[0], ATTRIBUTES)) < ATTRIBUTE_SHARE
    for children in BRANCHING[1:]:
        table = np.repeat(table, children, axis=0)
        table ^= rng.random(table.shape) < ATTRIBUTE_DRIFT
    return table


def predictions(truth, accuracy, rng):
    """Probabilities from a model that is right so often, and confuses relatives most."""
    shared = np.cumprod(PATHS[truth][:, None] == PATHS[None], axis=2) @ np.array(KINSHIP)
    noise = rng.normal(size=shared.shape)
    strengths = np.arange(0, 12, 0.05)
    right = [((strength * shared + noise).argmax(axis=1) == truth).mean() for strength in strengths]
    strength = strengths[np.argmax(np.array(right) >= accuracy)]
    odds = np.exp(strength * KINSHIP[-1] * (strength * shared + noise))
    return odds / odds.sum(axis=1, keepdims=True)


def reply(is_so, mistakes, rng):
    if rng.random() < UNSURE:
        return "unsure"
    return "yes" if is_so != (rng.random() < mistakes) else "no"
