"""Staff pages: a collection's settings, duplicates and export. Also every file's address."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from citystories import tables
from citystories.accounts.permissions import person, requires
from citystories.archive.collections import delete_collection, set_access, update_collection
from citystories.archive.downloads import export_reply, picture_reply
from citystories.archive.forms import AccessForm, CollectionForm, DeletionForm
from citystories.archive.media.duplicates import duplicates_in
from citystories.archive.media.streaming import file_reply, original_reply
from citystories.archive.models import Collection

DUPLICATES_PER_PAGE = 24


def _curated(request: HttpRequest, slug: str) -> Collection:
    return get_object_or_404(Collection.objects.curated_by(request.user), slug=slug)


@requires("curate")
def collection_settings(request: HttpRequest, slug: str) -> HttpResponse:
    collection = _curated(request, slug)
    deleting = "delete" in request.POST
    form = CollectionForm(None if deleting else request.POST or None, initial=vars(collection))
    deletion = DeletionForm(collection, request.POST if deleting else None)
    if form.is_valid():
        update_collection(collection=collection, by=person(request), **form.cleaned_data)
        messages.success(request, _("The settings were saved."))
        return redirect(collection)
    if deletion.is_valid():
        gone = delete_collection(collection=collection, by=person(request))
        message = _("%(title)s was deleted.") if gone else _("%(title)s is being deleted.")
        messages.success(request, message % {"title": collection.title})
        return redirect("explore:collections")
    named = list(collection.archivists.all())
    context = {
        "collection": collection,
        "form": form,
        "access": AccessForm(initial={**vars(collection), "archivists": named}),
        "duplicates": duplicates_in(collection).count(),
        "deletion": deletion,
    }
    return render(request, "archive/settings.html", context)


@require_POST
@requires("administer")
def collection_access(request: HttpRequest, slug: str) -> HttpResponse:
    collection, form = _curated(request, slug), AccessForm(request.POST)
    if form.is_valid():
        set_access(collection=collection, by=person(request), **form.cleaned_data)
        messages.success(request, _("The settings were saved."))
    else:
        messages.error(request, _("The list of archivists has changed. Choose again."))
    return redirect("archive:settings", slug)


@requires("curate")
def duplicates(request: HttpRequest, slug: str) -> HttpResponse:
    collection = _curated(request, slug)
    pages = Paginator(duplicates_in(collection), DUPLICATES_PER_PAGE)
    context = {"collection": collection, "page": pages.get_page(request.GET.get("page"))}
    return render(request, "archive/duplicates.html", context)


@requires("curate")
def export(request: HttpRequest, slug: str, format: str) -> HttpResponseBase:
    collection = _curated(request, slug)
    try:
        return export_reply(
            collection, format, for_excel=True, site=request.build_absolute_uri("/")
        )
    except tables.TableError as error:
        messages.error(request, str(error))
        return redirect(collection)


def media(request: HttpRequest, pk: int, size: str) -> HttpResponseBase:
    return picture_reply(request.user, pk, size)


def media_file(request: HttpRequest, pk: int) -> HttpResponseBase:
    return file_reply(request.user, pk, request.headers.get("Range", ""))


@requires("curate")
def media_original(request: HttpRequest, pk: int) -> HttpResponseBase:
    return original_reply(request.user, pk)
