"""Staff pages: import, a collection's settings, export. Also the address of every picture."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from citystories import tables
from citystories.accounts.permissions import person, requires
from citystories.archive import pictures
from citystories.archive.collections import delete_collection, update_collection
from citystories.archive.downloads import export_reply, picture_reply
from citystories.archive.forms import CollectionForm, DeletionForm, MappingForm
from citystories.archive.importing.runs import discard_import, notes, start_import, stop_import
from citystories.archive.models import Collection, Import
from citystories.archive.streaming import file_reply, original_reply

PROBLEMS_PER_PAGE = 25


@requires("curate")
def new_import(request: HttpRequest) -> HttpResponse:
    waiting = Import.objects.filter(uploaded=True, by=person(request), attempt__gt=0)
    context = {
        "collections": Collection.objects.order_by("title"),
        "chosen": request.GET.get("collection"),
        "waiting": waiting.exclude(finished=True, dry_run=False).order_by("-pk")[:5],
        "picture_suffixes": sorted(pictures.SUFFIXES),
        "table_suffixes": sorted(tables.SUFFIXES),
    }
    return render(request, "archive/import.html", context)


@requires("curate")
def import_status(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Import, pk=pk)
    form = MappingForm(run.plan.get("columns", []), request.POST or None)
    if request.method == "POST" and form.is_valid():
        try:
            start_import(
                run,
                mapping=form.mapping() if form.fields and "column-0" in request.POST else None,
                dry_run="check" in request.POST,
            )
        except ValidationError as error:
            form.add_error(None, error)
        else:
            return redirect(run)
    context = {
        "run": run,
        "collection": run.collection,
        "form": form,
        "notes": notes(run),
        "page": Paginator(run.problems.all(), PROBLEMS_PER_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "archive/import_status.html", context)


@require_POST
@requires("curate")
def import_stop(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Import, pk=pk)
    stop_import(run)
    return redirect(run)


@require_POST
@requires("curate")
def import_discard(request: HttpRequest, pk: int) -> HttpResponse:
    discard_import(get_object_or_404(Import, pk=pk))
    messages.info(request, _("The uploaded files were discarded."))
    return redirect("archive:import")


@requires("curate")
def collection_settings(request: HttpRequest, slug: str) -> HttpResponse:
    collection = get_object_or_404(Collection, slug=slug)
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
    context = {"collection": collection, "form": form, "deletion": deletion}
    return render(request, "archive/settings.html", context)


@requires("curate")
def export(request: HttpRequest, slug: str, format: str) -> HttpResponseBase:
    collection = get_object_or_404(Collection, slug=slug)
    try:
        return export_reply(collection, format, for_excel=True)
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
