"""The page for choosing a part of a picture or drawing a sketch, and the pictures it shows."""

import json
from typing import Any

from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from citystories.accounts.throttling import throttle
from citystories.archive.embeddings import is_enabled
from citystories.archive.models import Item
from citystories.explore.pictures import examples
from citystories.explore.pictures.models import Tile
from citystories.explore.pictures.zooming import may_zoom


def example(request: HttpRequest) -> HttpResponse:
    """The query string is the search that the visitor came from, and goes back to."""
    like, problem = request.GET.get("like", ""), ""
    shown = examples.Example()
    try:
        if like and examples.may_see(request.user, found := examples.example_of(like)):
            shown = found
    except ValidationError as error:
        problem = " ".join(error.messages)
    if request.method == "POST":
        throttle(request, "upload")
        try:
            chosen = examples.choose_example(
                user=request.user,
                file=request.FILES.get("file"),
                like=like if shown.has_picture else "",
                box=_json(request.POST.get("box")),
                strokes=_json(request.POST.get("strokes")),
                upright="upright" in request.POST,
            )
            return redirect(f"{reverse('explore:search')}?{_with_like(request.GET, chosen.like)}")
        except ValidationError as error:
            problem = " ".join(error.messages)
    context = {
        "example": shown,
        "whole": request.GET,
        "problem": problem,
        "veiled": shown.is_sensitive and "uncover" not in request.GET,
        "is_enabled": is_enabled(),
        "draws": not shown.has_picture or bool(shown.strokes) or "draw" in request.GET,
        "most_points": examples.MAX_POINTS,
    }
    status = 400 if problem and request.method == "POST" else 200
    return render(request, "explore/example.html", context, status=status)


def _json(text: str | None) -> Any:
    try:
        return json.loads(text) if text else None
    except (ValueError, RecursionError):
        raise ValidationError(_("The drawing could not be read. Try again.")) from None


def _with_like(search: QueryDict, like: str) -> str:
    changed = search.copy()
    for name in ("page", "draw", "sort", "uncover"):
        changed.pop(name, None)
    changed["like"] = like
    return changed.urlencode()


def uploaded_picture(request: HttpRequest) -> HttpResponse:
    """For whoever has the search's address."""
    try:
        upload = examples.example_of(request.GET.get("like", "")).upload
    except ValidationError:
        upload = None
    if not (upload and upload.picture):
        return HttpResponse(status=410)
    return _jpeg(upload.picture)


def tile(request: HttpRequest, pk: int, level: int, column: int, row: int) -> HttpResponse:
    item = get_object_or_404(Item.objects.visible_to(request.user), media=pk)
    if not may_zoom(request.user, item):
        raise Http404
    return _jpeg(get_object_or_404(Tile, zoom=pk, level=level, column=column, row=row).picture)


def _jpeg(content: bytes | memoryview) -> HttpResponse:
    headers = {"Cache-Control": "private, max-age=86400", "X-Robots-Tag": "noindex"}
    return HttpResponse(bytes(content), content_type="image/jpeg", headers=headers)
