"""The encoder's own code, on a tiny SigLIP with random weights in a local folder."""

from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import PreTrainedTokenizerFast, SiglipConfig, SiglipImageProcessor, SiglipModel

from mlcore.model.encoder import Encoder, EncoderUnavailable


@pytest.fixture(scope="module")
def encoder(tmp_path_factory: pytest.TempPathFactory) -> Encoder:
    folder = tmp_path_factory.mktemp("tiny-siglip")
    torch.manual_seed(0)
    tower = {
        "hidden_size": 16,
        "intermediate_size": 16,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
    }
    config = SiglipConfig(
        text_config={**tower, "vocab_size": 4, "max_position_embeddings": 8},
        vision_config={**tower, "image_size": 32},
    )
    SiglipModel(config).save_pretrained(folder)
    SiglipImageProcessor(size={"height": 32, "width": 32}).save_pretrained(folder)
    words = Tokenizer(models.WordLevel({"<pad>": 0, "?": 1, "lake": 2, "town": 3}, unk_token="?"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    PreTrainedTokenizerFast(tokenizer_object=words, pad_token="<pad>").save_pretrained(folder)
    return Encoder(folder, batch_size=2)


def test_pictures_of_any_mode_and_size_become_unit_vectors_in_order(encoder: Encoder) -> None:
    pictures = [
        Image.new("RGB", (90, 60), "red"),
        Image.new("L", (3, 1), 200),
        Image.new("RGBA", (20, 70), "blue"),
    ]
    vectors = encoder.pictures(pictures)
    alone = np.concatenate([encoder.pictures([picture]) for picture in pictures])

    assert (vectors.shape, vectors.dtype) == ((3, 16), np.float32)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1)
    assert list((alone @ vectors.T).argmax(axis=1)) == [0, 1, 2]
    assert encoder.pictures([]).shape == (0, 16)


def test_texts_are_lowered_and_cut_to_length(encoder: Encoder) -> None:
    lake, shouted, long, _empty = encoder.texts(["lake", "LAKE", "town " * 50, ""])

    assert shouted == pytest.approx(lake, abs=1e-6)
    assert long != pytest.approx(lake, abs=1e-2)


def test_a_model_that_cannot_be_loaded_is_named_with_the_way_out(tmp_path: Path) -> None:
    with pytest.raises(EncoderUnavailable, match=f"{tmp_path.name}.*name a folder"):
        Encoder(tmp_path)
