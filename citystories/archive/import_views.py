"""The pages of an import: upload, preview and report, what changes, pairing by hand."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from citystories import tables
from citystories.accounts.permissions import person, requires
from citystories.archive import readers
from citystories.archive.forms import ImportChoicesForm, MappingForm, PairForm
from citystories.archive.importing import pairing, runs
from citystories.archive.importing.uploads import received_files
from citystories.archive.media import kinds
from citystories.archive.models import Collection, Import, ImportProblem

PROBLEMS_PER_PAGE, CHANGES_PER_PAGE, FILES_PER_PAGE = 25, 50, 12
ROWS_OFFERED = 1000


def _run(request: HttpRequest, pk: int) -> Import:
    return get_object_or_404(Import.objects.curated_by(request.user), pk=pk)


@requires("curate")
def new_import(request: HttpRequest) -> HttpResponse:
    own = Import.objects.curated_by(request.user).filter(uploaded=True, by=person(request))
    resumed = request.GET.get("resume", "")[:18]
    resuming = own.filter(attempt=0, pk=resumed).first() if resumed.isdecimal() else None
    unpaired = ImportProblem.objects.filter(run=OuterRef("pk"), lacks=ImportProblem.Lacks.ROW)
    waiting = own.filter(~Q(finished=True, dry_run=False) | Exists(unpaired))
    context = {
        "collections": Collection.objects.curated_by(request.user).order_by("title"),
        "chosen": request.GET.get("collection"),
        "resuming": resuming,
        "received": len(received_files(resuming)) if resuming else 0,
        "waiting": [] if resuming else waiting.select_related("job").order_by("-pk")[:5],
        "media_suffixes": sorted(kinds.SUFFIXES),
        "catalogue_suffixes": sorted(readers.SUFFIXES),
        "table_suffixes": sorted(tables.SUFFIXES),
    }
    return render(request, "archive/import.html", context)


@requires("curate")
def import_status(request: HttpRequest, pk: int) -> HttpResponse:
    run = _run(request, pk)
    form = MappingForm(run.plan.get("columns", []), request.POST or None)
    choices = ImportChoicesForm(request.POST or None, initial=vars(run))
    if request.method == "POST" and form.is_valid() and choices.is_valid():
        shown = form.fields and "column-0" in request.POST
        chosen = {"mapping": form.mapping(), **choices.cleaned_data} if shown else {}
        try:
            runs.start_import(run, **chosen, dry_run="check" in request.POST)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            return redirect(run)
    context = {
        "run": run,
        "collection": run.collection,
        "form": form,
        "choices": choices,
        "mapped": set(runs.used_mapping(run).values()),
        "notes": runs.notes(run),
        "changed_columns": sorted(run.changed_columns.items(), key=lambda pair: -pair[1]),
        "unmatched_files": pairing.files_without_row(run).count(),
        "unmatched_rows": pairing.rows_without_file(run).count(),
        "duplicates": runs.duplicate_count(run),
        "page": Paginator(run.problems.all(), PROBLEMS_PER_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "archive/import_status.html", context)


@requires("curate")
def import_changes(request: HttpRequest, pk: int) -> HttpResponse:
    run = _run(request, pk)
    page = Paginator(run.changes.all(), CHANGES_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "archive/import_changes.html", {"run": run, "page": page})


@requires("curate")
def import_pair(request: HttpRequest, pk: int) -> HttpResponse:
    run, form = _run(request, pk), PairForm(request.POST or None)
    if form.is_valid():
        try:
            if "undo" in request.POST:
                pairing.unpair(run=run, file=form.cleaned_data["file"], by=person(request))
            else:
                pairing.pair(run=run, by=person(request), **form.cleaned_data)
                done = _("%(file)s now goes with %(identifier)s.")
                messages.success(request, done % form.cleaned_data)
        except ValidationError as error:
            messages.error(request, " ".join(error.messages))
        return redirect(request.get_full_path())
    if not run.finished:
        return redirect(run)
    files = Paginator(pairing.files_without_row(run), FILES_PER_PAGE)
    page = files.get_page(request.GET.get("page"))
    rows = list(pairing.rows_without_file(run)[:ROWS_OFFERED])
    context = {
        "run": run,
        "page": page,
        "files": [(f, kinds.kind_of(f.file), pairing.likeliest_row(f, rows)) for f in page],
        "rows": rows,
        "pairs": run.pairs.items(),
    }
    return render(request, "archive/import_pair.html", context)


@requires("curate")
def import_thumbnail(request: HttpRequest, pk: int, problem: int) -> HttpResponse:
    file = get_object_or_404(pairing.files_without_row(_run(request, pk)), pk=problem)
    if not (jpeg := pairing.thumbnail(file)):
        raise Http404
    return HttpResponse(jpeg, "image/jpeg", headers={"Cache-Control": "private, max-age=3600"})


@require_POST
@requires("curate")
def import_stop(request: HttpRequest, pk: int) -> HttpResponse:
    run = _run(request, pk)
    runs.stop_import(run)
    return redirect(run)


@require_POST
@requires("curate")
def import_discard(request: HttpRequest, pk: int) -> HttpResponse:
    runs.discard_import(_run(request, pk))
    messages.info(request, _("The uploaded files were discarded."))
    return redirect("archive:import")
