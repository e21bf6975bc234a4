"""The pages of play-cards. They are plain forms, and work without a script."""

from django.contrib import messages
from django.contrib.auth import login
from django.core.exceptions import ValidationError
from django.forms import IntegerField
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from citystories.accounts.models import User
from citystories.accounts.people import create_guest
from citystories.accounts.permissions import person, requires
from citystories.accounts.throttling import throttle
from crowd.campaigns.models import Campaign
from crowd.decks import rounds
from crowd.decks.models import Deck
from crowd.decks.records import record_in, records_of, set_interest


@never_cache
def home(request: HttpRequest) -> HttpResponse:
    records, wanted = records_of(request.user), request.GET.get("topic", "").strip()
    context = {
        "records": [r for r in records if not wanted or r.deck.key == wanted.casefold()],
        "topics": sorted({r.deck.key: r for r in records}.values(), key=lambda r: r.deck.key),
        "wanted": wanted,
    }
    return render(request, "decks/home.html", context)


def open_deck(request: HttpRequest, pk: int) -> tuple[Deck, User]:
    deck = get_object_or_404(Deck, pk=pk)
    if record_in(deck, request.user) is None:
        raise Http404
    return deck, player_of(request)


def player_of(request: HttpRequest, *, sheltered: bool = False) -> User:
    """A newcomer becomes a guest with their first tap."""
    if not request.user.is_authenticated:
        throttle(request, "guest")
        login(request, create_guest(sheltered=sheltered))
    return person(request)


@require_POST
def like(request: HttpRequest, pk: int) -> HttpResponse:
    deck, volunteer = open_deck(request, pk)
    set_interest(volunteer=volunteer, topic=deck.topic, is_liked=request.POST.get("liked") == "1")
    return redirect(f"{reverse('decks:home')}#interests")


@require_POST
def start(request: HttpRequest, pk: int) -> HttpResponse:
    deck, volunteer = open_deck(request, pk)
    table = rounds.table_of(rounds.start_round(deck=deck, volunteer=volunteer), volunteer)
    return redirect("decks:draw", table.next.id) if table.next else redirect("decks:home")


@never_cache
@requires("play")
def draw(request: HttpRequest, pk: int) -> HttpResponse:
    """One card, before and after the guess: going back shows the answer, not the question."""
    volunteer = person(request)
    if request.method == "POST":
        try:
            if "joker" in request.POST:
                rounds.play_joker(draw_id=pk, volunteer=volunteer)
            else:
                year = IntegerField().clean(request.POST.get("year"))
                rounds.guess_year(draw_id=pk, volunteer=volunteer, year=year)
        except ValidationError as error:
            messages.error(request, error.messages[0])
        return redirect("decks:draw", pk)
    found = rounds.own_draw(pk, volunteer)
    context = {"face": rounds.face_of(found), "table": rounds.table_of(found.round, volunteer)}
    return render(request, "decks/draw.html", context)


@never_cache
@requires("play")
def result(request: HttpRequest, pk: int) -> HttpResponse:
    volunteer = person(request)
    table = rounds.table_of(get_object_or_404(volunteer.card_rounds, pk=pk), volunteer)
    if table.next:
        return redirect("decks:draw", table.next.id)
    if (found := record_in(table.round.deck, volunteer)) is None:
        return redirect("decks:home")
    running = Campaign.objects.open_to(volunteer).filter(status=Campaign.Status.RUNNING)
    unlocked = [
        campaign
        for campaign in running.exclude(required_topic="")
        if campaign.required_topic.casefold() == found.deck.key and found.is_qualified
    ]
    context = {"table": table, "record": found, "unlocked": unlocked}
    return render(request, "decks/result.html", context)
