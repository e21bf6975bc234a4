"""Expert rounds: two people label an item apart, and a third decides where they differ."""

from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from citystories.accounts.models import User, record
from citystories.archive.among import outside
from citystories.archive.models import Item
from citystories.archive.models.items import withheld_from
from crowd.campaigns.beliefs import UNASKED
from crowd.campaigns.known import set_known
from crowd.campaigns.masking import question_texts
from crowd.campaigns.models import Campaign, Question
from crowd.games.protocol import Value
from crowd.quality.models import ExpertTask
from crowd.quality.status import is_exempt
from mlcore.standing import kappa

MOST_AT_ONCE = 1000
LOT = 900
TURNS = {1: "first", 2: "second", 3: "third"}


class Summary(NamedTuple):
    items: int
    first_round: int  # waiting for it
    second_round: int
    third_round: int
    done: int
    pairs: int
    agreed: int
    kappa: float | None


def tasks_of(campaign: Campaign) -> QuerySet[ExpertTask]:
    # From a join, SQLite would start at every question.
    return ExpertTask.objects.filter(Exists(campaign.questions.filter(pk=OuterRef("question"))))


def add_items(*, campaign: Campaign, count: int, by: User | None) -> int:
    """Put a random sample of the items without a known answer to the experts."""
    if not 1 <= count <= MOST_AT_ONCE:
        raise ValidationError(_("Choose between 1 and %d items.") % MOST_AT_ONCE)
    shown = outside("item", *withheld_from(campaign.collection_id))
    free = Question.objects.filter(shown, known__isnull=True, review="", expert_task=None)
    free = free.filter(campaign.game.with_result, author=None).exclude(state__in=UNASKED)
    # Testing all questions of a large campaign takes too long for a page, so lots are tested.
    ids = np.random.permutation(list(campaign.questions.values_list("pk", flat=True)))
    lots = (ids[start : start + LOT].tolist() for start in range(0, len(ids), LOT))
    found = (free.filter(pk__in=lot).order_by("?").values_list("pk", flat=True) for lot in lots)
    drawn = list(islice(chain.from_iterable(found), count))
    if not drawn:
        raise ValidationError(_("Every item has a known answer, or is with the experts already."))
    with transaction.atomic():
        tasks = [ExpertTask(question_id=pk) for pk in drawn]
        ExpertTask.objects.bulk_create(tasks, ignore_conflicts=True)
        record(by, "added expert items", campaign, count=len(drawn))
    return len(drawn)


def campaigns_for(expert: User) -> QuerySet[Campaign]:
    return Campaign.objects.open_to(expert) if is_exempt(expert) else Campaign.objects.none()


def open_to(campaign: Campaign, expert: User) -> QuerySet[ExpertTask]:
    """Nobody labels an item twice, but staff may also decide: two people are then enough."""
    items = Item.objects.in_circulation()
    items = items.filter(is_sensitive=False) if expert.is_sheltered else items
    allowed = ~(Q(first_by=expert) | Q(second_by=expert))
    if Campaign.objects.curated_by(expert).filter(pk=campaign.pk).exists():
        allowed |= Q(turn=3)
    is_shown = Exists(items.filter(pk=OuterRef("question__item")))
    waiting = tasks_of(campaign).filter(allowed, is_shown, turn__isnull=False)
    return waiting.select_related("question__item__cover")


def next_task(campaign: Campaign, expert: User, *, after: int = 0) -> ExpertTask | None:
    """In order, from the one `after`, so that a skipped item comes round again last."""
    tasks = open_to(campaign, expert).order_by("pk")
    return tasks.filter(pk__gt=after).first() or tasks.first()


def describe(campaign: Campaign, task: ExpertTask) -> dict[str, Any]:
    """Neither model nor crowd, and the other labels only to whoever decides between them."""
    item, differing = task.question.item, [task.first, task.second] if task.turn == 3 else []
    photo = reverse("api-expert-photo", args=[campaign.slug, task.pk])
    return {
        "id": task.pk,
        "media_url": photo if item.cover_id else None,
        "ask": campaign.worded.card(task.question.context, None),
        **question_texts(campaign, task.question),
        "deciding": task.turn == 3,
        "labels": [campaign.worded.words(value) for value in differing],
    }


def label(*, campaign: Campaign, task_id: int, expert: User, given: Any, deciding: bool) -> None:
    """`deciding` says that they were shown the two labels that differ."""
    value = campaign.game.clean(given)
    with transaction.atomic():
        task = open_to(campaign, expert).select_for_update(of=["self"]).filter(pk=task_id).first()
        if task is None or task.turn is None or deciding != (task.turn == 3):
            raise ValidationError(_("That item has had this round already."))
        setattr(task, TURNS[task.turn], value)
        setattr(task, f"{TURNS[task.turn]}_by", expert)
        is_agreed = task.turn == 2 and campaign.game.agrees(task.first, value)
        task.turn = None if is_agreed or task.turn == 3 else task.turn + 1
        task.save()
        if task.turn is None:
            decide(task.question, value, expert)


def decide(question: Question, value: Value, expert: User) -> None:
    # An audit label that came meanwhile has to stay a random sample's.
    if question.known_source != Question.Known.AUDIT:
        set_known(question=question, value=value, by=expert, source=Question.Known.EXPERTS)


def summary(campaign: Campaign) -> Summary:
    game = campaign.game
    rows = list(tasks_of(campaign).values_list("turn", "first", "second"))
    turns = [turn for turn, _first, _second in rows]
    pairs = [(first, second) for _turn, first, second in rows if second is not None]
    return Summary(
        len(rows),
        turns.count(1),
        turns.count(2),
        turns.count(3),
        turns.count(None),
        len(pairs),
        sum(game.agrees(*pair) for pair in pairs),
        kappa(game.traits([pair[0] for pair in pairs]), game.traits([pair[1] for pair in pairs])),
    )
