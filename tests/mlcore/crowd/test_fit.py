import numpy as np
import pytest

from mlcore.crowd import METHODS, Merger, Votes, fit

MIXED = (0.95,) * 5 + (0.05,) * 7
LABEL_KINDS = pytest.mark.parametrize("kind", ["single", "multi"])


@LABEL_KINDS
def test_reliable_workers_are_found_and_outvote_the_careless(crowd, kind):
    sim = crowd(kind, answers=5, knows=MIXED)
    fitted = sim.fit()
    assert fitted.skill[:5].min() > fitted.skill[5:].max() + 0.2
    majority = sim.right(sim.fit(method="majority").proba).mean()
    assert sim.right(fitted.proba).mean() > majority + 0.1


def test_majority_is_the_plain_count(crowd):
    sim = crowd(answers=5, knows=MIXED)
    chosen, _ = sim.votes.tally(*sim.truth.shape)
    winner = sim.fit(method="majority").proba.argmax(axis=1)
    assert (chosen[np.arange(len(winner)), winner] == chosen.max(axis=1)).all()


def test_a_strong_profile_outweighs_two_weak_ones():
    votes = Votes([0, 0, 0], [0, 1, 2], [1, 0, 0])
    sizes = {"kind": "single", "n_items": 1, "n_workers": 3, "n_labels": 2, "method": "weighted"}
    assert fit(votes, profile=[0.9, 0.2, 0.2], **sizes).proba.argmax() == 1
    assert fit(votes, profile=[0.9, 0.6, np.nan], **sizes).proba.argmax() == 0


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("frequency", [(0.5, 0.5), (0.93, 0.07)])
@pytest.mark.parametrize("answers", [1, 1.05, 1.3])
def test_near_one_answer_per_item_nothing_collapses_or_swaps(crowd, method, frequency, answers):
    for seed in range(3):
        sim = crowd(answers=answers, knows=(0.7,) * 30, frequency=frequency, seed=seed)
        proba = sim.fit(method=method).proba
        face_value = sim.truth[sim.votes.item, sim.votes.value].mean()
        assert sim.right(proba).mean() > face_value - 0.04
        assert proba.max(axis=1).mean() < sim.right(proba).mean() + 0.12
        assert proba.argmax(axis=1).mean() > sim.votes.value.mean() / 3


def test_rechecking_one_label_only_does_not_discredit_it(crowd):
    sim = crowd(items=900, answers=2, knows=(0.9,) * 12)
    first = np.arange(len(sim.votes)) % 2 == 0
    asked_again = np.repeat(sim.votes.value[first] == 0, 2)
    decided = sim.fit(sim.votes[first | asked_again]).proba.argmax(axis=1)
    assert np.bincount(decided) / 900 == pytest.approx(sim.truth.mean(axis=0), abs=0.04)


def test_known_answers_expose_a_majority_that_always_says_the_same(crowd):
    sim = crowd(answers=5, knows=(0.95,) * 5, frequency=(0.5, 0.5))
    sim.votes.value[sim.votes.worker >= 2] = 0
    assert sim.right(sim.fit(method="majority").proba).mean() < 0.6
    assert sim.right(sim.fit(known=sim.known(50)).proba)[50:].mean() > 0.9


@LABEL_KINDS
@pytest.mark.parametrize("fusion", ["bayes", "sum"])
def test_known_items_are_scored_as_if_unknown(crowd, kind, fusion):
    """Everyone guesses, and answers once or twice: any skill on known items would be a leak."""
    sim = crowd(kind, items=300, answers=2, knows=(0.0,) * 400, frequency=(0.5, 0.5))
    fitted = sim.fit(known=sim.truth, model=sim.model(signal=0), fusion=fusion)
    chance = 0.5 if kind == "single" else 0.25
    for proba in fitted.proba, fitted.crowd, fitted.model:
        assert sim.right(proba).mean() < chance + 0.08


def test_known_answers_make_confidence_true_when_people_err_together(crowd):
    sim = crowd(items=1200, knows=(0.9,) * 12)
    misleading = np.arange(1200) % 5 == 0
    sim.truth[misleading] = np.roll(sim.truth[misleading], 1, axis=1)

    def excess(fitted):
        return (fitted.proba.max(axis=1) - sim.right(fitted.proba))[150:].mean()

    assert excess(sim.fit()) > 0.12
    assert abs(excess(sim.fit(known=sim.known(150)))) < 0.05


def test_gold_that_everyone_answers_calibrates_items_with_one_answer(crowd):
    sim = crowd(items=900, answers=12, knows=(0.45,) * 12)
    kept = (sim.votes.item < 60) | (np.arange(len(sim.votes)) % 12 == 0)
    proba = sim.fit(sim.votes[kept], known=sim.known(60)).proba
    assert proba[60:].max(axis=1).mean() == pytest.approx(sim.right(proba)[60:].mean(), abs=0.06)


def test_confidence_is_verified_by_enough_known_answers_with_votes(crowd):
    sim = crowd()
    assert not sim.fit(known=sim.known(30)).verified
    assert sim.fit(known=sim.known(50)).verified
    assert not sim.fit(sim.votes[sim.votes.item >= 50], known=sim.known(50)).verified
    assert not sim.fit(known=sim.known(50), audit=np.zeros(400, bool)).verified
    assert sim.fit(known=sim.known(50), audit=np.arange(400) >= 20).verified


