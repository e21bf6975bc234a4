"""Hand the merged side answers to the model, and find out what they are worth to it."""

import time
from dataclasses import replace
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Q

from citystories.jobs.queue import start_job
from crowd.campaigns import sql
from crowd.campaigns.models import Campaign, Question
from crowd.games.categories import Categories
from crowd.hybrids.choosing import game_of, uses
from crowd.hybrids.comparing import renew_pairs
from crowd.hybrids.models import Loop
from crowd.hybrids.side_questions import asked_by, follow
from crowd.hybrids.switching import last_training
from crowd.results.drawing import all_questions
from crowd.results.evidence import last_answer, read_evidence
from crowd.results.probe import ask_at_least
from crowd.results.refit import rest_after
from crowd.results.training import lesson_of
from mlcore.hybrids import tone
from mlcore.hybrids.choosing import LOOP
from mlcore.hybrids.subset import best_labelled
from mlcore.hybrids.usefulness import gain_from

ASKED_FIRST = 300
AT_ONCE = 20

Features = dict[str, float]


def how_far(campaign: Campaign, companion: Campaign | None) -> list[int]:
    """When this changes, there is something new to study."""
    side = [companion.revision, last_answer(companion)] if companion else []
    return [campaign.revision, last_training(campaign), *side]


def study(campaign: Campaign) -> None:
    started, loop = time.process_time(), Loop.objects.get_or_create(campaign=campaign)[0]
    companion, gains = loop.companion, {}
    seen, is_on = how_far(campaign, companion), uses(campaign, LOOP)
    follow(loop)
    features = merged_answers(companion) if companion and is_on else {}
    store_features(campaign, features)
    if is_on:
        if companion:
            ask_labelled_first(campaign, companion)
        renew_pairs(campaign)
        gains = gains_of(campaign)
    else:
        campaign.confused_pairs.all().delete()
    Loop.objects.filter(pk=loop.pk).update(
        gains=gains, seen=seen, next_at=rest_after(started, at_least=20)
    )


def merged_answers(companion: Campaign) -> dict[int, Features]:
    """By item, the probability of each yes. People alone have a part in it.

    Each question is merged by itself, or a useless one would borrow from those that go with it,
    and seem to help. Tenths are enough: finer steps tell only how many people were asked.
    """
    snapshot, game = read_evidence(companion), companion.game
    evidence = replace(snapshot.evidence, priors=[None] * len(snapshot.evidence.priors))
    said: dict[int, set[str]] = {}
    for index, value in zip(evidence.question.tolist(), evidence.values, strict=True):
        said.setdefault(index, set()).update(value)
    answered = set[str]().union(*said.values())
    crowds = {
        asked["key"]: Categories({**game.settings, "categories": [asked]})
        .refit(evidence, rule=companion.rule)
        .crowd_alone
        for asked in asked_by(companion)
        if asked["key"] in answered
    }
    questions = all_questions(companion).values_list("pk", "item", "known", "final")
    about = {pk: (item, known or final or {}) for pk, item, known, final in questions}
    found = {}
    for index, row in enumerate(snapshot.questions):
        item, by_staff = about.get(row.id, (0, {}))
        keys = crowds.keys() & said.get(index, ())
        answers = {key: crowds[key](index)[key] for key in keys} | by_staff
        if kept := {key: round(float(answers[key]), 1) for key in game.options if key in answers}:
            found[item] = kept
    return found


def store_features(campaign: Campaign, by_item: dict[int, Features]) -> None:
    questions = all_questions(campaign).values_list("pk", "item", "features")
    moved = [(pk, by_item.get(item)) for pk, item, old in questions if old != by_item.get(item)]
    sql.run_in_batches(
        "UPDATE campaigns_question SET features = %s WHERE id = %s",
        ((sql.dumps(features), pk) for pk, features in moved),
    )
    if moved:
        start_job("results.train", campaign_id=campaign.pk)


def ask_labelled_first(campaign: Campaign, companion: Campaign) -> None:
    """A feature teaches nothing until items with a label have it.

    As many of those that the campaign asks next go with them, or these would be a list of its gold.
    """
    settled = Q(state=Question.State.SETTLED, answer_count__gt=0)
    labelled = all_questions(campaign).filter(Q(state=Question.State.REVIEWED) | settled)
    first = labelled.order_by("state", "pk").values_list("item", flat=True)[:ASKED_FIRST]
    waiting = companion.questions.filter(min_answers=0, answer_count=0).values_list("pk", flat=True)
    pks = list(waiting.filter(item__in=list(first)))
    coming = campaign.questions.filter(state=Question.State.OPEN, item__in=waiting.values("item"))
    coming = coming.order_by("-priority")
    pks += waiting.filter(item__in=list(coming.values_list("item", flat=True)[: len(pks)]))
    for start in range(0, len(pks), AT_ONCE):
        with transaction.atomic():
            ask_at_least(companion, pks[start : start + AT_ONCE], 1)


def gains_of(campaign: Campaign) -> dict[str, Any]:
    answered = all_questions(campaign).filter(features__isnull=False)
    stored = list(answered.values_list("features", flat=True))
    keys = sorted({key for features in stored for key in features or ()})
    if not campaign.questions.exists():
        return {}
    examples = game_of(campaign).examples(lesson_of(campaign))
    rows = best_labelled(examples)
    side = list(range(len(keys)))
    written = (len(keys) + np.arange(len(tone.NAMES))).tolist()

    def gain(columns: list[int], given: list[int]) -> dict[str, Any] | None:
        found = gain_from(examples, rows, columns, given)
        return found._asdict() if found else None

    return {
        "answered": len(stored),
        "each": {key: gain([column], written) for column, key in enumerate(keys)},
        "together": gain(side, written),
        "tone": gain(written, []),
    }
