import json
import subprocess
import sys

import numpy as np
import pytest

from mlcore.crowd import METHODS, Merger

CASES = [(kind, method, "auto", 3) for kind in ("single", "multi") for method in METHODS]
CASES += [("single", "bayes", "sum", 3), ("multi", "bayes", "sum", 3)]
CASES += [("single", "bayes", "auto", 40), ("number", "bayes", "auto", 1)]


def stored(params):
    return json.loads(json.dumps(params, allow_nan=False))


@pytest.mark.parametrize("kind, method, fusion, n_labels", CASES)
def test_a_request_finds_the_same_belief_as_the_fit(crowd, kind, method, fusion, n_labels):
    sim = crowd(kind, items=120, frequency=np.full(n_labels, 1 / n_labels))
    votes = sim.votes.scaled(np.random.default_rng(0).uniform(0.3, 1, len(sim.votes)))
    model = sim.truth + 5 if kind == "number" else sim.model()
    model[::4] = np.nan
    topics = np.arange(120) % 3 - 1
    options = {"method": method, "fusion": fusion, "topics": topics, "known": sim.known(50)}
    fitted = sim.fit(votes, model=model, **options)
    merger = Merger(stored(fitted.shared))
    for item in range(50, 70):
        answers = [
            (votes.value[i].tolist(), stored(fitted.worker(votes.worker[i])), votes.weight[i])
            for i in np.flatnonzero(votes.item == item)
        ]
        opinion = None if np.isnan(model[item, 0]) else model[item].tolist()
        belief = merger.belief(answers, opinion, topics[item])
        assert belief == pytest.approx(fitted.proba[item], abs=1e-3)


def test_a_lighter_answer_moves_the_belief_less():
    merger = Merger.start("single", 3)
    none, half, full = (merger.belief([(1, None, weight)])[1] for weight in (0, 0.5, 1))
    assert none == pytest.approx(1 / 3)
    assert none < half < full


def test_a_reliability_from_another_form_counts_as_a_newcomer(crowd):
    old, merger = crowd().fit().worker(0), Merger(crowd(frequency=[0.25] * 4).fit().shared)
    assert merger.belief([(3, old, 1.0)]) == pytest.approx(merger.belief([(3, None, 1.0)]))


def test_with_many_labels_confidence_is_that_of_the_least_sure_decision():
    merger, proba = Merger.start("multi", 3), np.array([[0.99, 0.3, 0.02], [0.9, 0.05, 0.8]])
    assert merger.confidence(proba) == pytest.approx([0.7, 0.8])
    assert merger.confidence(proba[0]) == pytest.approx(0.7)
    assert merger.decide(proba).tolist() == [[True, False, False], [True, False, True]]


def test_numbers_far_apart_are_less_sure_than_numbers_close_together(crowd):
    merger = Merger(crowd("number").fit().shared)
    close, apart = (merger.belief([(1930, None, 1.0), (y, None, 1.0)]) for y in (1932, 1990))
    assert merger.confidence(close) > merger.confidence(apart) + 0.2


def test_a_request_loads_nothing_but_numpy(crowd):
    script = """
import json, sys
from mlcore.crowd import Merger, StoppingRule, rank, scores, worth
merger = Merger(json.load(sys.stdin))
proba = merger.belief([(0, None, 1.0)], [0.5, 0.3, 0.2])
StoppingRule().verdict(merger, proba, 1), StoppingRule().forecast(merger, proba, 1)
rank([worth(merger, proba, 1)], skill=[1], taste=[1], repeat=[0]), scores([[True]], [[1]])
print(sorted({"scipy", "sklearn", "pandas", "django", "numpy"} & set(sys.modules)))
"""
    shared = json.dumps(crowd().fit().shared)
    done = subprocess.run(
        [sys.executable, "-c", script], input=shared, text=True, capture_output=True
    )
    assert done.stdout.strip() == "['numpy']", done.stderr
