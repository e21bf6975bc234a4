"""Simulated volunteers who date and place pictures. No person gave these answers.

The figures were fixed before the estimators were written. They are the benchmark's terms, and are
not to be tuned. Errors are in units, which are years for dates and kilometres for places.
"""

from typing import NamedTuple

import numpy as np

ANSWERS_PER_ITEM = 5
GOLD_SHARE = 0.1  # of the items keep their catalogue value; the rest are scored
VOLUNTEERS_PER_ITEM = 0.3
ACTIVITY_SIGMA = 1.3  # log-normal: a few answer very much, and most fewer than ten times
TAILS = 3  # degrees of freedom of the Student's t that honest errors follow
SKILL_SIGMA = 0.6  # log-normal, around the typical error
DIFFICULTY_SIGMA = 0.3  # log-normal, by picture
# A fifth of all answers are wild: half from people who never look, half now and then from anyone.
NEVER_LOOK, SOMETIMES_WILD = 0.1, 1 / 9
# People state a reach of this many times their own error, but know that error only roughly:
# by a log-normal habit of their own, and again from answer to answer.
REACH, HABIT_SIGMA, MOOD_SIGMA = 1.0, 0.5, 0.4


class Errors(NamedTuple):
    typical: float  # the scale of the median person's error, along each axis
    personal_bias: float  # standard deviation between people
    shared_bias: float  # of everyone on every picture, along the first axis
    misleading: float  # standard deviation of what everyone gets wrong about one picture


YEARS = Errors(typical=6, personal_bias=3, shared_bias=3, misleading=2)
PLACES = Errors(typical=25, personal_bias=8, shared_bias=5, misleading=8)
WILD_YEARS = (1850, 2000)  # a wild place is anywhere in the box around the collection's places


class Answers(NamedTuple):
    item: np.ndarray
    volunteer: np.ndarray
    error: np.ndarray  # answers by axes, to add to the truth
    reach: np.ndarray  # half the span, or the radius
    wild: np.ndarray  # these ignore the truth, and `error` with it


def answers(items: int, errors: Errors, *, axes: int, rng: np.random.Generator) -> Answers:
    people = max(2 * ANSWERS_PER_ITEM, round(items * VOLUNTEERS_PER_ITEM))
    activity = rng.lognormal(0, ACTIVITY_SIGMA, people)
    spread = errors.typical * rng.lognormal(0, SKILL_SIGMA, people)
    bias = rng.normal(0, errors.personal_bias, (people, axes))
    bias[:, 0] += errors.shared_bias
    habit = rng.lognormal(0, HABIT_SIGMA, people)
    never_looks = rng.random(people) < NEVER_LOOK
    difficulty = rng.lognormal(0, DIFFICULTY_SIGMA, items)
    misleading = rng.normal(0, errors.misleading, (items, axes))

    item = np.repeat(np.arange(items), ANSWERS_PER_ITEM)
    share = activity / activity.sum()
    who = np.concatenate(
        [rng.choice(people, ANSWERS_PER_ITEM, replace=False, p=share) for _ in range(items)]
    )
    scale = spread[who] * difficulty[item]
    tail = np.sqrt(TAILS / rng.chisquare(TAILS, len(item)))
    noise = rng.normal(size=(len(item), axes)) * (scale * tail)[:, None]
    return Answers(
        item=item,
        volunteer=who,
        error=bias[who] + misleading[item] + noise,
        reach=REACH * scale * habit[who] * rng.lognormal(0, MOOD_SIGMA, len(item)),
        wild=never_looks[who] | (rng.random(len(item)) < SOMETIMES_WILD),
    )


def gold(items: int, rng: np.random.Generator) -> np.ndarray:
    return rng.permutation(items) < round(items * GOLD_SHARE)


def years(truth: np.ndarray, rng: np.random.Generator) -> tuple[Answers, np.ndarray, np.ndarray]:
    """The answers to pictures of these years, with the first and last year of each one's span."""
    said = answers(len(truth), YEARS, axes=1, rng=rng)
    anywhen = rng.uniform(*WILD_YEARS, len(said.item))
    middle = np.where(said.wild, anywhen, truth[said.item] + said.error[:, 0])
    first, last = (np.rint(middle + side * said.reach).astype(int) for side in (-1, 1))
    return said, first, last
