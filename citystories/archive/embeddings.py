"""Pictures as vectors, each computed once per encoder. Only the model process calls `encoder`."""

import threading
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from django.conf import settings
from django.core.files.storage import default_storage
from django.db.models import QuerySet
from PIL import Image

from citystories.archive.models import Embedding, Media
from citystories.jobs.registry import JobError
from mlcore.model import EncoderUnavailable

if TYPE_CHECKING:
    from mlcore.model.encoder import Encoder

BATCH = 16
_loading = threading.Lock()  # Jobs and search queries run in threads of their own.


def is_enabled() -> bool:
    return bool(settings.ENCODER != "off")


def encoder() -> "Encoder":
    with _loading:
        return load_encoder(settings.ENCODER)


@cache
def load_encoder(name: str) -> "Encoder":
    from mlcore.model.encoder import Encoder  # Only the model process pays for torch.

    try:
        return Encoder(name)
    except EncoderUnavailable as error:
        raise JobError(str(error)) from error


def embeddings() -> QuerySet[Embedding]:
    return Embedding.objects.filter(encoder=settings.ENCODER)


def embed_media(batch: Sequence[Media]) -> None:
    """Store a vector for each, `BATCH` at a time at best. One that cannot be read gets none."""
    pictures = {media.pk: picture for media in batch if (picture := open_picture(media))}
    found = encoder().pictures(list(pictures.values())) if pictures else ()
    vectors = {
        pk: row.astype(np.float16).tobytes() for pk, row in zip(pictures, found, strict=True)
    }
    Embedding.objects.bulk_create(
        [
            Embedding(media=m, encoder=settings.ENCODER, vector=vectors.get(m.pk, b""))
            for m in batch
        ],
        ignore_conflicts=True,
    )


def open_picture(media: Media) -> Image.Image | None:
    try:
        with default_storage.open(media.web) as file, Image.open(file) as picture:
            picture.draft("RGB", (448, 448))
            return picture.convert("RGB")
    except OSError:
        return None
