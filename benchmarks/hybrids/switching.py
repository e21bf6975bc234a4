"""Confidence switching, as a campaign runs it.

Half of the items are known: they train the models, choose the committee and draw the chart. The
other half is scored. An item that goes to people gets five answers, merged with the model.
"""

from collections import defaultdict

import numpy as np

from benchmarks.crowd.datasets import Dataset
from benchmarks.hybrids.texts import examples_of
from mlcore.hybrids.committee import convene
from mlcore.hybrids.switching import Switch, Trial, rule
from mlcore.model.choice import DEFAULT_MODEL, predict_with

ANSWERS = 5
SHARES = (0.2, 0.4, 0.6, 0.8)


def one_split(data: Dataset, seed: int) -> dict[str, dict[str, float]]:
    known, scored = data.some_truth(len(data.truth) // 2, seed)
    examples, answers = examples_of(data, known, seed), data.some_answers(ANSWERS, seed)
    votes, model = convene(examples).votes, predict_with(DEFAULT_MODEL, examples).proba
    everyone = data.fit(answers, model=model, known=known)
    crowd = data.right(everyone.proba)
    trial = Trial(votes[:, ~scored], known[~scored], crowd[~scored], votes[:, scored], multi=False)

    def outcome(switch: Switch) -> dict[str, float]:
        ruling = rule(votes, switch, multi=False)
        sent = np.isnan(ruling[:, 0])
        heard = data.fit(answers[(sent | ~scored)[answers.item]], model=model, known=known)
        share = float(sent[scored].mean())
        return {
            "sent": 100 * share,
            "accuracy": data.accuracy(np.where(sent[:, None], heard.proba, ruling), scored),
            "charted": 100 * trial.point(switch).accuracy,
            "if_sent_at_random": share * data.accuracy(everyone.proba, scored)
            + (1 - share) * data.accuracy(model, scored),
        }

    curve = trial.curve(2, 2)
    picked = {s: min(curve, key=lambda point: abs(point.sent - s)).t for s in SHARES}
    return {
        "model alone": {"sent": 0, "accuracy": data.accuracy(model, scored)},
        **{f"switching, point near {s:.0%}": outcome(Switch(t)) for s, t in picked.items()},
        "switching, t=0.72 v=2 a=2": outcome(Switch()),
        "crowd alone": {"sent": 100, "accuracy": data.accuracy(everyone.crowd, scored)},
        "joint prediction": {"sent": 100, "accuracy": data.accuracy(everyone.proba, scored)},
    }


def measure(data: Dataset, splits: int) -> dict[str, dict[str, float]]:
    """Means over random splits, in percent, and the accuracy's standard deviation among them."""
    found: dict[str, list[dict[str, float]]] = defaultdict(list)
    for seed in range(splits):
        for name, figures in one_split(data, seed).items():
            found[name].append(figures)
    return {
        name: {key: round(float(np.mean([run[key] for run in runs])), 1) for key in runs[0]}
        | {"deviation": round(float(np.std([run["accuracy"] for run in runs])), 1)}
        for name, runs in found.items()
    }
