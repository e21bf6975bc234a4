"""The three best classifiers for a task, and their opinion of every item."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mlcore.hybrids.subset import best_labelled, subset, without_text
from mlcore.hybrids.switching import MEMBERS, rightness
from mlcore.model.choice import DEFAULT_MODEL, predict_with
from mlcore.model.examples import Examples, Floats, decide

PICTURE, TEXT = "picture", "text"
CANDIDATES = (DEFAULT_MODEL, PICTURE, TEXT, "logistic-tdvec", "svm-tdvec", "forest-tdvec")
NEARLY_ALL = 0.9
BARELY = 0.501


class Committee(NamedTuple):
    members: dict[str, float]  # with their accuracy on labels that they had not seen
    votes: Floats  # members by items by categories; out of fold for labelled items


def opinion_of(name: str, examples: Examples) -> Floats:
    if name == PICTURE:
        return predict_with(DEFAULT_MODEL, without_text(examples)).proba
    if name == TEXT:
        texts = replace(examples.texts, seen=())
        return predict_with(DEFAULT_MODEL, replace(examples, pictures=None, texts=texts)).proba
    return predict_with(name, examples).proba


def convene(examples: Examples) -> Committee:
    """A candidate that has no opinion on an item is wrong about it."""
    labelled = subset(examples, best_labelled(examples))
    if not len(labelled.ids):
        raise ValueError("a committee is chosen on labelled items, and there are none")
    truth = labelled.labels
    if not examples.multi:
        truth = np.eye(truth.shape[1])[truth.argmax(axis=1)]
    needs_one = examples.multi and (truth > 0.5).any(axis=1).mean() >= NEARLY_ALL

    def vote(name: str, asked: Examples) -> Floats:
        """Where nearly all items have a category, "none" is an unsure vote for the likeliest."""
        proba = opinion_of(name, asked)
        return np.maximum(proba, BARELY * decide(proba, multi=True)) if needs_one else proba

    # Without both picture and text, these two would be the default model over again.
    has_both = examples.pictures is not None and any(examples.texts.joined("TDEC"))
    accuracy = {
        name: float(
            np.average(
                rightness(vote(name, labelled), truth, multi=examples.multi),
                weights=labelled.weights,
            )
        )
        for name in CANDIDATES
        if has_both or name not in (PICTURE, TEXT)
    }
    best = sorted(accuracy, key=lambda name: -accuracy[name])[:MEMBERS]
    votes = np.array([vote(name, examples) for name in best], dtype=np.float32)
    return Committee({name: accuracy[name] for name in best}, votes)
