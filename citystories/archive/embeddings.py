"""Pictures as vectors, each computed once per encoder. Only the model process calls `encoder`."""

import hashlib
import io
import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from django.conf import settings
from django.core.files.storage import default_storage
from django.db.models import QuerySet
from numpy.typing import NDArray
from PIL import Image

from citystories.archive.media.pictures import PictureError
from citystories.archive.media.renditions import store
from citystories.archive.models import Embedding, Item, Media
from citystories.jobs.registry import JobError
from mlcore.model import EncoderUnavailable, sights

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


def sights_file() -> str:
    digest = hashlib.sha256(repr([settings.ENCODER, sights.SIGHTS]).encode()).hexdigest()
    return f"sights/{digest[:16]}.npy"


def sight_vectors() -> NDArray[np.float32] | None:
    """One for each of `SIGHTS`, once any picture has been embedded."""
    try:
        with default_storage.open(sights_file()) as file:
            return np.asarray(np.load(io.BytesIO(file.read())))
    except (FileNotFoundError, ValueError, EOFError):  # The last two: cut short by a kill.
        return None


def learn_sights() -> None:
    if sight_vectors() is None:
        file = io.BytesIO()
        np.save(file, sights.embed_sights(encoder()))
        store(sights_file(), file)


def embed_media(batch: Sequence[Media]) -> None:
    """Store a vector for each, `BATCH` at a time at best. One with nothing to see gets none."""
    learn_sights()
    views = {media.pk: found for media in batch if (found := views_of(media))}
    rows = encoder().items(list(views.values())) if views else ()
    vectors = {pk: row.astype(np.float16).tobytes() for pk, row in zip(views, rows, strict=True)}
    # Some may have been withdrawn while the model looked.
    left = Media.objects.filter(pk__in=[media.pk for media in batch]).values_list("pk", flat=True)
    Embedding.objects.bulk_create(
        [
            Embedding(media_id=pk, encoder=settings.ENCODER, vector=vectors.get(pk, b""))
            for pk in left
        ],
        ignore_conflicts=True,
    )


def views_of(media: Media) -> list[Image.Image]:
    """A film's frames, or else the picture or poster. A waveform shows nothing of a sound."""
    if media.kind == Item.Kind.AUDIO:
        return []
    if media.kind == Item.Kind.VIDEO and (frames := open_frames(media)):
        return frames
    return [picture] if (picture := open_picture(media)) else []


def open_frames(media: Media) -> list[Image.Image]:
    from citystories.archive.media.frames import read_frames  # FFmpeg is heavy.

    stored = media.file or media.original
    try:
        with default_storage.open(stored) if stored else Path(media.source).open("rb") as file:
            return read_frames(file)
    except (OSError, PictureError):
        return []


def open_picture(media: Media) -> Image.Image | None:
    try:
        with default_storage.open(media.web) as file, Image.open(file) as picture:
            picture.draft("RGB", (448, 448))
            return picture.convert("RGB")
    except OSError:
        return None
