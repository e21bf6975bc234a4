from dataclasses import dataclass, replace

import numpy as np
import pytest
from numpy.typing import NDArray

from mlcore.model.classifier import FOLDS, Predictions, classify, fold_of, predict
from mlcore.model.examples import Examples, Texts
from mlcore.model.inputs import read_inputs
from mlcore.model.regression import probabilities
from mlcore.model.sights import SIGHTS, describe

CATEGORIES = ["boats: ships on water", "horses: riders and carts", "churches: towers and altars"]
CLUES = ["steamer", "stallion", "chapel"]


@dataclass(frozen=True)
class World:
    """Three clusters of pictures, rough category vectors, and titles that hint half the time."""

    truth: NDArray[np.int64]
    pictures: NDArray[np.float64] | None
    texts: list[str]
    vectors: NDArray[np.float64] | None

    def labels(self, count: int) -> NDArray[np.float64]:
        labels = np.eye(3)[self.truth]
        labels[count:] = np.nan
        return labels

    def predict(
        self, labels: NDArray[np.float64], multi: bool = False, weight: float = 1
    ) -> Predictions:
        size = len(self.truth)
        weights, ids = np.full(size, weight), np.arange(size)
        return predict(
            self.pictures, self.texts, CATEGORIES, self.vectors, labels, weights, multi, ids
        )

    def accuracy(self, predictions: Predictions) -> float:
        return float((predictions.proba.argmax(axis=1) == self.truth)[200:].mean())


