"""Learn each volunteer's bias, spread and share of wild guesses, by expectation-maximisation.

Most people give few answers, so each figure is drawn towards the crowd's. A known place teaches
directly; elsewhere the peaks of the posterior stand in for it. Only known places can show a bias
that everyone shares, and how wide ranges must be.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlcore.places.merging import (
    COVERAGE,
    TAILS,
    Merged,
    Model,
    Pins,
    climb,
    densities,
    keep_camps_apart,
    merge,
)
from mlcore.places.sphere import EARTH_KM, Floats, squared

Ints = NDArray[np.int64]
ROUNDS, ROUNDS_TO_FORGET = 10, 2
USUAL_WILD = 0.2
# The answers that a belief about a newcomer is worth, and one about a new campaign.
WILD_PRIOR, SPREAD_PRIOR, BIAS_PRIOR, CROWD_PRIOR = 3.0, 5.0, 12.0, 20.0
# How far a stated radius is believed at first: the spread goes with this power of it.
USUAL_HEED = 0.5
PAIRS_AT_ONCE = 200_000  # of pins; bounds the memory


class Answers(NamedTuple):
    question: Ints
    volunteer: Ints
    point: Floats
    radius: Floats  # NaN where none was stated
    weight: Floats


class People(NamedTuple):
    bias: Floats  # to subtract from their points
    spread: Floats  # where they state the usual radius
    wild: Floats


class Habits(NamedTuple):
    usual_radius: float
    heed: float

    def widening(self, radius: Floats) -> Floats:
        """Nobody can take over a result by claiming to be exact."""
        ratio = np.where(np.isnan(radius), 1, radius / self.usual_radius)
        widening: Floats = ratio.clip(1 / 8, 30) ** self.heed
        return widening


class Fitted(NamedTuple):
    model: Model
    habits: Habits
    people: People  # and last, a newcomer


def pins_of(fitted: Fitted, answers: Answers) -> Pins:
    """Flat, by answer."""
    bias, spread, wild = (column[answers.volunteer] for column in fitted.people)
    spread = spread * fitted.habits.widening(answers.radius)
    return Pins(answers.point - bias, spread, wild, answers.weight)


def batches(question: Ints) -> Iterator[Ints]:
    """Tables of answers' numbers, with a row for each question."""
    order = np.argsort(question, kind="stable")
    _questions, first, counts = np.unique(question[order], return_index=True, return_counts=True)
    for count in np.unique(counts):
        table = order[first[counts == count, None] + np.arange(count)]
        step = max(1, PAIRS_AT_ONCE // (count * max(count, 20)))
        yield from (table[start : start + step] for start in range(0, len(table), step))


def merge_all(fitted: Fitted, answers: Answers) -> Iterator[tuple[Ints, Merged]]:
    pins = pins_of(fitted, answers)
    for table in batches(answers.question):
        yield table, merge(fitted.model, Pins(*(column[table] for column in pins)))


class Errors(NamedTuple):
    """What is expected of each answer. One that nothing can be compared with has no weight."""

    weight: Floats
    honest: Floats
    offset: Floats  # from the truth, if it is honest
    square: Floats


def errors_of(fitted: Fitted, answers: Answers, known: Floats, tables: list[Ints]) -> Errors:
    pins, truth = pins_of(fitted, answers), known[answers.question]
    offset = np.nan_to_num(pins.point - truth)
    square = squared(offset)
    honest, guessed = densities(fitted.model, square, pins.spread, pins.wild)
    found = Errors(
        pins.weight * ~np.isnan(truth[:, 0]), honest / (honest + guessed), offset, square
    )
    for table in tables:
        some = Pins(*(column[table] for column in pins))
        peaks = climb(fitted.model, some)
        keep_camps_apart(fitted.model, some, peaks)  # To be in a camp is no bias.
        share = peaks.mass[..., None] * peaks.honest
        found.weight[table], found.honest[table] = some.weight, share.sum(axis=1)
        share /= share.sum(axis=1, keepdims=True) + 1e-300
        offsets = some.point[:, None] - peaks.point[:, :, None]
        found.offset[table] = (share[..., None] * offsets).sum(axis=1)
        doubt = 2 * (peaks.variance[..., None] * TAILS / (TAILS + 2))
        found.square[table] = (share * (squared(offsets) + doubt)).sum(axis=1)
    return found


def improve(fitted: Fitted, answers: Answers, errors: Errors, is_known: Floats) -> Fitted:
    who, people, habits = answers.volunteer, fitted.people, fitted.habits

    def by_person(values: Floats) -> Floats:
        return np.bincount(who, values, len(people.wild)).astype(np.float64)

    counted = errors.weight * errors.honest
    given, honest = by_person(errors.weight), by_person(counted)
    usual_wild = ((given - honest).sum() + CROWD_PRIOR * USUAL_WILD) / (given.sum() + CROWD_PRIOR)
    wild = (given - honest + WILD_PRIOR * max(usual_wild, 0.05)) / (given + WILD_PRIOR)

    variance = (people.spread[who] * habits.widening(answers.radius)) ** 2
    tail = (TAILS + 2) / (TAILS + errors.square / variance)
    surprise = tail * errors.square / variance / 2  # 1 on average, where the spread is right
    own = by_person(counted * surprise) * people.spread**2
    voice = honest / (honest + SPREAD_PRIOR)
    alone = np.log(np.maximum(own, 1e-12) / np.maximum(honest, 1e-12)) / 2
    start = np.log(fitted.model.precision / 2)
    usual = np.exp(((voice * alone).sum() + start) / (voice.sum() + 1))
    spread = np.sqrt((own + SPREAD_PRIOR * usual**2) / (honest + SPREAD_PRIOR))

    stated = np.log(habits._replace(heed=1).widening(answers.radius))
    slope = (counted * (surprise - 1) * stated).sum() + CROWD_PRIOR * (USUAL_HEED - habits.heed)
    heed = habits.heed + slope / ((counted * stated**2).sum() + CROWD_PRIOR) / 2

    pull = counted * tail / variance
    raw = errors.offset + people.bias[who]
    common = (pull * is_known) @ raw / ((pull * is_known).sum() + CROWD_PRIOR / usual**2)
    sums = np.column_stack([by_person(pull * (raw - common)[:, axis]) for axis in range(3)])
    bias = common + sums / (by_person(pull) + BIAS_PRIOR / usual**2)[:, None]
    return Fitted(
        fitted.model._replace(shared=float(usual) / 4),
        habits._replace(heed=float(np.clip(heed, 0, 1))),
        People(bias, np.maximum(spread, EARTH_KM * 1e-6), wild.clip(0.02, 0.98)),
    )


def guessed_region(model: Model, answers: Answers, errors: Errors) -> tuple[Floats, float]:
    """The disc that wild guesses fill. It need not be the one that staff named."""
    wild = errors.weight * (1 - errors.honest)
    centre = (wild @ answers.point + WILD_PRIOR * model.centre) / (wild.sum() + WILD_PRIOR)
    # On a disc, the mean distance from the centre is two thirds of the radius.
    far = 1.5 * wild @ np.sqrt(squared(answers.point - centre))
    return centre, float((far + WILD_PRIOR * model.reach) / (wild.sum() + WILD_PRIOR))


def practise(fitted: Fitted, answers: Answers, known: Floats, rounds: int) -> Fitted:
    is_known = ~np.isnan(known[answers.question, 0])
    tables, named = comparable(answers, known), fitted.model
    for _round in range(rounds):
        errors = errors_of(fitted, answers, known, tables)
        fitted = improve(fitted, answers, errors, is_known.astype(float))
        centre, reach = guessed_region(named, answers, errors)
        fitted = fitted._replace(model=fitted.model._replace(centre=centre, reach=reach))
    return fitted


def comparable(answers: Answers, known: Floats) -> list[Ints]:
    """Batches of the questions that have several pins and no known place."""
    real = np.flatnonzero(np.isnan(known[answers.question, 0]))
    return [real[table] for table in batches(answers.question[real]) if table.shape[1] > 1]


def stretch_of(fitted: Fitted, answers: Answers, known: Floats) -> float:
    """The stretch at which ranges hold known places as often as they say; near 1 if they are few.

    A place that taught who is right would be hit too often. So each half of them is tested in
    turn, on a fit that has gone on without it.
    """
    gold = np.unique(answers.question[~np.isnan(known[answers.question, 0])])
    if len(gold) < 2:
        return 1.0
    trials = []
    for half in gold[::2], gold[1::2]:
        others, asked = known.copy(), np.isin(answers.question, half)
        others[half] = np.nan
        tested = Answers._make(column[asked] for column in answers)
        trials.append((practise(fitted, answers, others, ROUNDS_TO_FORGET), tested))
    low, high = -1.5, 1.5
    for _halving in range(7):
        middle, held = (low + high) / 2, 0
        for trial, tested in trials:
            model = trial.model._replace(stretch=np.exp(middle))
            for table, merged in merge_all(trial._replace(model=model), tested):
                misses = squared(merged.point - known[tested.question[table[:, 0]]])
                held += int((misses <= merged.radius**2).sum())
        low, high = (middle, high) if held < COVERAGE * len(gold) else (low, middle)
    return float(np.exp((low + high) / 2 * len(gold) / (len(gold) + 5 * CROWD_PRIOR)))


def begin(model: Model, volunteers: int) -> Fitted:
    """Before any answer, people are taken to err by half the precision that is asked for."""
    count, spread = volunteers + 1, model.precision / 2
    return Fitted(
        model._replace(shared=spread / 4),
        Habits(model.precision, USUAL_HEED),
        People(np.zeros((count, 3)), np.full(count, spread), np.full(count, USUAL_WILD)),
    )


def learn(model: Model, answers: Answers, known: Floats, volunteers: int) -> Fitted:
    """`known` has a point for each question, or NaN."""
    fitted = begin(model, volunteers)
    if not len(answers.question):
        return fitted
    if len(stated := answers.radius[~np.isnan(answers.radius)]):
        fitted = fitted._replace(habits=Habits(float(np.median(stated)), USUAL_HEED))
    is_known = ~np.isnan(known[answers.question, 0])
    tables = comparable(answers, known)
    # From a spread that is far too small, all pins would look wild, and stay so.
    gaps = [squared(answers.point - known[answers.question])[is_known]]
    gaps += [squared(np.diff(answers.point[table[:, :2]], axis=1))[:, 0] / 2 for table in tables]
    if len(gap := np.concatenate(gaps)) > CROWD_PRIOR:
        fitted.people.spread[:] = max(np.sqrt(np.quantile(gap, 0.3)), model.precision / 10)
    fitted = practise(fitted, answers, known, ROUNDS)
    return fitted._replace(model=fitted.model._replace(stretch=stretch_of(fitted, answers, known)))
