"""The results page, for all collections or for one, in each of its four views."""

from dataclasses import asdict
from typing import Any

import numpy as np
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from citystories.archive.models import Collection
from citystories.explore.cards import guesses_of, page_of
from citystories.explore.clusters import map_of
from citystories.explore.links import Links, chosen, menus
from citystories.explore.network import MAX_OPEN, NEIGHBOURS, network_of
from citystories.explore.query import Query
from citystories.explore.search import Found, find
from citystories.explore.serializers import PAGE_SIZE, NetworkParameters
from citystories.explore.timeline import timeline_of

Context = dict[str, Any]


def results_page(
    request: HttpRequest, template: str, *, collection: Collection | None = None, **context: Any
) -> HttpResponse:
    query, errors = _readable(request)
    view = request.GET.get("view", "")
    view = view if view in VIEWS else "grid"
    query = query.but(collection=(collection.slug,)) if collection else query
    try:
        found = find(query, user=request.user)
    except ValidationError as error:  # Its picture is no longer kept.
        query, errors = query.but(like=""), errors + error.messages
        found = find(query, user=request.user)
    links = Links(request.path, query.but(collection=()) if collection else query, view)
    views = {"grid": _("Grid"), "timeline": _("Timeline"), "map": _("Map"), "network": _("Network")}
    orders = {"": _("Best first"), "oldest": _("Oldest first"), "newest": _("Newest first")}
    context |= {
        "collection": collection,
        "query": query.q,
        "asked": links.query,
        "whole": QueryDict(urlencode(query.parameters() + [("view", view)] * (view != "grid"))),
        "found": found,
        "count": len(found),
        "guesses": guesses_of(found),
        "errors": errors,
        "view": view,
        "tabs": [(name, label, links.to(view=name)) for name, label in views.items()],
        "order": orders[query.sort],
        "orders": [(label, links.to(links.query.but(sort=sort))) for sort, label in orders.items()],
        "menus": menus(found, links),
        "chosen": chosen(found, links),
        "cleared": links.to(Query(q=query.q)),
        "without_picture": links.to(links.query.but(like="")),
        "words_only": links.to(links.query.but(only="words")) if len(found.by_meaning) else "",
        "kept_by_words": links.keeping("q", "titled"),
        "kept_by_years": links.keeping("years", "decade", "period"),
        "kept_by_place": links.keeping("near", "km", "area"),
        "scopes": _scopes(found) if links.query else [],
        **VIEWS[view](request, found, links),
    }
    return render(request, template, context, status=400 if errors else 200)


def _readable(request: HttpRequest) -> tuple[Query, list[str]]:
    """The query without what cannot be read, and what is wrong with that."""
    try:
        return Query.parse(request.GET), []
    except ValidationError as error:
        rest = request.GET.copy()
        for name in error.message_dict:
            del rest[name]
        return Query.parse(rest), error.messages


def _scopes(found: Found) -> list[tuple[str, str, str]]:
    """A campaign is about one collection: those of the hits that this person curates."""
    if not found.viewer.curated:
        return []
    held = np.unique(found.table.column("collection", found.rows))
    scope = str(found.query.but(collection=(), sort=""))
    return [(*found.viewer.collections[pk], scope) for pk in found.viewer.curated if pk in held]


def _grid(request: HttpRequest, found: Found, links: Links) -> Context:
    page = Paginator(range(len(found)), PAGE_SIZE).get_page(request.GET.get("page"))
    return {"page": page, "cards": page_of(found, max(0, page.start_index() - 1), page.end_index())}


def _timeline(request: HttpRequest, found: Found, links: Links) -> Context:
    timeline, periods = timeline_of(found), []
    highest = max((period.count for period in timeline.periods), default=1)
    for period in timeline.periods:
        narrowed = links.query.but(period=period.value)
        periods.append(
            {
                "period": period,
                "height": f"{period.count / highest:.3f}",
                "column": (period.first - timeline.periods[0].first) // timeline.step + 1,
                "zoom": links.to(narrowed) if narrowed != links.query else "",
                "all": links.to(narrowed, view="grid"),
                "stacks": [
                    (stack, links.to(narrowed.but(titled=stack.item.id), view="grid"))
                    for stack in period.stacks
                ],
            }
        )
    wider = timeline.wider is not None and links.to(links.query.but(period=timeline.wider))
    return {"timeline": timeline, "periods": periods, "wider": wider}


def _map(request: HttpRequest, found: Found, links: Links) -> Context:
    return {"map": map_of(found, zoom=0), "tile_url": settings.TILE_URL}


def _network(request: HttpRequest, found: Found, links: Links) -> Context:
    given = NetworkParameters(data=request.GET)
    shown = given.validated_data if given.is_valid() else {}
    network = network_of(found, **shown)
    if not network.nodes:
        return {}
    centre, k = network.nodes[0].value, shown.get("k", NEIGHBOURS)
    opened = [node.value for node in network.nodes[1:] if node.is_open]
    parents = {link.target: link for link in network.links}

    def address(around: str, expand: list[str], k: int = k) -> str:
        return links.to(around=around, expand=expand[:MAX_OPEN], k=k != NEIGHBOURS and k)

    nodes: dict[str, Context] = {}
    for node in network.nodes:
        others = [value for value in opened if value != node.value]
        nodes[node.value] = asdict(node) | {
            "toggle": address(centre, others if node.is_open else [node.value, *others]),
            "centre": address(node.value, []),
            "items": links.to(links.narrowed("concept", node.value), view="grid"),
            "children": [],
        }
        if (link := parents.get(node.value)) and link.origin in nodes:
            nodes[link.origin]["children"].append(nodes[node.value] | {"shared": link.count})
    dating = found.query.dating
    return {
        "root": nodes[centre],
        "here": address(centre, opened),
        "sizes": [(size, address(centre, opened, size), size == k) for size in (5, NEIGHBOURS, 20)],
        "slider": network.years
        and {
            "min": network.years[0],
            "max": network.years[1],
            "first": (dating and dating.year_from) or network.years[0],
            "last": (dating and dating.year_to) or network.years[1],
        },
    }


VIEWS = {"grid": _grid, "timeline": _timeline, "map": _map, "network": _network}
