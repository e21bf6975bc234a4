"""What the archive knows of a photo already: its taboo words, and its entities' names."""

from collections import defaultdict
from collections.abc import Iterator

from django.db.models import QuerySet

from citystories.archive.models import Item, Statement
from citystories.knowledge.models import Mention
from crowd.games.protocol import Ask

MOST_TABOO = 8
LONGEST_TABOO = 30
MOST_ENTITIES = 8


def asks(items: QuerySet[Item]) -> Iterator[Ask]:
    """Only what is published is taboo: neither unreviewed words nor known answers in use are."""
    tags: dict[int, list[str]] = defaultdict(list)
    published = Statement.objects.published().filter(item__in=items.values("pk"), field="tag")
    for item, tag in published.order_by("pk").values_list("item", "value").iterator():
        tags[item].append(str(tag))
    names: dict[int, list[list[str]]] = defaultdict(list)
    mentions = Mention.objects.filter(item__in=items.values("pk")).order_by("pk")
    for item, labels in mentions.values_list("item", "entity__labels").iterator():
        if len(group := sorted(set(labels.values()))) > 1 and group not in names[item]:
            names[item].append(group)
    for item, subjects in items.values_list("pk", "subjects").iterator():
        known = map(str.strip, [*tags.get(item, ()), *subjects.replace("--", ";").split(";")])
        taboo = [word for word in dict.fromkeys(known) if 0 < len(word) <= LONGEST_TABOO]
        context = {"taboo": taboo[:MOST_TABOO], "names": names.get(item, [])[:MOST_ENTITIES]}
        yield Ask(item, context={name: some for name, some in context.items() if some} or None)
