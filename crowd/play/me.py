"""A volunteer's own page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from citystories.accounts.permissions import person, requires
from crowd.rewards.honours import honours_of
from crowd.rewards.impact import impact_of, scores_of
from crowd.rewards.teams import team_of

LEDGER_LINES = 20


@never_cache
@requires("play")
def me(request: HttpRequest) -> HttpResponse:
    volunteer = person(request)
    context = {
        "honours": honours_of(volunteer),
        "impact": impact_of(volunteer),
        "scores": scores_of(volunteer),
        "team": team_of(volunteer),
        "ledger": volunteer.entries.exclude(points=0).order_by("-pk")[:LEDGER_LINES],
    }
    return render(request, "play/me.html", context)
