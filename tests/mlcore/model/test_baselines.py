from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
import torch
from PIL import Image
from torchvision.models import mobilenet_v2

from mlcore.model import EncoderUnavailable, baselines
from mlcore.model.baselines import mobilenet, network
from mlcore.model.choice import predict_with
from mlcore.model.examples import Examples, Texts

WORDS = ["bridge", "horse", "church"]


def examples_of(size=45, labelled=30, multi=True, **fields):
    kinds = np.arange(size) % 3
    labels = np.eye(3, dtype=np.float32)[kinds]
    labels[labelled:] = np.nan
    made = Examples(
        ids=np.arange(size),
        pictures=None,
        texts=Texts([f"An old {WORDS[kind]}" for kind in kinds]),
        categories=["a", "b", "c"],
        category_vectors=None,
        labels=labels,
        weights=np.ones(size, np.float32),
        multi=multi,
    )
    return replace(made, **fields), kinds


@pytest.mark.parametrize("multi", [True, False])
@pytest.mark.parametrize("method", baselines.METHODS)
def test_a_text_model_learns_the_words(method, multi):
    examples, kinds = examples_of(multi=multi)
    proba = predict_with(f"{method}-td", examples).proba
    assert ((proba > 0.5) == np.eye(3)[kinds]).all()
    assert multi or np.allclose(proba.sum(axis=1), 1)


def test_a_text_model_reads_only_its_own_parts():
    examples, kinds = examples_of()
    examples = replace(examples, texts=Texts([""] * 45, entities=examples.texts.catalogue))
    assert np.isnan(predict_with("svm-tdv", examples).proba).all()
    assert (predict_with("svm-tdve", examples).proba.argmax(axis=1) == kinds).all()


def test_an_items_own_label_has_no_effect_on_its_prediction():
    examples, _kinds = examples_of()
    before = predict_with("logistic-td", examples).proba
    examples.labels[0] = [0, 1, 1]
    after = predict_with("logistic-td", examples).proba
    assert np.array_equal(before[0], after[0])
    assert not np.allclose(before[33], after[33])


@pytest.mark.parametrize("method", ["logistic", "forest"])
def test_a_soft_label_stays_soft(method):
    examples, kinds = examples_of()
    examples.labels[:30, 0] = np.where(kinds[:30] == 0, 0.7, 0)
    assert predict_with(f"{method}-td", examples).proba[33, 0] == pytest.approx(0.7, abs=0.06)


@pytest.mark.parametrize("labelled", [0, 1, 2])
@pytest.mark.parametrize("method", baselines.METHODS)
def test_with_next_to_no_labels_a_baseline_is_silent_or_unsure(method, labelled):
    examples, _kinds = examples_of(labelled=labelled)
    examples.labels[:, 2] = np.nan
    unlabelled = predict_with(f"{method}-td", examples).proba[10:]
    assert ((unlabelled > 0) & (unlabelled < 1)).all() if labelled else np.isnan(unlabelled).all()


def test_the_quick_network_has_torchvisions_outputs_and_gradients():
    torch.manual_seed(0)
    plain = mobilenet_v2()
    pixels = torch.randn(4, 3, 64, 64)
    for norm in plain.modules():
        norm.momentum = 1.0
    plain.train()(pixels)  # Gives the normalisations statistics of their own.
    plain.eval()
    quick = mobilenet.MobileNet(deepcopy(plain))
    expected, found = plain.features(pixels), quick.upper(quick.lower(pixels))
    assert torch.allclose(found, expected, atol=0.01)
    for output in (expected, found):
        output.square().sum().backward()
    gradients = [next(layers.parameters()).grad for layers in (plain.features[7:], quick.upper)]
    assert (gradients[0] - gradients[1]).norm() < 0.02 * gradients[0].norm()


def test_missing_weights_are_named(tmp_path):
    with pytest.raises(EncoderUnavailable, match="could not be loaded"):
        mobilenet.load(str(tmp_path))


@pytest.mark.real_model
def test_the_network_learns_pictures_and_fine_tuning_fits_them_closer(monkeypatch):
    monkeypatch.setattr(network, "EPOCHS", 5)

    def picture(row):
        across, down = np.mgrid[:64, :64] // (4 + row % 5) % 2
        pattern = [across, down, across ^ down][row % 3]
        return None if row == 20 else Image.fromarray((255 * pattern).astype(np.uint8))

    examples, kinds = examples_of(21, 15, texts=Texts([""] * 21), open_picture=picture)
    proba = predict_with(baselines.FROZEN, examples).proba
    assert (proba.argmax(axis=1) == kinds)[15:20].all()
    assert np.isnan(proba[20]).all()
    rows = np.arange(15)
    frozen, tuned = (
        np.abs(baselines.learner(name, examples).fit(rows)(rows) - examples.labels[rows]).mean()
        for name in baselines.NETWORKS
    )
    assert tuned < frozen


@pytest.mark.parametrize("name", ["logistic-td", "svm-td"])
def test_side_answers_count_beside_the_words(name):
    says_yes = np.arange(40) % 2
    labels = np.eye(2, dtype=np.float32)[says_yes]
    labels[30:] = np.nan
    texts, features = Texts(["An old view"] * 40), np.c_[says_yes, np.full(40, np.nan)]
    examples = Examples(
        np.arange(40), None, texts, ["a", "b"], None, labels, np.ones(40), False, features
    )
    assert (baselines.predict(name, examples).proba.argmax(axis=1) == says_yes).all()
