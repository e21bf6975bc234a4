from django.db.models import Count, OuterRef, Prefetch, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from citystories.accounts.permissions import requires
from citystories.archive.models import Collection, Item
from crowd.campaigns.models import Campaign
from crowd.campaigns.progress import progress_of


@requires("curate")
def home(request: HttpRequest) -> HttpResponse:
    pictured = Item.objects.in_circulation().filter(collection=OuterRef("pk"), cover__isnull=False)
    collections = (
        Collection.objects.curated_by(request.user)
        .annotate(size=Count("items"), picture=Subquery(pictured.values("cover")[:1]))
        .prefetch_related(Prefetch("campaigns", Campaign.objects.defer("estimate").order_by("-pk")))
        .order_by("is_sample", "-pk")
    )
    shelves = [
        (collection, [(campaign, progress_of(campaign)) for campaign in collection.campaigns.all()])
        for collection in collections
    ]
    return render(request, "studio/home.html", {"shelves": shelves})
