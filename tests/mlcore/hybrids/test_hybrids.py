import numpy as np
import pytest

from mlcore.hybrids.choosing import rank_hybrids
from mlcore.hybrids.committee import convene
from mlcore.hybrids.switching import Switch, Trial, rule
from mlcore.hybrids.tone import NAMES, with_tone
from mlcore.hybrids.transparency import effect
from mlcore.model.examples import Examples, Texts

NO_OPINION = float("nan")


def votes(*items):
    """For each item, each member's probability of the first of two categories."""
    first = np.array(items).T
    return np.stack([first, 1 - first], axis=-1)


@pytest.mark.parametrize(
    ("members", "switch", "belief"),
    [
        ((0.9, 0.8, 0.4), Switch(0.72, 2, 2), 0.85),
        ((0.9, 0.6, 0.6), Switch(0.72, 2, 2), None),
        ((0.9, 0.6, 0.6), Switch(0.72, 1, 3), 0.7),
        ((0.9, 0.4, 0.4), Switch(0.72, 1, 2), None),
        ((0.9, 0.1, 0.6), Switch(0.72, 2, 2), None),
        ((0.1, 0.9, 0.2), Switch(0.72, 3, 2), 0.15),
        ((0.6, 0.1, 0.2), Switch(0.72, 2, 2), None),
        ((NO_OPINION, 0.1, 0.2), Switch(0.72, 2, 2), 0.15),
        ((0.9, NO_OPINION, NO_OPINION), Switch(0.72, 1, 2), None),
        ((NO_OPINION,) * 3, Switch(0, 1, 1), None),
        ((1, 1, 1), Switch(1, 1, 1), None),
    ],
)
def test_a_committee_rules_when_enough_are_sure_and_enough_agree(members, switch, belief):
    found = rule(votes(members), switch, multi=False)[0, 0]
    assert np.isnan(found) if belief is None else found == pytest.approx(belief)


def test_with_many_categories_one_doubt_sends_the_item_to_people():
    members = np.array([[[0.95, 0.9, 0.05], [0.95, 0.6, 0.05]]] * 3)
    assert np.isnan(rule(members, Switch(), multi=True)[:, 0]).tolist() == [False, True]


def test_saying_no_to_every_category_is_not_mostly_right():
    known = np.full((3, 4, 10), 0.1)
    trial = Trial(known, np.eye(10)[:4], np.full(4, 0.9), known, multi=True)
    assert trial.point(Switch()).committee_accuracy == 0


@pytest.mark.parametrize(("with_none", "given"), [(0, 1), (10, 0)])
def test_a_committee_gives_no_category_only_where_labelled_items_often_have_none(with_none, given):
    labels = np.tile(np.eye(5, dtype=np.float32), (8, 1))
    labels[:with_none] = 0
    texts = Texts(["An old view"] * 40)
    examples = Examples(np.arange(40), None, texts, list("abcde"), None, labels, np.ones(40), True)
    assert set((convene(examples).votes[0] > 0.5).sum(axis=1)) == {given}


def test_the_curve_runs_from_the_committee_alone_to_the_crowd_alone():
    known = votes((0.95,) * 3, (0.8,) * 3, (0.4,) * 3, (0.45,) * 3)
    trial = Trial(known, np.array([[1, 0]] * 4), np.full(4, 0.9), known, multi=False)
    found = [(point.sent, round(point.accuracy, 3)) for point in trial.curve(2, 2)]
    assert found == [(0, 0.5), (0.25, 0.725), (0.5, 0.95), (0.75, 0.925), (1, 0.9)]


def test_only_the_proportions_of_the_weights_matter():
    assert rank_hybrids([6, 1, 3])[0].score == pytest.approx(
        0.6 * 1.5**0.5 - 0.1 * 2**0.5 + 0.3 / 14**0.5
    )
    assert rank_hybrids([0, 0, 0]) == rank_hybrids([2, 2, 2])


def test_tone_tells_praise_doubt_and_length():
    texts = ["A wonderful day", "A terrible day", "It might perhaps snow", "Vermutlich 1910", ""]
    tone = dict(zip(NAMES, with_tone(None, texts).T, strict=True))
    assert tone["polarity"][0] > 0 > tone["polarity"][1]
    assert tone["modality"][2] < tone["modality"][3] < tone["modality"][0] == 0
    assert tone["length"][2] > tone["length"][0] > tone["length"][4] == 0


def test_the_interval_covers_no_effect_and_widens_when_one_person_makes_it():
    rng, person = np.random.default_rng(0), np.arange(200) // 40
    found = [effect(rng.random(200) < 0.7, rng.random(200) < 0.5, person) for _ in range(200)]
    assert 0.92 < np.mean([e.difference.low < 0 < e.difference.high for e in found]) < 1
    shown = np.arange(200) % 2 == 0
    copies = shown & (person == 0)
    assert effect(copies, shown, person).difference.low < 0
    assert effect(copies, shown, np.arange(200)).difference.low > 0
