"""The daily challenge's page: its invitation, then each card, then the result."""

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from citystories.accounts.permissions import may
from crowd.decks import daily
from crowd.decks.views import player_of
from crowd.visitors.kiosks import kiosk_of


class GuessForm(forms.Form):
    day = forms.DateField()
    number = forms.IntegerField()
    year = forms.IntegerField()


@never_cache
def challenge(request: HttpRequest) -> HttpResponse:
    attempt = daily.offered_to(request.user)
    if attempt and request.method == "POST":
        return move(request)
    if attempt and may(request.user, "play"):
        seen = (face for face in attempt.faces if str(face.id) == request.GET.get("card"))
        if face := next(seen, attempt.next):
            return render(request, "decks/daily_card.html", {"face": face, "table": attempt})
    context = {"attempt": attempt, "address": request.build_absolute_uri(request.path)}
    return render(request, "decks/daily.html", context)


def move(request: HttpRequest) -> HttpResponse:
    """Guess, or else start."""
    volunteer = player_of(request, sheltered=kiosk_of(request) is not None)
    guess = GuessForm(request.POST)
    daily.deal_today()
    try:
        if guess.is_valid():
            daily.guess_daily(volunteer=volunteer, **guess.cleaned_data)
            return redirect(f"{request.path}?card={guess.cleaned_data['number']}")
    except ValidationError as error:
        messages.error(request, error.messages[0])
    return redirect("play:daily")
