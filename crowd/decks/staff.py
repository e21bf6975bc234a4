"""The archivist's pages: build, import and prune decks."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from citystories.accounts.permissions import person, requires
from citystories.archive.models import Collection
from citystories.tables import SUFFIXES
from crowd.decks import building
from crowd.decks.importing import import_decks
from crowd.decks.models import Card, Deck
from crowd.decks.records import SMALLEST_DECK

CARDS_PER_PAGE = 50


class BuildForm(forms.Form):
    topic = forms.CharField(label=_("Topic"), max_length=100)
    collection = forms.ModelChoiceField(Collection.objects.none(), label=_("Collection"))
    words = forms.CharField(
        label=_("Words or a subject"),
        help_text=_("Leave it empty to draw from the whole collection."),
        max_length=200,
        required=False,
    )

    def __init__(self, request: HttpRequest, data: Any) -> None:
        super().__init__(data, initial=request.GET.dict())
        choice: Any = self.fields["collection"]
        choice.queryset = Collection.objects.curated_by(request.user).order_by("title")
        choice.empty_label = None


class ImportForm(forms.Form):
    file = forms.FileField(
        label=_("Spreadsheet"),
        help_text=_("With the columns topic, title, story and year."),
        widget=forms.FileInput({"accept": ",".join(sorted(SUFFIXES))}),
    )


@requires("curate")
def manage(request: HttpRequest) -> HttpResponse:
    archivist, sent, imported = person(request), request.POST.get("do"), None
    build = BuildForm(request, request.POST if sent == "build" else None)
    upload = ImportForm(*((request.POST, request.FILES) if sent == "import" else ()))
    try:
        if build.is_valid():
            return redirect(
                "decks:deck", building.build_deck(by=archivist, **build.cleaned_data).pk
            )
        if upload.is_valid():
            imported = import_decks(upload=upload.cleaned_data["file"], by=archivist)
    except ValidationError as error:
        (build if build.is_bound else upload).add_error(None, error)
    context = {
        "decks": building.curated_decks(archivist),
        "build": build,
        "upload": upload,
        "imported": imported,
        "smallest": SMALLEST_DECK,
    }
    return render(request, "decks/manage.html", context)


@requires("curate")
def deck(request: HttpRequest, pk: int) -> HttpResponse:
    shown = get_object_or_404(building.curated_decks(person(request)), pk=pk)
    cards = building.curated_cards(shown, person(request))
    context = {
        "deck": shown,
        "outcomes": building.outcomes(shown),
        "page": Paginator(cards, CARDS_PER_PAGE).get_page(request.GET.get("page")),
        "smallest": SMALLEST_DECK,
    }
    return render(request, "decks/deck.html", context)


@require_POST
@requires("curate")
def delete_deck(request: HttpRequest, pk: int) -> HttpResponse:
    chosen = get_object_or_404(Deck.objects.curated_by(request.user), pk=pk)
    building.delete_deck(deck=chosen, by=person(request))
    messages.success(request, _("The deck is deleted."))
    return redirect("decks:manage")


@require_POST
@requires("curate")
def remove_card(request: HttpRequest, pk: int) -> HttpResponse:
    card = get_object_or_404(Card, pk=pk, deck__in=Deck.objects.curated_by(request.user))
    building.remove_card(card=card, by=person(request))
    return redirect("decks:deck", card.deck_id)
