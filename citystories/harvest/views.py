from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from citystories.accounts.permissions import person, requires
from citystories.harvest.forms import HarvestForm
from citystories.harvest.harvests import add_harvest, remove_harvest, start_harvest, stop_harvest
from citystories.harvest.models import Harvest


@requires("curate")
def new_harvest(request: HttpRequest) -> HttpResponse:
    chosen = {"collection": request.GET.get("collection")}
    form = HarvestForm(request.user, request.POST or None, initial=chosen)
    if form.is_valid():
        try:
            return redirect(add_harvest(by=person(request), **form.cleaned_data))
        except ValidationError as error:
            form.add_error("url", error.messages)
    harvests = Harvest.objects.curated_by(request.user).select_related("collection")
    return render(request, "harvest/new.html", {"form": form, "harvests": harvests.order_by("-pk")})


@requires("curate")
def harvest_status(request: HttpRequest, pk: int) -> HttpResponse:
    harvest = get_object_or_404(Harvest.objects.curated_by(request.user), pk=pk)
    if request.method != "POST":
        return render(request, "harvest/status.html", {"harvest": harvest})
    if "remove" in request.POST:
        remove_harvest(harvest=harvest, by=person(request))
        messages.info(request, _("The repository was forgotten. Its items stay."))
        return redirect("harvest:new")
    if "stop" in request.POST:
        stop_harvest(harvest=harvest)
    else:
        start_harvest(harvest=harvest, by=person(request), everything="everything" in request.POST)
    return redirect(harvest)