@LABEL_KINDS
@pytest.mark.parametrize("fusion", ["auto", "sum"])
def test_joint_prediction_beats_model_and_crowd(crowd, kind, fusion):
    sim = crowd(kind, items=900, answers=1)
    fitted = sim.fit(model=sim.model(exaggeration=4), known=sim.known(150), fusion=fusion)
    decided = Merger(fitted.shared).decide([fitted.proba, fitted.crowd, fitted.model])
    joint, alone, model = (decided == sim.truth).mean(axis=(1, 2))
    assert joint > max(alone, model) + 0.01


def test_a_model_is_calibrated_by_the_crowd_alone(crowd):
    sim = crowd(items=900)
    model = sim.fit(model=sim.model(signal=1.2, exaggeration=3)).model
    assert model.max(axis=1).mean() == pytest.approx(sim.right(model).mean(), abs=0.05)


@LABEL_KINDS
def test_a_useless_model_is_ignored(crowd, kind):
    sim = crowd(kind, answers=1)
    fitted = sim.fit(model=sim.model(signal=0, exaggeration=6))
    assert sim.right(fitted.proba).mean() > sim.right(fitted.crowd).mean() - 0.01


@LABEL_KINDS
def test_a_lead_of_two_answers_outweighs_the_model_however_many_were_asked(kind):
    merger = Merger.start(kind, 2)
    yes, no = (1, 0) if kind == "single" else ([0, 1], [1, 0])
    model = [0.9995, 0.0005]
    assert merger.belief([(yes, None, 1.0)], model)[1] < 0.5
    for against in (0, 7):
        answers = [(yes, None, 1.0)] * (against + 2) + [(no, None, 1.0)] * against
        assert merger.belief(answers, model)[1] > 0.5


def test_the_model_has_no_part_in_the_crowd_belief_or_in_skill(crowd):
    sim = crowd(knows=MIXED)
    helped, alone = sim.fit(model=sim.model()), sim.fit()
    assert np.array_equal(helped.crowd, alone.crowd)
    assert np.array_equal(helped.skill, alone.skill)


def test_categories_that_go_together_inform_each_other(crowd):
    sim = crowd("multi", knows=(0.9,) * 12)
    sim.votes.value[:, 1] = sim.votes.value[:, 0]
    merger = Merger(sim.fit().shared)
    assert merger.belief([([1, -1, 0], None, 1.0)])[1] > 0.8
    assert merger.belief([([0, -1, 0], None, 1.0)])[1] < 0.15


def test_a_category_added_later_is_not_taken_as_absent_before(crowd):
    sim = crowd("multi", knows=(0.9,) * 12, frequency=(0.3, 0.3, 0.6))
    sim.votes.value[sim.votes.item < 200, 2] = -1
    assert sim.fit().proba[:200, 2].mean() == pytest.approx(0.6, abs=0.08)


def test_expertise_is_learned_per_topic(crowd):
    sim = crowd(items=900, answers=4, knows=(0.9,) * 6)
    topics = np.arange(900) % 2
    lost = (sim.votes.worker == 0) & (topics[sim.votes.item] == 1)
    sim.votes.value[lost] = np.random.default_rng(1).integers(3, size=lost.sum())
    fitted = sim.fit(topics=topics)
    assert fitted.topic_skill[0, 0] > fitted.topic_skill[0, 1] + 0.3
    merger, answer = Merger(fitted.shared), [(2, fitted.worker(0), 1.0)]
    assert merger.belief(answer, topic=0)[2] > merger.belief(answer, topic=1)[2] + 0.2


def test_numbers_are_weighed_by_precision_and_known_answers_remove_a_common_bias(crowd):
    sim = crowd("number", answers=5, knows=MIXED)

    def error(**options):
        return np.abs(sim.fit(**options).proba[:, 0] - sim.truth[:, 0]).mean()

    assert error() < 0.7 * error(method="majority")
    unbiased = error()
    sim.votes.value += 25
    assert error(known=sim.known(40)) < unbiased + 1


@pytest.mark.parametrize("kind, n_labels", [("single", 1), ("single", 300), ("multi", 300)])
@pytest.mark.parametrize("n_votes", [0, 5])
def test_a_fit_needs_no_votes_one_worker_and_any_number_of_labels(kind, n_labels, n_votes):
    value = np.zeros(n_votes) if kind == "single" else np.eye(1, n_labels).repeat(n_votes, axis=0)
    votes = Votes(np.arange(n_votes), np.zeros(n_votes), value)
    proba = fit(votes, kind=kind, n_items=6, n_workers=1, n_labels=n_labels).proba
    assert proba.shape == (6, n_labels)
    assert ((proba >= 0) & (proba <= 1)).all()
    assert (proba[:n_votes, 0] > 0.5).all()


@pytest.mark.parametrize("kind", ["single", "multi", "number"])
@pytest.mark.parametrize("n_votes", [0, 90])
def test_one_known_answer_is_enough_to_fit(crowd, kind, n_votes):
    sim = crowd(kind, items=30)
    model = sim.truth + 1 if kind == "number" else sim.model()
    fitted = sim.fit(sim.votes[:n_votes], model=model, known=sim.known(1), fusion="sum")
    assert np.isfinite(fitted.proba).all()
    assert not fitted.verified


@pytest.mark.parametrize(
    "change, message",
    [
        ({"n_labels": 1}, "labels must lie between 0 and 0"),
        ({"n_items": 1}, "items must lie between"),
        ({"method": "mace"}, "choose one of bayes"),
        ({"model": np.full((2, 2), 7.0)}, "model probabilities"),
        ({"known": np.zeros((2, 3))}, "known must have shape"),
    ],
)
def test_bad_arguments_are_named(change, message):
    arguments = {"kind": "single", "n_items": 2, "n_workers": 1, "n_labels": 2} | change
    with pytest.raises(ValueError, match=message):
        fit(Votes([0, 1], [0, 0], [0, 1]), **arguments)
