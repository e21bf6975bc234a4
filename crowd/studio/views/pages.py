"""What every page about one campaign does first."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import never_cache

from citystories.accounts.permissions import View, requires
from crowd.campaigns.models import Campaign, Question
from crowd.studio.forms import MoveForm

Page = Callable[[HttpRequest, Campaign], HttpResponseBase]


def campaign_page(page: Page) -> View:
    """For staff who curate the campaign that `slug` names."""

    @never_cache
    @requires("curate")
    @wraps(page)
    def view(request: HttpRequest, slug: str) -> HttpResponseBase:
        curated = Campaign.objects.curated_by(request.user).select_related("collection")
        return page(request, get_object_or_404(curated, slug=slug))

    return view


@contextmanager
def refusals_shown(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))


def valid(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        raise ValidationError([str(text) for texts in form.errors.values() for text in texts])
    return form.cleaned_data


def posted_move(request: HttpRequest, campaign: Campaign) -> tuple[Question, dict[str, Any]]:
    move = valid(MoveForm(request.POST))
    return get_object_or_404(campaign.questions, pk=move["question"]), move


def number_in(request: HttpRequest, name: str) -> int:
    """A whole number that was posted or is in the address; 0 if there is none."""
    text = request.POST.get(name) or request.GET.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 18 else 0
