from dataclasses import replace

import numpy as np
import pytest

from mlcore.model.classifier import classify
from mlcore.model.examples import Examples, Texts
from mlcore.model.explaining import Explainer
from mlcore.model.reasons import Reason

SUBJECTS = ["Boats at the Fête, 1910!", "A horse, a horse… and HORSES", "St. Mary’s church"]
ENTITIES = ["Lake Geneva\nLake Thun", "Ascot", "Saint Mary"]


def made_up(*, multi: bool) -> Examples:
    """With every kind of input, and 45 of the 60 items labelled."""
    rng, kinds = np.random.default_rng(0), np.arange(60) % 3
    vectors = rng.normal(size=(3, 8)) / 20
    pictures = vectors[kinds] + rng.normal(size=(60, 8)) / 20
    pictures[::7] = np.nan
    labels = np.eye(3, dtype=np.float32)[kinds]
    labels[45:] = np.nan
    filler = ["old", "plate", "view", "by Rossi", "x" * 50, "near town"]
    texts = Texts(
        [f"{' '.join(rng.choice(filler, rng.integers(20)))} {SUBJECTS[k]}" for k in kinds],
        [("sailing boat, lake", "horse, field", "church, field")[k] for k in kinds],
        [ENTITIES[k] for k in kinds],
        [("Lake; Lakes of Switzerland", "Racecourse", "")[k] for k in kinds],
    )
    names = ["boat: a lake", "horse: a race", "church: a steeple"]
    weights, features = np.ones(60, np.float32), rng.normal(size=(60, 2)) + kinds[:, None]
    return Examples(
        np.arange(60), pictures, texts, names, vectors, labels, weights, multi, features
    )


def accounts(examples: Examples):
    found, texts = classify(examples), examples.texts
    parts = zip(texts.catalogue, texts.seen, texts.entities, texts.topics, strict=True)
    return found.proba, [
        Explainer(found.model, item=row, multi=examples.multi).account(
            Texts(*([text] for text in part)), examples.pictures[row] if row % 7 else None
        )
        for row, part in enumerate(parts)
    ]


@pytest.mark.parametrize("multi", [True, False])
def test_the_parts_add_up_to_each_prediction_held_out_or_not(multi: bool) -> None:
    reasons = [Reason("added", "near town", 2), Reason("words", "horse", 1)]
    proba, found = accounts(replace(made_up(multi=multi), reasons=reasons))

    assert np.log([account.proba for account in found]) == pytest.approx(np.log(proba), abs=0.01)


@pytest.mark.parametrize("multi", [True, False])
def test_an_entity_marked_wrong_no_longer_pulls(multi: bool) -> None:
    def pull(*reasons: Reason) -> float:
        account = accounts(replace(made_up(multi=multi), reasons=reasons))[1][46]
        return float(account.pull(account.parts["entities", "Ascot"])[1])

    assert pull() > 0.05
    assert pull(Reason("entities", "Ascot", 1)) == 0
