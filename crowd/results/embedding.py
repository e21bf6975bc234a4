"""Embed a campaign's pictures and prompts, each once."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from django.conf import settings
from django.core.files.storage import default_storage
from django.db.models import F, QuerySet
from django.utils.translation import gettext as _
from numpy.typing import NDArray
from PIL import Image

from citystories.archive.models import Embedding, Media
from citystories.jobs.registry import JobError, Progress
from crowd.campaigns.models import Campaign, Question
from crowd.results.models import Report
from mlcore.model import EncoderUnavailable

if TYPE_CHECKING:
    from mlcore.model.encoder import Encoder

BATCH = 16


def is_enabled() -> bool:
    return bool(settings.ENCODER != "off")


@cache
def encoder(name: str) -> "Encoder":
    from mlcore.model.encoder import Encoder  # Only the model process pays for torch.

    try:
        return Encoder(name)
    except EncoderUnavailable as error:
        raise JobError(str(error)) from error


def embeddings() -> QuerySet[Embedding]:
    return Embedding.objects.filter(encoder=settings.ENCODER)


def prompt_key(campaign: Campaign) -> str:
    return repr([settings.ENCODER, campaign.game.prompts])


def prompt_vectors(campaign: Campaign) -> NDArray[np.float32] | None:
    stored = Report.objects.filter(campaign=campaign).values_list("prompts", flat=True).first()
    if stored and stored["key"] == prompt_key(campaign):
        return np.array(stored["vectors"], dtype=np.float32)
    return None


def embed(campaign: Campaign) -> Iterator[Progress]:
    """Known answers come first, since they teach; then what will be asked soonest."""
    pictured = campaign.questions.filter(item__cover__isnull=False)
    total = pictured.count()
    if total and campaign.game.prompts and prompt_vectors(campaign) is None:
        from mlcore.model.classifier import embed_categories

        yield Progress(0, 0, _("Fetching the model"))
        vectors = embed_categories(encoder(settings.ENCODER), campaign.game.prompts)
        prompts = {"key": prompt_key(campaign), "vectors": vectors.tolist()}
        Report.objects.update_or_create(campaign=campaign, defaults={"prompts": prompts})
    missing = list(
        pictured.exclude(item__cover__in=embeddings().values("media"))
        .order_by("-known_source", F("priority").desc())
        .values_list("item__cover", flat=True)
    )
    for start in range(0, len(missing), BATCH):
        embed_pictures(list(Media.objects.filter(pk__in=missing[start : start + BATCH])))
        left = max(0, len(missing) - start - BATCH)
        yield Progress(total - left, total, _("Looking at the pictures"))


def embed_pictures(batch: list[Media]) -> None:
    pictures = {media.pk: picture for media in batch if (picture := open_picture(media))}
    found = encoder(settings.ENCODER).pictures(list(pictures.values())) if pictures else ()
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


def picture_vectors(campaign: Campaign, pks: list[int]) -> NDArray[np.float16] | None:
    """A row for each of these questions, NaN where it has no embedding; None if none has one."""
    position = {pk: index for index, pk in enumerate(pks)}
    stored = Question.objects.filter(
        campaign=campaign, item__cover__embeddings__encoder=settings.ENCODER
    ).values_list("pk", "item__cover__embeddings__vector")
    table = None
    for pk, vector in stored.iterator():
        if vector and pk in position:
            row = np.frombuffer(vector, dtype=np.float16)
            if table is None:
                table = np.full((len(pks), len(row)), np.nan, dtype=np.float16)
            table[position[pk]] = row
    return table
