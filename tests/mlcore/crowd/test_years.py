"""Merging years and other numbers, on simulated answers."""

import numpy as np
import pytest

from benchmarks.games import people
from mlcore.crowd import Votes, fit
from mlcore.crowd.noise import medians
from mlcore.crowd.years import Timeline
from mlcore.model.dating import guess_years

ITEMS = 1000
NO_PRIORS, NO_BOUNDS = np.full((ITEMS, 20), np.nan), np.tile([0, 3000], (ITEMS, 1))


def merged(misleading=0):
    rng = np.random.default_rng(0)
    truth = rng.integers(1890, 1950, ITEMS)
    said, first, last = people.years(truth + rng.normal(0, misleading, ITEMS), rng)
    votes = Votes(said.item, said.volunteer, np.c_[first, last])
    known = np.where(people.gold(ITEMS, rng), truth, np.nan)
    timeline, gauge = Timeline(1840, 2025).learn(
        votes, n_workers=300, known=known, priors=NO_PRIORS
    )
    dating = timeline.date_all(gauge.readings, NO_PRIORS, NO_BOUNDS, 0.9)
    return truth, known, votes, timeline, gauge, dating


def test_merged_years_beat_the_median_answer():
    truth, known, votes, _timeline, _gauge, dating = merged()
    guesses = np.median(dating.dots, axis=1), medians(votes.item, votes.value.mean(axis=1), ITEMS)
    ours, median = (np.abs(guess - truth)[np.isnan(known)].mean() for guess in guesses)
    assert ours < 0.8 * median


@pytest.mark.parametrize("misleading", [0, 12])
def test_ranges_hold_the_truth_as_often_as_they_say_even_if_pictures_mislead(misleading):
    truth, known, *_, dating = merged(misleading)
    assert 0.85 < ((dating.first <= truth) & (truth <= dating.last))[np.isnan(known)].mean() < 0.95


def test_a_request_finds_the_same_range_as_the_fit():
    _truth, known, votes, timeline, gauge, dating = merged()
    for item in np.flatnonzero(np.isnan(known))[:20]:
        own = votes[votes.item == item]
        said = [
            (*ends, gauge.worker(who), 1) for ends, who in zip(own.value, own.worker, strict=True)
        ]
        alone = timeline.date(timeline.readings(said), NO_PRIORS[:1], NO_BOUNDS[:1], 0.9)
        assert alone.dots[0].tolist() == dating.dots[item].tolist()


def test_people_can_outvote_a_sure_model():
    timeline = Timeline(1840, 2025, smear=0)
    readings = timeline.readings([(1895, 1905, None, 1)] * 3)
    dating = timeline.date(readings, np.full((1, 20), 1942), NO_BOUNDS[:1], 0.9)
    assert dating.last[0] < 1915


@pytest.mark.parametrize("is_plain", [False, True])
def test_two_camps_never_make_a_narrow_range_between_them(is_plain):
    timeline = Timeline(1840, 2025, is_plain=is_plain)
    readings = timeline.readings([(1885, 1895, None, 1), (1945, 1955, None, 1)] * 3)
    dating = timeline.date(readings, NO_PRIORS[:1], NO_BOUNDS[:1], 0.9)
    assert dating.last[0] - dating.first[0] > 30


def test_numbers_merge_into_their_mean_where_far_answers_see_more():
    rng = np.random.default_rng(0)
    item, worker = np.divmod(np.arange(2000), 10)
    value = rng.uniform(0, 50, 200)[item] * 3 * (rng.random(2000) < 1 / 3) + rng.normal(size=2000)
    fitted = fit(Votes(item, worker, value), kind="number", n_items=200, n_workers=10, n_labels=1)
    assert fitted.proba[:, 0] == pytest.approx(value.reshape(200, 10).mean(axis=1))


def test_the_prior_follows_similar_pictures_and_never_an_items_own_year():
    rng, era = np.random.default_rng(0), np.arange(200) % 2
    pictures = np.eye(8)[era] + rng.normal(0, 0.05, (200, 8))
    years = np.where(np.arange(200) < 100, 1890.0 + 60 * era, np.nan)
    dots, _folds = guess_years(np.arange(200), pictures, years, np.ones(200))
    assert (np.median(dots, axis=1) == 1890 + 60 * era).all()
    years[0] = 1700
    assert guess_years(np.arange(200), pictures, years, np.ones(200))[0][0].min() == 1890
