"""Pictures and texts as unit vectors in one space, from a SigLIP or CLIP model."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from transformers import AutoImageProcessor, AutoModel, AutoTokenizer
from transformers.utils import logging

from mlcore.model import DEFAULT_ENCODER, EncoderUnavailable

__all__ = ["DEFAULT_ENCODER", "Encoder", "EncoderUnavailable"]

T = TypeVar("T")


class Encoder:
    """A Hugging Face picture-and-text model, given by name or as a local folder.

    The weights stay memory-mapped in the precision that they are stored in, and are narrowed
    layer by layer as they are used. So the vocabulary, half of the default model, is never
    read into memory whole.
    """

    def __init__(self, name: str | Path = DEFAULT_ENCODER, *, batch_size: int = 16) -> None:
        self.name = str(name)
        self.batch_size = batch_size
        self.device = best_device()
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        model = self._load(AutoModel, dtype=torch.float32, use_safetensors=True)
        if not hasattr(model, "get_image_features") or not hasattr(model, "get_text_features"):
            raise EncoderUnavailable(
                f'The model "{self.name}" does not embed both pictures and texts. '
                f'Choose a SigLIP or CLIP model, such as "{DEFAULT_ENCODER}".'
            )
        self._model = model.to(self.device).eval()
        self._picture_processor = self._load(AutoImageProcessor)
        config = model.config
        self.dimensions: int = (
            getattr(config, "projection_dim", None) or config.vision_config.hidden_size
        )

    def pictures(self, pictures: Sequence[Image.Image]) -> NDArray[np.float32]:
        """One unit vector per picture."""

        def forward(batch: Sequence[Image.Image]) -> Any:
            inputs = self._picture_processor(
                [picture.convert("RGB") for picture in batch], return_tensors="pt"
            )
            return self._model.get_image_features(**inputs.to(self.device))

        return self._embed(pictures, forward)

    def texts(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One unit vector per text. A text is cut at the model's limit, 64 tokens by default."""

        def forward(batch: Sequence[str]) -> Any:
            # SigLIP was trained on lower case, and reads its result off the last, padded position.
            inputs = self._tokenizer(
                [text.lower() for text in batch],
                padding="max_length",
                max_length=self._model.config.text_config.max_position_embeddings,
                truncation=True,
                return_tensors="pt",
            )
            return self._model.get_text_features(input_ids=inputs["input_ids"].to(self.device))

        return self._embed(texts, forward)

    @cached_property
    def _tokenizer(self) -> Any:
        # 300 MB for the default model, which a process that only embeds pictures never needs.
        return self._load(AutoTokenizer)

    def _embed(
        self, inputs: Sequence[T], forward: Callable[[Sequence[T]], Any]
    ) -> NDArray[np.float32]:
        vectors = np.empty((len(inputs), self.dimensions), dtype=np.float32)
        narrow = torch.autocast(self.device, torch.bfloat16, enabled=has_bf16(self.device))
        with torch.inference_mode(), narrow:
            for start in range(0, len(inputs), self.batch_size):
                rows = slice(start, start + self.batch_size)
                vectors[rows] = forward(inputs[rows]).pooler_output.float().cpu().numpy()
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    def _load(self, part: Any, **options: Any) -> Any:
        """Read one part of the model from this machine, and download it only if it is not here."""
        try:
            return part.from_pretrained(self.name, local_files_only=True, **options)
        except Exception:
            try:
                return part.from_pretrained(self.name, **options)
            # The hub client, its HTTP stack and the weights reader share no base exception.
            except Exception as error:
                cause = str(error).strip().partition("\n")[0]
                raise EncoderUnavailable(
                    f'The model "{self.name}" could not be loaded. Check the connection to '
                    f"huggingface.co, or name a folder that holds the model. ({cause})"
                ) from error


def best_device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def has_bf16(device: str) -> bool:
    """Whether the hardware computes in bfloat16. Emulating it is slower than float32."""
    if device == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device == "cpu" and torch.cpu._is_avx512_bf16_supported()
