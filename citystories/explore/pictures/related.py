"""The items to show beside one."""

from citystories.accounts.permissions import Visitor
from citystories.archive.models import Item
from citystories.curation.current import published_statements
from citystories.explore.pictures.examples import Example
from citystories.explore.pictures.indexing import PICTURED
from citystories.explore.pictures.ranking import rank

SHOWN = 8
# Filtering these few is quicker than listing all that the visitor may see.
ASKED_FOR, SECONDS = 300, 0.4


def related_items(item: Item, *, user: Visitor) -> list[Item]:
    """Those that look alike; or, failing that, its neighbours in the collection."""
    others = Item.objects.visible_to(user).in_circulation().filter(is_sensitive=False)
    ids: list[int] = []
    if item.cover and item.cover.kind in PICTURED:
        like = Example(item.cover).like
        hits = rank(words="", like=like, allowed=None, limit=ASKED_FOR, seconds=SECONDS) or []
        seen = set(others.filter(pk__in=dict(hits)).values_list("pk", flat=True))
        ids = [pk for pk, _score in hits if pk in seen]
    if not ids:
        near = others.filter(collection=item.collection_id).values_list("pk", flat=True)
        ids = [*near.filter(pk__gt=item.pk).order_by("pk")[:SHOWN]]
        ids += near.filter(pk__lt=item.pk).order_by("-pk")[: SHOWN - len(ids)]
    found = Item.objects.defer("record", "children").prefetch_related(published_statements())
    items = found.in_bulk(ids[:SHOWN])
    return [items[pk] for pk in ids if pk in items]
