"""A citizen's pages: give something, and see what became of it."""

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_POST

from citystories.accounts.permissions import may, person, requires
from citystories.accounts.throttling import TooManyTries, throttle
from citystories.archive.models import Collection, Item
from citystories.curation import gifts
from citystories.curation.forms import GiftForm
from citystories.curation.models import Gift
from citystories.curation.withdrawal import withdraw_gift

GIFTS_PER_PAGE = 24


@csrf_exempt  # That check reads the whole upload, so `_gift_form` makes it, after the limits.
def give(request: HttpRequest) -> HttpResponse:
    collections = list(gifts.open_collections())
    if slug := request.GET.get("collection"):
        collections = [collection for collection in collections if collection.slug == slug]
    if len(collections) != 1 or not may(request.user, "keep_account"):
        if _by_script(request):
            return _refusal(request, _("Uploads are closed, or you were signed out."), 403)
        return render(request, "curation/give_start.html", {"collections": collections})
    try:
        gifts.check_request_size(request.META.get("CONTENT_LENGTH", ""))
        gifts.check_allowance(collection=collections[0], giver=person(request))
        if request.method == "POST":
            throttle(request, "upload")
    except TooManyTries as error:
        return _refusal(request, str(error.detail), 429)
    except ValidationError as error:
        status = 413 if error.code == gifts.TOO_LARGE else 429
        return _refusal(request, " ".join(error.messages), status)
    return _gift_form(request, collections[0])


@csrf_protect
def _gift_form(request: HttpRequest, collection: Collection) -> HttpResponse:
    giver, is_sent = person(request), request.method == "POST"
    last = Gift.objects.filter(giver=giver, withdrawn_at=None).last()
    form = GiftForm(
        collection,
        *((request.POST, request.FILES) if is_sent else ()),
        initial={"credit": last.credit if last else giver.username},
    )
    if form.is_valid() and "check" not in request.POST:
        told = {name: value for name, value in form.cleaned_data.items() if name != "has_rights"}
        try:
            gifts.give(collection=collection, giver=giver, **told)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, _("Thank you! The archive's staff will look at it soon."))
            then = reverse("curation:gifts")
            return JsonResponse({"next": then}) if _by_script(request) else redirect(then)
    if _by_script(request):
        return JsonResponse({"errors": form.errors}, status=400 if form.errors else 200)
    placed = Item.objects.visible_to(giver).filter(collection=collection, latitude__isnull=False)
    context = {
        "collection": collection,
        "form": form,
        "max_bytes": gifts.MAX_BYTES,
        "max_megabytes": gifts.MAX_MEGABYTES,
        "too_large": gifts.too_large(),
        "tile_url": settings.TILE_URL,
        "near": placed.values_list("latitude", "longitude").first(),
    }
    return render(request, "curation/give.html", context)


def _by_script(request: HttpRequest) -> bool:
    """The page's script sends the form itself, so that a refusal leaves the file chosen."""
    return request.method == "POST" and request.headers.get("Accept") == "application/json"


def _refusal(request: HttpRequest, message: str, status: int) -> HttpResponse:
    if _by_script(request):
        return JsonResponse({"errors": {"__all__": [message]}}, status=status)
    return render(request, "curation/give_start.html", {"refusal": message}, status=status)


@requires("keep_account")
def own_gifts(request: HttpRequest) -> HttpResponse:
    own = Gift.objects.filter(giver=person(request), withdrawn_at=None).order_by("-pk")
    pages = Paginator(own.select_related("item__collection"), GIFTS_PER_PAGE)
    page = pages.get_page(request.GET.get("page"))
    visible = Item.objects.visible_to(request.user).filter(pk__in=[g.item_id for g in page])
    context = {
        "page": page,
        "visible": set(visible.values_list("pk", flat=True)),
        "can_give": gifts.open_collections().exists(),
    }
    return render(request, "curation/gifts.html", context)


@require_POST
@requires("keep_account")
def withdraw(request: HttpRequest, pk: int) -> HttpResponse:
    gift = get_object_or_404(Gift, pk=pk, giver=person(request), withdrawn_at=None)
    withdraw_gift(gift=gift, by=person(request))
    messages.success(request, _("It was withdrawn, and its files were deleted."))
    return redirect("curation:gifts")
