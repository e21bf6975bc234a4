"""A SigLIP of a few thousand random weights, so that the encoder's own code runs in a test."""

from pathlib import Path


def write_tiny_encoder(folder: Path) -> str:
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import (
        PreTrainedTokenizerFast,
        SiglipConfig,
        SiglipImageProcessor,
        SiglipModel,
    )

    torch.manual_seed(0)
    tower = {
        "hidden_size": 16,
        "intermediate_size": 16,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
    }
    config = SiglipConfig(
        text_config={**tower, "vocab_size": 4, "max_position_embeddings": 8},
        vision_config={**tower, "image_size": 32},
    )
    model = SiglipModel(config)
    for name, parameter in model.named_parameters():
        if name.endswith("bias"):  # They start at zero, where leaving one out would not show.
            torch.nn.init.normal_(parameter, std=0.1)
    model.save_pretrained(folder)
    SiglipImageProcessor(size={"height": 32, "width": 32}).save_pretrained(folder)
    words = Tokenizer(models.WordLevel({"<pad>": 0, "?": 1, "lake": 2, "town": 3}, unk_token="?"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    PreTrainedTokenizerFast(tokenizer_object=words, pad_token="<pad>").save_pretrained(folder)
    return str(folder)