def unit(vectors: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


@pytest.fixture
def world() -> World:
    rng = np.random.default_rng(0)
    truth = rng.integers(3, size=500)
    axes = np.eye(128)
    pictures = unit(axes[truth] * 0.14 + axes[30] + rng.normal(0, 0.06, (500, 128)))
    # As in a real encoder, texts lie far from pictures, and are only roughly right.
    vectors = unit(axes[:3] * 0.15 + axes[3:6] * 0.15 + axes[31])
    texts = [f"view of a {CLUES[k] if rng.random() < 0.5 else 'thing'}" for k in truth]
    return World(truth, pictures, texts, vectors)


@pytest.mark.parametrize("multi", [False, True])
def test_descriptions_alone_give_useful_probabilities(world: World, multi: bool) -> None:
    predictions = world.predict(world.labels(0), multi)

    assert world.accuracy(predictions) > 0.65
    assert predictions.proba.sum(axis=1).mean() == pytest.approx(1.3 if multi else 1, abs=0.15)
    assert (predictions.fold == -1).all()


@pytest.mark.parametrize("multi", [False, True])
def test_it_improves_from_the_first_labels_on(world: World, multi: bool) -> None:
    none, few, some, many = (
        world.accuracy(world.predict(world.labels(count), multi)) for count in (0, 5, 30, 200)
    )

    assert none - 0.02 <= few < some < many
    assert many > 0.9


@pytest.mark.parametrize("multi", [False, True])
def test_an_items_own_label_has_no_effect_on_its_prediction(world: World, multi: bool) -> None:
    labels = world.labels(40)
    before = world.predict(labels, multi)
    labels[7] = np.roll(labels[7], 1)
    after = world.predict(labels, multi)

    assert (before.proba[7] == after.proba[7]).all()
    assert before.disagreement[7] == after.disagreement[7]
    assert not np.allclose(before.proba, after.proba)
    assert (after.fold[:40] == fold_of(np.arange(40))).all()
    assert (after.fold[40:] == -1).all()


@pytest.mark.parametrize("step", [1, 2, 5, 10])
def test_folds_are_balanced_whatever_the_step_between_identifiers(step: int) -> None:
    sizes = np.bincount(fold_of(np.arange(200) * step), minlength=FOLDS)

    assert len(sizes) == FOLDS
    assert sizes.min() >= 35


def test_it_learns_from_text_alone(world: World) -> None:
    world = replace(world, pictures=None, vectors=None)
    world.texts[-3:] = ["Steamers", "Two stallions", "Chapelle"]

    assert list(world.predict(world.labels(100)).proba[-3:].argmax(axis=1)) == [0, 1, 2]


def test_it_learns_from_pictures_alone(world: World) -> None:
    world = replace(world, texts=[""] * 500, vectors=None)

    assert world.accuracy(world.predict(world.labels(200))) > 0.8


def test_without_encoder_or_labels_only_a_text_that_names_a_category_is_predicted(
    world: World,
) -> None:
    world = replace(world, pictures=None, vectors=None)
    world.texts[:2] = ["A horse", "The old towers"]
    proba = world.predict(world.labels(0)).proba

    assert list(proba[:2].argmax(axis=1)) == [1, 2]
    assert proba[0, 1] > proba[1, 2]
    assert np.isnan(proba[2:]).all()


def test_an_item_with_neither_picture_nor_text_is_not_predicted(world: World) -> None:
    assert world.pictures is not None
    world.pictures[:2] = np.nan
    world.texts[0] = " - "
    predictions = world.predict(world.labels(50))

    assert np.isnan(predictions.proba[0]).all()
    assert (predictions.fold[0], predictions.disagreement[0]) == (-1, 0)
    assert np.isfinite(predictions.proba[1:]).all()


@pytest.mark.parametrize("multi", [False, True])
def test_a_category_added_later_is_not_learned_as_absent(world: World, multi: bool) -> None:
    labels = world.labels(200)
    labels[:, 2] = np.nan
    unknown = world.predict(labels, multi).proba[world.truth == 2, 2].mean()
    labels[:200, 2] = 0
    absent = world.predict(labels, multi).proba[world.truth == 2, 2].mean()

    assert unknown > 0.4
    assert absent < unknown / 2


def test_soft_labels_are_learned_as_shares(world: World) -> None:
    labels = np.tile([0.8, 0.3, 0.05], (500, 1))

    assert world.predict(labels, multi=True).proba.mean(axis=0) == pytest.approx(
        [0.8, 0.3, 0.05], abs=0.03
    )


def test_a_label_of_no_weight_teaches_nothing(world: World) -> None:
    ignored = world.predict(world.labels(100), weight=0)

    assert (ignored.proba == world.predict(world.labels(0)).proba).all()
    assert (ignored.fold == -1).all()


def test_a_title_that_contradicts_its_picture_is_a_disagreement(world: World) -> None:
    assert world.pictures is not None
    world.pictures[-2:] = world.pictures[world.truth == 0].mean(axis=0)
    world.texts[-2:] = ["steamer", "stallion"]
    disagreement = world.predict(world.labels(200)).disagreement

    assert disagreement[-1] > disagreement[-2] + 0.4
    assert 0 <= disagreement.min() <= disagreement.max() <= 1


@pytest.mark.parametrize("size", [0, 1])
def test_the_smallest_campaigns_work(size: int) -> None:
    pictures, labels = np.eye(size, 4), np.ones((size, 1))
    predictions = predict(
        pictures, [""] * size, ["boats"], np.eye(1, 4), labels, [1] * size, True, range(size)
    )

    assert predictions.proba.shape == (size, 1)
    assert np.isfinite(predictions.proba).all()


def test_wrong_arguments_are_named(world: World) -> None:
    with pytest.raises(ValueError, match=r"labels has shape \(500, 2\)"):
        world.predict(np.zeros((500, 2)))
    with pytest.raises(ValueError, match="between 0 and 1"):
        world.predict(world.labels(5) * 2)
    with pytest.raises(ValueError, match="category_vectors has shape"):
        replace(world, vectors=np.eye(3)).predict(world.labels(0))


def examples_of(world: World, texts: Texts, **changes: object) -> Examples:
    labels = world.labels(200).astype(np.float32)
    ids, weights = np.arange(500), np.ones(500, np.float32)
    return replace(Examples(ids, None, texts, CATEGORIES, None, labels, weights, False), **changes)


@pytest.mark.parametrize("part", ["seen", "entities", "topics"])
def test_it_learns_from_any_part_of_the_text_alone(world: World, part: str) -> None:
    texts = Texts([""] * 500, **{part: [CLUES[k] for k in world.truth]})

    assert world.accuracy(classify(examples_of(world, texts))) == 1


def test_it_learns_from_capitals_and_punctuation(world: World) -> None:
    texts = Texts([("OLD VIEW", "Old view!", "old view")[k] for k in world.truth])

    assert world.accuracy(classify(examples_of(world, texts))) == 1


def test_it_learns_from_numbers_of_any_scale_with_gaps(world: World) -> None:
    features = np.c_[np.eye(3)[world.truth] * [1, 1000, 0.01], np.ones(500), np.full(500, np.nan)]
    features[::7, 0] = np.nan

    assert world.accuracy(classify(examples_of(world, Texts([""] * 500), features=features))) > 0.95


def test_calibration_makes_a_timid_model_as_sure_as_it_is_right(
    world: World, monkeypatch: pytest.MonkeyPatch
) -> None:
    def gap() -> float:
        found = world.predict(world.labels(200))
        return abs(float(found.proba.max(axis=1)[200:].mean()) - world.accuracy(found))

    calibrated = gap()
    monkeypatch.setattr("mlcore.model.regression.FACTOR_SPREAD", 1e-3)

    assert calibrated < min(gap(), 0.04)


def test_the_kept_arrays_give_the_predictions_again(world: World) -> None:
    examples = examples_of(
        world, Texts(world.texts), pictures=world.pictures, category_vectors=world.vectors
    )
    found = classify(examples)
    model, logits = found.model, found.model["start"][-1]
    for name, source in read_inputs(examples)[0].items():
        kept = np.isin(source.names, model[f"{name}.names"]) if len(source.names) else slice(None)
        learned = source.features[:, kept] @ model[f"{name}.weights"][-1].astype(np.float32)
        logits = logits + model[f"{name}.trust"][-1] * source.guess + learned

    assert probabilities(logits, multi=False)[200:] == pytest.approx(found.proba[200:], abs=0.005)
    assert model["words.names"][model["words.weights"][-1, :, 1].argmax()] == "stallion"


def test_a_picture_is_described_by_its_nearest_sights() -> None:
    pictures = np.full((2, len(SIGHTS)), np.nan)
    pictures[0] = 0
    pictures[0, [SIGHTS.index("horse"), SIGHTS.index("cart")]] = 0.8, 0.6
    seen, unseen = describe(pictures, np.eye(len(SIGHTS), dtype=np.float32))

    assert seen.startswith("horse, cart, ")
    assert unseen == ""
