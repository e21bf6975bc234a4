"""Every training is kept with its scores, and a worse one does not replace a better."""

import hashlib
import io
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage

from citystories.archive.collections import picture_folder
from crowd.campaigns.models import Campaign
from crowd.games.protocol import Belief, Game, Lesson, Value
from crowd.results.models import ModelVersion
from mlcore.model.examples import Arrays

KEPT_WEIGHTS = 5
MOST_SCORED = 5000


class Contest(NamedTuple):
    scored_on: int = 0
    score: float | None = None
    agreement: float | None = None
    rival_score: float | None = None

    @property
    def is_lost(self) -> bool:
        return self.score is not None and self.score < (self.rival_score or 0)


def version_in_use(campaign: Campaign) -> ModelVersion | None:
    return campaign.model_versions.filter(is_adopted=True).last()


def recipe_of(campaign: Campaign, lesson: Lesson) -> str:
    """Only versions of one recipe compete: what staff choose takes effect, whatever it scores."""
    game = campaign.game
    encoder = lesson.pictures is not None and settings.ENCODER
    chosen = [game.shape, game.prompts, game.settings.get("model"), encoder, lesson.reasons]
    return hashlib.sha256(repr(chosen).encode()).hexdigest()[:16]


def contest(
    game: Game,
    *,
    labels: Sequence[Value | None],
    weights: Sequence[float],
    new: Sequence[Belief | None],
    old: Sequence[Belief | None] | None,
) -> Contest:
    """Both are scored on today's labels, which neither saw when it predicted their questions.

    An old score would not do: it was earned on fewer labels, and perhaps on easier ones.
    """
    rows = [
        row
        for row, label in enumerate(labels)
        if label and weights[row] and (new[row] is not None or (old and old[row] is not None))
    ]
    rows = rows[:: len(rows) // MOST_SCORED + 1]
    if not rows:
        return Contest()

    def mean(beliefs: Sequence[Belief | None], measure: Callable[[Value, Value], float]) -> float:
        marks = [
            0 if beliefs[row] is None else measure(game.result(beliefs[row]), labels[row])
            for row in rows
        ]
        return round(float(np.average(marks, weights=[weights[row] for row in rows])), 6)

    rival = mean(old, game.closeness) if old else None
    return Contest(len(rows), mean(new, game.closeness), mean(new, game.agrees), rival)


def keep_version(campaign: Campaign, *, arrays: Arrays, **fields: Any) -> None:
    """Scores are kept for good, and the weights of the one in use and of the latest few."""
    version = ModelVersion(campaign=campaign, **fields)
    if arrays:
        file = io.BytesIO()
        np.savez_compressed(file, allow_pickle=False, **arrays)
        # They hold the catalogue's words, so they lie where they are deleted with the collection.
        name = f"{picture_folder(campaign.collection_id)}/models/{campaign.pk}-{version.number}.npz"
        version.weights = default_storage.save(name, File(file))
    version.save()
    stored = campaign.model_versions.exclude(weights="").order_by("-number")
    for old in {*stored[KEPT_WEIGHTS:]} - {version_in_use(campaign)}:
        default_storage.delete(old.weights)
        ModelVersion.objects.filter(pk=old.pk).update(weights="")


def weights_of(version: ModelVersion) -> Arrays:
    """What was learned, laid out as docs/model.md says. Empty if it was not kept."""
    if not version.weights:
        return {}
    with default_storage.open(version.weights) as file:
        return dict(np.load(file))
