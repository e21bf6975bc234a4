import numpy as np
import pytest

from mlcore.crowd import Merger, Refit, StoppingRule, replay

RULE = StoppingRule()


def verdict(merger, values, rule=RULE):
    return rule.verdict(merger, merger.belief([(v, None, 1.0) for v in values]), len(values))


def verified(merger):
    return Merger({**merger.shared, "verified": True})


@pytest.mark.parametrize(
    "kind, n_labels, value", [("single", 2, 1), ("single", 50, 7), ("multi", 5, [1, 0, 0, 1, 0])]
)
def test_before_any_fit_two_agreeing_newcomers_settle_and_one_does_not(kind, n_labels, value):
    merger = Merger.start(kind, n_labels)
    assert verdict(merger, []) == ("open", 2)
    assert verdict(merger, [value]) == ("open", 1)
    assert verdict(merger, [value, value]) == ("settled", 0)


def test_a_person_sees_every_item_unless_the_model_may_settle():
    merger, sure = verified(Merger.start("single", 2)), [0.93, 0.07]
    assert RULE.verdict(merger, sure, 0) == ("open", 1)
    assert RULE.verdict(merger, sure, 1) == ("settled", 0)
    assert StoppingRule(model_may_settle=True).verdict(merger, sure, 0) == ("settled", 0)


def test_an_unverified_model_must_be_far_surer_to_settle_alone():
    rule, merger = StoppingRule(model_may_settle=True), Merger.start("single", 2)
    assert rule.verdict(merger, [0.93, 0.07], 0)[0] == "open"
    assert rule.verdict(merger, [0.99, 0.01], 0)[0] == "settled"


def test_seven_answers_without_agreement_are_a_dispute():
    merger = Merger.start("single", 2)
    assert verdict(merger, [0, 1] * 3) == ("open", 1)
    assert verdict(merger, [0, 1] * 3 + [0]) == ("disputed", 0)


def test_a_fixed_number_is_asked_in_full_and_a_tie_is_disputed():
    merger, rule = Merger.start("single", 3), StoppingRule(fixed=4)
    assert verdict(merger, [0], rule) == ("open", 3)
    assert verdict(merger, [0, 0, 1, 2], rule) == ("settled", 0)
    assert verdict(merger, [0, 0, 1, 1], rule) == ("disputed", 0)


def test_an_accuracy_that_no_crowd_can_reach_does_not_make_unanimity_a_dispute():
    merger = Merger.start("single", 5)
    assert verdict(merger, [2] * 7, StoppingRule(0.9999))[0] == "settled"


def test_many_verdicts_equal_single_ones():
    rng, merger = np.random.default_rng(0), Merger.start("single", 3)
    proba, given = rng.dirichlet([0.3] * 3, 200), rng.integers(0, 17, 200) / 2
    states, wanted = RULE.verdicts(merger, proba, given)
    assert set(states) == {"open", "settled", "disputed"}
    one_by_one = [RULE.verdict(merger, *row) for row in zip(proba, given, strict=True)]
    assert list(zip(states, wanted, strict=True)) == one_by_one
    assert ((RULE.forecast(merger, proba, given) > 0) == (states == "open")).all()


@pytest.mark.parametrize("kind", ["single", "multi"])
def test_the_forecast_is_near_what_a_campaign_then_needs(crowd, kind):
    sim = crowd(kind, items=300, answers=8, knows=(0.65,) * 12)
    fitted = sim.fit(sim.votes[sim.votes.item < 0])
    learned = Merger(sim.fit().shared)
    forecast = RULE.forecast(learned, fitted.proba, np.zeros(300)).mean()
    used = replay(
        sim.votes, lambda votes: Refit(sim.fit(votes)), rule=RULE, growth=1.3
    ).answers_used
    assert forecast == pytest.approx(used.mean(), rel=0.25)


@pytest.mark.parametrize("options", [{"accuracy": 90}, {"max_answers": 0}, {"fixed": 0}])
def test_impossible_settings_are_refused(options):
    with pytest.raises(ValueError, match="must"):
        StoppingRule(**options)
