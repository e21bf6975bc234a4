"""The pages of results: in one collection, or in all."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from citystories.archive.exports import EXPORTS
from citystories.archive.models import Collection
from citystories.explore.results import results_page


def collection(request: HttpRequest, slug: str) -> HttpResponse:
    found = get_object_or_404(Collection.objects.visible_to(request.user), slug=slug)
    return results_page(
        request,
        "explore/collection.html",
        collection=found,
        curates=Collection.objects.curated_by(request.user).filter(pk=found.pk).exists(),
        exports=[(name, export.label) for name, export in EXPORTS.items()],
    )


def search_all(request: HttpRequest) -> HttpResponse:
    return results_page(request, "explore/search.html")
