"""A volunteer's own page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from citystories.accounts.permissions import person, requires


@requires("play")
def me(request: HttpRequest) -> HttpResponse:
    scores = person(request).scores.select_related("campaign").order_by("-points")
    return render(request, "play/me.html", {"scores": scores})
