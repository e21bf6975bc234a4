import krippendorff
import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.metrics import cohen_kappa_score, hamming_loss, precision_recall_fscore_support

from mlcore.crowd import Votes, agreement, recommend, scores


def as_table(votes):
    table = np.full((votes.worker.max() + 1, votes.item.max() + 1), np.nan)
    table[votes.worker, votes.item] = votes.value
    return table


@pytest.mark.parametrize("kind, level", [("single", "nominal"), ("number", "interval")])
@pytest.mark.parametrize("answers", [1.5, 4.5])
def test_alpha_equals_the_krippendorff_package(crowd, kind, level, answers):
    sim = crowd(kind, items=25, answers=answers)
    found = agreement(sim.votes, kind, sim.truth.shape[1]).overall.krippendorff_alpha
    expected = krippendorff.alpha(as_table(sim.votes), level_of_measurement=level)
    assert found.value == pytest.approx(expected)


def test_with_two_raters_the_coefficients_are_the_textbook_ones(crowd):
    sim = crowd(answers=2, knows=(0.8, 0.5), frequency=(0.7, 0.2, 0.1))
    found, (first, second) = agreement(sim.votes, "single", 3).overall, as_table(sim.votes)
    same, usual = np.mean(first == second), np.bincount(sim.votes.value) / len(sim.votes)
    assert found.percent.value == pytest.approx(same)
    assert found.cohen_kappa.value == pytest.approx(cohen_kappa_score(first, second))
    for estimate, chance in (
        (found.fleiss_kappa, usual @ usual),
        (found.gwet_ac1, usual @ (1 - usual) / 2),
    ):
        assert estimate.value == pytest.approx((same - chance) / (1 - chance))


@pytest.mark.parametrize("kind", ["single", "multi"])
def test_intervals_are_as_wide_as_the_figures_vary(crowd, kind):
    samples = (crowd(kind, items=80, answers=2.5, seed=seed).votes for seed in range(80))
    found = [agreement(votes, kind, 3).overall for votes in samples]
    for name in "percent", "krippendorff_alpha", "gwet_ac1", "fleiss_kappa", "cohen_kappa":
        estimates = [getattr(one, name) for one in found]
        width = np.mean([estimate.high - estimate.low for estimate in estimates])
        assert width == pytest.approx(4 * np.std([one.value for one in estimates]), rel=0.25)


def test_ties_and_confusions_are_counted():
    votes = Votes([0, 0, 1, 1, 1, 2, 2], [0, 1, 0, 1, 2, 0, 1], [0, 2, 0, 0, 2, 1, 2])
    found = agreement(votes, "single", 3)
    assert found.ties == 2
    assert [(one.first, one.second, one.pairs) for one in found.confusions] == [
        (0, 2, 3),
        (1, 2, 1),
    ]
    assert [(one.raters, one.coefficients.n_items) for one in found.by_raters] == [(2, 3), (3, 1)]


def test_with_many_labels_a_confusion_is_one_tick_in_place_of_another():
    votes = Votes([0, 0, 1, 1], [0, 1, 0, 1], [[1, 0, 1], [0, 1, 1], [1, 1, -1], [1, 0, 0]])
    found = agreement(votes, "multi", 3)
    assert [(one.first, one.second, one.pairs) for one in found.confusions] == [(0, 1, 1)]
    assert [one.percent.value for one in found.categories] == [0.5, 0, 1]


def test_agreement_that_cannot_be_measured_is_none():
    assert agreement(Votes([], [], []), "multi", 2).overall.percent is None
    assert agreement(Votes([0, 1], [0, 0], [0, 1]), "single", 2).overall.percent is None
    unanimous = agreement(Votes([0, 0, 1, 1], [0, 1, 0, 1], [0] * 4), "single", 2).overall
    assert (unanimous.percent.value, unanimous.krippendorff_alpha) == (1, None)


def test_scores_equal_scikit_learn_and_leave_out_unknown_rows():
    rng = np.random.default_rng(0)
    truth = rng.random((90, 4)) < 0.3
    said = truth ^ (rng.random((90, 4)) < 0.1)
    found = scores(np.vstack([said, said]), np.vstack([truth, np.full((90, 4), np.nan)]))
    precision, recall, _, _ = precision_recall_fscore_support(truth, said)
    assert found.hamming_loss.value == pytest.approx(hamming_loss(truth, said))
    assert [one.precision.value for one in found.categories] == pytest.approx(precision)
    assert [one.recall.value for one in found.categories] == pytest.approx(recall)
    wilson = binomtest(int((said == truth).all(axis=1).sum()), 90).proportion_ci(method="wilson")
    assert (found.exact_match.low, found.exact_match.high) == pytest.approx(tuple(wilson))


def test_ticking_nothing_cannot_look_good_on_a_rare_category():
    found = scores(np.zeros((50, 1), bool), np.arange(50)[:, None] == 0)
    assert found.accuracy.value == pytest.approx(0.98)
    assert (found.categories[0].precision, found.categories[0].recall.value) == (None, 0)


def test_a_probe_recommends_more_answers_for_a_harder_task(crowd):
    easy, hard = (
        recommend(crowd(items=40, answers=7, knows=(knows,) * 8).votes, "single", 3)
        for knows in (0.98, 0.55)
    )
    assert easy.answers_per_item < 2.5 < hard.answers_per_item
    assert easy.fixed_answers < hard.fixed_answers
    assert recommend(crowd(answers=3).votes, "single", 3) is None
