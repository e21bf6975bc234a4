"""The collections and their items, as far as the visitor may see them."""

from collections import defaultdict
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from citystories.archive.models import Collection, Item
from citystories.explore.search import search

ITEMS_PER_PAGE = 48


def collections(request: HttpRequest) -> HttpResponse:
    visible = Collection.objects.visible_to(request.user).annotate(size=Count("items"))
    pictured = Item.objects.visible_to(request.user).filter(cover__isnull=False).order_by("pk")
    shelves = [
        (
            collection,
            list(pictured.filter(collection=collection).values_list("cover", flat=True)[:3]),
        )
        for collection in visible.order_by("is_sample", "title")
    ]
    return render(request, "explore/collections.html", {"shelves": shelves})


def collection(request: HttpRequest, slug: str) -> HttpResponse:
    found = get_object_or_404(Collection.objects.visible_to(request.user), slug=slug)
    items = Item.objects.visible_to(request.user).filter(collection=found)
    return render(
        request, "explore/collection.html", {"collection": found, **_wall(request, items)}
    )


def search_all(request: HttpRequest) -> HttpResponse:
    items = Item.objects.visible_to(request.user)
    context = _wall(request, items if request.GET.get("q", "").strip() else items.none())
    return render(request, "explore/search.html", context)


def item(request: HttpRequest, pk: int) -> HttpResponse:
    visible = Item.objects.visible_to(request.user)
    found = get_object_or_404(visible.select_related("collection"), pk=pk)
    siblings = visible.filter(collection=found.collection).values_list("pk", flat=True)
    added = defaultdict(list)
    for statement in found.statements.published().exclude(value="").order_by("pk"):
        added[statement.get_source_display()].append(statement)
    context = {
        "item": found,
        "pictures": list(found.media.all()),
        "subjects": [subject.strip() for subject in found.subjects.split(";") if subject.strip()],
        "added": list(added.items()),
        "record": [(c, found.record[c]) for c in found.collection.columns if found.record.get(c)],
        "previous": siblings.filter(pk__lt=pk).order_by("-pk").first(),
        "next": siblings.filter(pk__gt=pk).order_by("pk").first(),
    }
    return render(request, "explore/item.html", context)


def _wall(request: HttpRequest, items: QuerySet[Item]) -> dict[str, Any]:
    query = request.GET.get("q", "").strip()
    hits = search(items, query).only("identifier", "title", "date", "place", "cover")
    return {
        "query": query,
        "page": Paginator(hits, ITEMS_PER_PAGE).get_page(request.GET.get("page")),
    }
