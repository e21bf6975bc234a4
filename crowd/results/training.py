"""Train the model on what people said, and give every question its prediction."""

import time
from dataclasses import replace
from typing import Any

import numpy as np
from django.db.models import Max

from citystories.archive.embeddings import embeddings
from citystories.archive.models import Embedding
from citystories.jobs.registry import JobError
from crowd.campaigns import sql
from crowd.campaigns.models import Campaign, Question
from crowd.games.protocol import Lesson, Prediction, Value
from crowd.results.embedding import picture_vectors, prompt_vectors
from crowd.results.evidence import Snapshot, read_evidence
from crowd.results.features import side_features
from crowd.results.inputs import cover_of, reasons_of, texts_of
from crowd.results.models import Report
from crowd.results.refit import rest_after
from crowd.results.verdicts import with_verdicts
from crowd.results.versions import contest, keep_version, recipe_of, version_in_use
from mlcore.model import EncoderUnavailable
from mlcore.model.examples import Arrays

TOLERANCE = 0.02
RETRY_DOWNLOAD_SECONDS = 1800
# This many people's merged answers teach as much as one label by staff.
FULL_WEIGHT_PEOPLE = 3


def train(campaign: Campaign) -> None:
    started = time.process_time()
    embedded_through = Embedding.objects.aggregate(last=Max("pk"))["last"] or 0
    snapshot = read_evidence(campaign)
    if not snapshot.questions:
        return
    arrays: dict[str, Any] = {}
    lesson = replace(lesson_of(campaign, snapshot), keep=arrays.update)
    try:
        predictions = campaign.game.predict(lesson)
    except EncoderUnavailable as error:
        # Or else every tick of the schedule would try the download again.
        later = rest_after(started, at_least=RETRY_DOWNLOAD_SECONDS)
        Report.objects.update_or_create(campaign=campaign, defaults={"next_training_at": later})
        raise JobError(str(error)) from error
    if predictions:
        put_forward(campaign, snapshot, lesson, predictions, arrays, embedded_through)
    in_use = version_in_use(campaign)
    progress = {
        "model_version": in_use.number if in_use else 0,
        "trained_on": in_use.trained_on if in_use else 0,
        "trained_through": snapshot.last_answer,
        "next_training_at": rest_after(started, at_least=30),
    }
    Report.objects.update_or_create(campaign=campaign, defaults=progress)


def put_forward(
    campaign: Campaign,
    snapshot: Snapshot,
    lesson: Lesson,
    predictions: list[Prediction],
    arrays: Arrays,
    embedded_through: int,
) -> None:
    """Score a new version against the one in use, and hand the questions the better's beliefs."""
    game, recipe, rival = campaign.game, recipe_of(campaign, lesson), version_in_use(campaign)
    priors = snapshot.evidence.priors[: len(predictions)]
    labels = [
        label or (game.result(target) if target else None)
        for label, target in zip(staff_labels(campaign, snapshot), lesson.targets, strict=True)
    ]
    outcome = contest(
        game,
        labels=labels,
        weights=lesson.weights.tolist(),
        new=[prediction.belief for prediction in predictions],
        old=priors if rival and rival.recipe == recipe else None,
    )
    changes = list(zip(lesson.ids.tolist(), priors, predictions, strict=True))
    if rival and outcome.is_lost:
        # The winner has nothing to say of a new item, or of a picture that it never saw.
        newer = embeddings().filter(pk__gt=rival.embedded_through).values("media")
        unseen = set(campaign.questions.filter(item__cover__in=newer).values_list("pk", flat=True))
        changes = [(pk, old, new) for pk, old, new in changes if old is None or pk in unseen]
    moved = [(pk, new) for pk, old, new in changes if has_moved(campaign, old, new.belief)]
    number = (campaign.model_versions.aggregate(last=Max("number"))["last"] or 0) + 1
    sql.run_in_batches(
        "UPDATE campaigns_question SET prior = %s, prior_version = %s, prior_fold = %s,"
        " disagreement = %s WHERE id = %s",
        ((sql.dumps(new.belief), number, new.fold, new.disagreement, pk) for pk, new in moved),
    )
    has_spoken = arrays and (moved or not outcome.is_lost)
    keep_version(
        campaign,
        arrays={**arrays, "keys": np.array(list(game.options))} if has_spoken else {},
        number=number,
        model=game.settings.get("model", ""),
        recipe=recipe,
        trained_on=int((lesson.weights > 0).sum()),
        embedded_through=embedded_through,
        is_adopted=not outcome.is_lost,
        **outcome._asdict(),
    )


def lesson_of(campaign: Campaign, snapshot: Snapshot | None = None) -> Lesson:
    """All that a model may learn from, with a row for each question in the order of their ids."""
    snapshot = snapshot or read_evidence(campaign)
    pks = [row.id for row in snapshot.questions]
    targets, weights = what_people_said(campaign, snapshot)
    pictures = picture_vectors(campaign, pks)
    lesson = Lesson(
        ids=np.array(pks),
        pictures=pictures,
        texts=texts_of(campaign, pks, pictures),
        targets=targets,
        weights=np.array(weights),
        prompts=prompt_vectors(campaign),
        features=side_features(campaign, pks),
        open_picture=lambda row: cover_of(pks[row]),
        reasons=reasons_of(campaign),
    )
    return with_verdicts(campaign, lesson)


def has_moved(campaign: Campaign, old: Any, new: Any) -> bool:
    if old is None or new is None:
        return old is not new
    return campaign.game.distance(old, new) > TOLERANCE


def what_people_said(campaign: Campaign, snapshot: Snapshot) -> tuple[list[Any], list[float]]:
    """Each question's label and its weight. Nothing in it has passed through the model."""
    evidence = replace(snapshot.evidence, priors=[None] * len(snapshot.evidence.priors))
    crowd = campaign.game.refit(evidence, rule=campaign.rule).crowd_alone
    targets, weights = [], []
    for index, label in enumerate(staff_labels(campaign, snapshot)):
        tally = snapshot.tallies[index]
        people = tally.people - tally.doubters
        targets.append(label or (crowd(index) if people else None))
        weights.append(1.0 if label else min(1.0, people / FULL_WEIGHT_PEOPLE))
    return targets, weights


def staff_labels(campaign: Campaign, snapshot: Snapshot) -> list[Value | None]:
    looked_at = (Question.Review.ACCEPTED, Question.Review.CORRECTED)
    reviewed = dict(campaign.questions.filter(review__in=looked_at).values_list("pk", "final"))
    known = snapshot.evidence.known
    return [known[index] or reviewed.get(row.id) for index, row in enumerate(snapshot.questions)]
