"""Ask for the explanation of a prediction, and read as much of it as is ready."""

import hashlib
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, NamedTuple

from django.conf import settings
from django.utils import timezone

from citystories.accounts.models import User
from citystories.archive.models import Item
from citystories.jobs.models import Job
from citystories.jobs.queue import ensure_job, latest_job
from crowd.campaigns.models import Campaign, Question
from crowd.quality.experts import open_to
from crowd.reasons.models import Explanation
from crowd.reasons.telling import is_explainable
from crowd.results.audit import DRAWN, drawable, noted
from crowd.results.models import ModelVersion
from crowd.results.statistics import categories_game
from crowd.results.versions import version_in_use
from mlcore.model.choice import DEFAULT_MODEL

STATES = ("ready", "working", "blind", "no_guess", "baseline", "outdated", "failed")
JOB = "reasons.explain"
NEIGHBOURS = 6
RETRY_AFTER = timedelta(minutes=1)


class Part(NamedTuple):
    source: str
    term: str
    pull: float


class Case(NamedTuple):
    """For and against one category."""

    key: str
    name: str
    probability: float
    parts: list[Part]
    heat: list[list[float]] | None


class Neighbour(NamedTuple):
    question: int
    item: Item
    labels: list[str]


@dataclass(frozen=True)
class Why:
    state: str
    version: int | None = None
    is_held_out: bool = False
    is_looking: bool = False  # at the picture: the heat maps are still to come
    categories: list[Case] = field(default_factory=list)  # the likeliest first
    alike_in: str = ""
    neighbours: list[Neighbour] = field(default_factory=list)


def version_behind(question: Question) -> ModelVersion | None:
    """A prior is left as it is while newer versions agree with it, so they speak for it too."""
    in_use = version_in_use(question.campaign)
    if in_use and in_use.number >= question.prior_version:
        return in_use
    return question.campaign.model_versions.filter(number=question.prior_version).first()


def stamp_of(question: Question, version: ModelVersion | None) -> str:
    made_from = version and version.pk, question.prior, question.campaign.game.shape
    return hashlib.sha256(repr([*made_from, settings.ENCODER]).encode()).hexdigest()


def labelled_blind(campaign: Campaign, user: User, among: list[int]) -> set[int]:
    """Those that wait for a label in the audit, or for this person's in an expert round."""
    audit = drawable(campaign).filter(pk__in={*noted(campaign, DRAWN)} & {*among})
    rounds = open_to(campaign, user).filter(question__in=among)
    return {*audit.values_list("pk", flat=True), *rounds.values_list("question", flat=True)}


def why(*, question: Question, by: User) -> Why:
    """It starts the work, if that is still to do."""
    campaign, version = question.campaign, version_behind(question)
    if labelled_blind(campaign, by, [question.pk]):
        return Why("blind")
    if not is_explainable(campaign) or (version and version.model not in ("", DEFAULT_MODEL)):
        return Why("baseline")
    if version is None or not question.prior or not categories_game(campaign).row(question.prior):
        return Why("no_guess")
    stored, _is_new = Explanation.objects.defer("views").get_or_create(
        question=question, defaults={"item_id": question.item_id}
    )
    if stored.stamp != stamp_of(question, version):
        return Why("working" if is_under_way(question) else "failed")
    if (found := stored.found) is None:
        return Why("outdated")
    options = campaign.worded.options
    maps = found.get("heat") or [None] * len(options)
    cases = [
        Case(key, options[key], question.prior[key], [Part(*part) for part in parts], heat)
        for key, parts, heat in zip(options, found["parts"], maps, strict=True)
    ]
    return Why(
        "ready",
        version.number,
        found["is_held_out"],
        "heat" not in found and is_under_way(question),
        sorted(cases, key=lambda case: -case.probability),
        found["alike_in"],
        neighbours_for(campaign, by, dict(found["neighbours"])),
    )


def is_under_way(question: Question) -> bool:
    """Start the job, unless it has only just failed."""
    job = latest_job(JOB, question_id=question.pk)
    if job and job.state == Job.State.FAILED and timezone.now() < job.run_at + RETRY_AFTER:
        return False
    ensure_job(JOB, question_id=question.pk)
    return True


def neighbours_for(campaign: Campaign, user: User, labels: dict[int, Any]) -> list[Neighbour]:
    shown = campaign.questions.filter(item__in=Item.objects.visible_to(user)).select_related("item")
    found = shown.exclude(pk__in=labelled_blind(campaign, user, list(labels))).in_bulk(labels)
    names = campaign.worded.options.values()
    return [
        Neighbour(pk, found[pk].item, [name for name, has in zip(names, marks, strict=True) if has])
        for pk, marks in labels.items()
        if pk in found
    ][:NEIGHBOURS]


def is_learning(campaign: Campaign) -> bool:
    job = latest_job("results.train", campaign_id=campaign.pk)
    return bool(job and job.is_active)
