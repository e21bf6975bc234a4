"""Train the model on what people said, and give every question its prediction."""

import time
from dataclasses import replace
from typing import Any

import numpy as np

from crowd.campaigns import sql
from crowd.campaigns.models import Campaign, Question
from crowd.games.protocol import Lesson
from crowd.results.embedding import picture_vectors, prompt_vectors
from crowd.results.evidence import Snapshot, read_evidence
from crowd.results.inputs import cover_of, texts_of
from crowd.results.models import Report
from crowd.results.refit import rest_after

TOLERANCE = 0.02
# This many people's merged answers teach as much as one label by staff.
FULL_WEIGHT_PEOPLE = 3


def train(campaign: Campaign) -> None:
    started = time.process_time()
    snapshot = read_evidence(campaign)
    if not snapshot.questions:
        return
    lesson = lesson_of(campaign, snapshot)
    version = Report.objects.get_or_create(campaign=campaign)[0].model_version + 1
    sql.run_in_batches(
        "UPDATE campaigns_question SET prior = %s, prior_version = %s, prior_fold = %s,"
        " disagreement = %s WHERE id = %s",
        (
            (sql.dumps(new.belief), version, new.fold, new.disagreement, row.id)
            for row, old, new in zip(
                snapshot.questions,
                snapshot.evidence.priors,
                campaign.game.predict(lesson),
                strict=False,
            )
            if has_moved(campaign, old, new.belief)
        ),
    )
    Report.objects.filter(campaign=campaign).update(
        model_version=version,
        trained_through=snapshot.last_answer,
        trained_on=int((lesson.weights > 0).sum()),
        next_training_at=rest_after(started, at_least=30),
    )


def lesson_of(campaign: Campaign, snapshot: Snapshot | None = None) -> Lesson:
    """All that a model may learn from, with a row for each question in the order of their ids."""
    snapshot = snapshot or read_evidence(campaign)
    pks = [row.id for row in snapshot.questions]
    targets, weights = what_people_said(campaign, snapshot)
    pictures = picture_vectors(campaign, pks)
    return Lesson(
        ids=np.array(pks),
        pictures=pictures,
        texts=texts_of(campaign, pks, pictures),
        targets=targets,
        weights=np.array(weights),
        prompts=prompt_vectors(campaign),
        open_picture=lambda row: cover_of(pks[row]),
    )


def has_moved(campaign: Campaign, old: Any, new: Any) -> bool:
    if old is None or new is None:
        return old is not new
    return campaign.game.distance(old, new) > TOLERANCE


def what_people_said(campaign: Campaign, snapshot: Snapshot) -> tuple[list[Any], list[float]]:
    """Each question's label and its weight. Nothing in it has passed through the model."""
    evidence = replace(snapshot.evidence, priors=[None] * len(snapshot.evidence.priors))
    crowd = campaign.game.refit(evidence, rule=campaign.rule).crowd_alone
    looked_at = (Question.Review.ACCEPTED, Question.Review.CORRECTED)
    reviewed = dict(campaign.questions.filter(review__in=looked_at).values_list("pk", "final"))
    targets, weights = [], []
    for index, row in enumerate(snapshot.questions):
        tally, label = snapshot.tallies[index], evidence.known[index] or reviewed.get(row.id)
        people = tally.people - tally.doubters
        targets.append(label or (crowd(index) if people else None))
        weights.append(1.0 if label else min(1.0, people / FULL_WEIGHT_PEOPLE))
    return targets, weights
