"""Merging simulated volunteers' pins."""

import numpy as np

from benchmarks.games import people, pins
from mlcore.places.learning import Answers, learn, merge_all
from mlcore.places.merging import Model
from mlcore.places.sphere import squared, to_points


def fit(truth, said, gold, precision=20):
    answers = Answers(
        said.item, said.volunteer, to_points(said.position), said.radius, np.ones(len(said.item))
    )
    model = Model(to_points(truth.mean(axis=0)), 400, precision, 0)
    known = np.where(gold[:, None], to_points(truth), np.nan)
    fitted = learn(model, answers, known, said.volunteer.max() + 1)
    ((_table, merged),) = merge_all(fitted, answers)
    return fitted, merged


def drawn(count=1000):
    rng = np.random.default_rng(7)
    truth = rng.uniform((44, 2), (50, 12), (count, 2))
    return truth, pins.pins(truth, rng), people.gold(count, rng)


def test_merged_pins_beat_the_median_and_ranges_hold_whatever_precision_is_asked():
    truth, said, gold = drawn()
    median = to_points(np.median(said.position.reshape(len(truth), -1, 2), axis=1))
    for precision in 0.5, 20, 200:
        _fitted, merged = fit(truth, said, gold, precision)
        ours, plain = (
            np.sqrt(squared(p - to_points(truth)))[~gold] for p in (merged.point, median)
        )
        assert ours.mean() < 0.8 * plain.mean()
        assert 0.85 < (ours <= merged.radius[~gold]).mean() < 0.95


def test_known_places_remove_a_bias_that_everyone_shares():
    truth, said, gold = drawn()
    said = said._replace(position=pins.moved(said.position, np.array([[0, 30]])))
    left = [
        np.linalg.norm(np.median(fit(truth, said, known)[1].point - to_points(truth), axis=0))
        for known in (gold & False, gold)
    ]
    assert left[0] > 25 and left[1] < 8


def test_someone_who_never_looks_is_found_out():
    truth, said, gold = drawn()
    busiest = np.bincount(said.volunteer).argmax()
    theirs = said.volunteer == busiest
    said.position[theirs] = np.random.default_rng(1).uniform((44, 2), (50, 12), (theirs.sum(), 2))
    wild = fit(truth, said, gold)[0].people.wild
    assert wild[busiest] > 0.8 and np.median(wild) < 0.25
