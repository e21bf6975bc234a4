import numpy as np
import pytest

from mlcore.crowd import Merger, Refit, StoppingRule, Terms, rank, replay, tastes, worth

MERGER = Merger.start("single", 2)
EVEN = {"skill": [0.8, 0.8], "taste": [0.5, 0.5], "repeat": [0, 0]}


def test_doubt_is_worth_asking_about_until_many_have_tried():
    assert 1 >= worth(MERGER, [0.5, 0.5], 2) > worth(MERGER, [0.5, 0.5], 6) > 0
    assert worth(MERGER, [0.5, 0.5], 2) > worth(MERGER, [0.9, 0.1], 2)


def test_unseen_items_can_be_put_first():
    proba, given = [[0.99, 0.01], [0.5, 0.5]], [0, 2]
    assert worth(MERGER, proba, given).argmax() == 1
    assert worth(MERGER, proba, given, unseen_first=True).argmax() == 0


def test_optional_terms_raise_the_worth_that_they_should():
    split = worth(MERGER, [[0.9, 0.1]] * 2, [1, 1], [0, 1], terms=Terms(disagreement=0.3))
    assert split[1] > split[0]
    merger, counts = Merger.start("multi", 2), [[0.9, 0.1], [0.9, 0.9]]
    usual, unusual = worth(merger, counts, [1, 1], terms=Terms(label_count=0.3))
    assert unusual > usual
    doubtful, sure = worth(MERGER, [[0.6, 0.4], [0.99, 0.01]], [1, 1], terms=Terms(0, 1))
    assert doubtful > 10 * sure


@pytest.mark.parametrize(
    "better",
    [
        {"skill": [0.5, 0.9]},
        {"taste": [0.2, 0.9]},
        {"repeat": [1, 0]},
        {"language": [0, 1]},
        {"interest": [0, 1]},
        {"nearness": [0, 1]},
    ],
)
def test_between_equal_questions_the_one_that_suits_the_volunteer_comes_first(better):
    assert rank([0.2, 0.2], **EVEN).tolist() == [0, 1]
    assert rank([0.2, 0.2], **EVEN | better).tolist() == [1, 0]


def test_taste_does_not_outweigh_a_much_worthier_question():
    assert rank([0.02, 0.3], **EVEN | {"taste": [1, 0]})[0] == 1


def test_tastes_carry_over_from_similar_volunteers():
    worker, topic = np.repeat(np.indices((20, 4)).reshape(2, -1), 10, axis=1)
    finished = worker % 2 == topic % 2
    offered = (worker > 1) | (topic < 2)
    taste = tastes(worker[offered], topic[offered], finished[offered], 21, 4)
    assert taste[0, 2] > 0.7 > 0.3 > taste[0, 3]
    assert taste[1, 3] > 0.7 > 0.3 > taste[1, 2]
    assert taste[20] == pytest.approx(0.5, abs=0.05)


def test_a_replay_keeps_its_budget_and_beats_a_fixed_number_of_votes(crowd):
    sim = crowd(answers=7, knows=(0.9,) * 8 + (0.2,) * 4)
    options = {"rule": StoppingRule(accuracy=1), "budget": 2.5, "growth": 1.2}
    result = replay(sim.votes, lambda votes: Refit(sim.fit(votes)), **options)
    assert result.answers_used.sum() == len(set(result.revealed)) == 1000
    assert result.answers_used.min() == 1
    three = sim.fit(sim.votes[np.arange(len(sim.votes)) % 7 < 3], method="majority")
    assert sim.right(result.fit.proba).mean() > sim.right(three.proba).mean() + 0.03
    assert np.array_equal(result.fit.proba, sim.fit(sim.votes[result.revealed]).proba)


def test_a_question_that_runs_out_of_answers_is_disputed(crowd):
    sim = crowd(items=30, answers=1)
    result = replay(sim.votes, lambda votes: Refit(sim.fit(votes)), rule=StoppingRule())
    assert set(result.states) == {"disputed"}
