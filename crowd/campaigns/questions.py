"""The questions that a campaign's items give rise to."""

from collections import Counter
from collections.abc import Iterator

from django.db.models import QuerySet

from citystories.archive.models import Item
from citystories.jobs.registry import Progress
from crowd.campaigns import sql
from crowd.campaigns.beliefs import shuffle
from crowd.campaigns.models import Campaign, Question

MAX_TOPICS = 30


def askable(campaign: Campaign) -> QuerySet[Item]:
    """Items with a picture; where none has, those with words; and else all, for their columns."""
    items = Item.objects.in_circulation().filter(collection_id=campaign.collection_id)
    choices = (items.filter(cover__isnull=False), items.exclude(title="", description=""))
    return next((choice for choice in choices if choice.exists()), items)


def add_questions(campaign: Campaign) -> Iterator[Progress]:
    """Give each item that lacks one its question."""
    missing = askable(campaign).exclude(pk__in=campaign.questions.values("item"))
    items = list(missing.order_by("pk").values_list("pk", flat=True))
    fresh = campaign.game.judge(
        [], prior=None, topic=-1, people=0, disagreement=0, rule=campaign.rule
    )
    # The ORM would take ten times as long to build the same rows.
    blank = Question(campaign=campaign, wanted=max(1, fresh.wanted))
    fields = [f for f in Question._meta.concrete_fields if f.name not in ("id", "item", "priority")]
    defaults = [getattr(blank, field.attname) for field in fields]
    columns = ", ".join(field.attname for field in fields)
    insert = (
        f"INSERT INTO campaigns_question (item_id, priority, {columns})"
        f" VALUES (%s, %s{', %s' * len(fields)}) ON CONFLICT DO NOTHING"
    )
    for start in range(0, len(items), sql.BATCH):
        batch = items[start : start + sql.BATCH]
        sql.run_in_batches(insert, [(pk, fresh.worth + shuffle(pk), *defaults) for pk in batch])
        yield Progress(start + len(batch), len(items))
    if items and campaign.topic_column:
        assign_topics(campaign)


def assign_topics(campaign: Campaign) -> None:
    """An item's topic is the first entry in its cell, if that is one of the commonest."""
    column, names = campaign.topic_column, {}
    for pk, record in campaign.questions.values_list("pk", "item__record").iterator():
        names[pk] = record.get(column, "").split(";")[0].strip() if column else ""
    common = Counter(filter(None, names.values())).most_common(MAX_TOPICS)
    topics = sorted(name for name, _count in common)
    if topics != campaign.topics:
        campaign.participations.update(topic_skill=None, tastes=None, reliability=None)
        campaign.change(topics=topics, estimate={})
    numbers = {name: number for number, name in enumerate(topics)}
    sql.run_in_batches(
        "UPDATE campaigns_question SET topic = %s WHERE id = %s",
        ((numbers.get(name, -1), pk) for pk, name in names.items()),
    )
