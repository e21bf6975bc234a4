"""The collections and their items, as far as the visitor may see them."""

from collections import defaultdict

from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from citystories.accounts.permissions import Visitor
from citystories.archive.exports import EXPORTS
from citystories.archive.models import Collection, Item, ItemQuerySet, Statement
from citystories.curation.current import (
    SINGLE_FIELDS,
    Current,
    current,
    own_value,
    published_of,
    published_statements,
    wording,
)
from citystories.curation.gifts import open_collections
from citystories.curation.models import Gift
from citystories.explore.results import results_page


def collections(request: HttpRequest) -> HttpResponse:
    items = _on_the_wall(request.user)
    sizes = dict(items.order_by().values_list("collection").annotate(size=Count("pk")))
    pictured = items.in_circulation().filter(cover__isnull=False, is_sensitive=False)
    covers = pictured.order_by("pk").values_list("cover", flat=True)
    shelves = [
        (collection, sizes.get(collection.pk, 0), list(covers.filter(collection=collection)[:3]))
        for collection in Collection.objects.visible_to(request.user).order_by("is_sample", "title")
    ]
    context = {"shelves": shelves, "can_give": open_collections().exists()}
    return render(request, "explore/collections.html", context)


def collection(request: HttpRequest, slug: str) -> HttpResponse:
    found = get_object_or_404(Collection.objects.visible_to(request.user), slug=slug)
    return results_page(
        request,
        "explore/collection.html",
        collection=found,
        curates=_curates(request.user, found),
        exports=[(name, export.label) for name, export in EXPORTS.items()],
    )


def search_all(request: HttpRequest) -> HttpResponse:
    return results_page(request, "explore/search.html")


def item(request: HttpRequest, pk: int) -> HttpResponse:
    visible = Item.objects.visible_to(request.user).select_related("collection")
    found = get_object_or_404(visible.prefetch_related(published_statements()), pk=pk)
    siblings = _on_the_wall(request.user).filter(collection=found.collection)
    neighbours, now = siblings.values_list("pk", flat=True), current(found)
    context = {
        "item": found,
        "now": now,
        "name": now.title or found.identifier,
        "veiled": found.is_sensitive and "uncover" not in request.GET,
        "curates": _curates(request.user, found.collection),
        "gift": Gift.objects.filter(item=found).first(),
        "files": list(found.media.all()),
        "subjects": [subject.strip() for subject in found.subjects.split(";") if subject.strip()],
        "added": _added(found, now),
        "record": [(c, found.record[c]) for c in found.collection.columns if found.record.get(c)],
        "previous": neighbours.filter(pk__lt=pk).order_by("-pk").first(),
        "next": neighbours.filter(pk__gt=pk).order_by("pk").first(),
    }
    return render(request, "explore/item.html", context)


def _added(item: Item, now: Current) -> list[tuple[str, list[tuple[Statement, str]]]]:
    """By source, the statements that the label does not already show."""
    added = defaultdict(list)
    for said in published_of(item):
        on_label = said.field == "credit" or said in now.origins.values()
        repeats = said.field in SINGLE_FIELDS and said.value == own_value(item, said.field)
        if said.value != "" and not on_label and not repeats:
            added[said.get_source_display()].append((said, wording(said.value)))
    return list(added.items())


def _curates(user: Visitor, collection: Collection) -> bool:
    return Collection.objects.curated_by(user).filter(pk=collection.pk).exists()


def _on_the_wall(user: Visitor) -> ItemQuerySet:
    """Uploads wait in the inbox and on their giver's own page."""
    return Item.objects.visible_to(user).exclude(status=Item.Status.PENDING)
