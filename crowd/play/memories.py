"""“I know something about this” from a game. It goes by the offer, and never names the item."""

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from citystories.accounts.permissions import person
from citystories.archive.models import Item
from citystories.curation.memories_api import NewMemorySerializer, receive
from crowd.campaigns.models import Campaign, Offer
from crowd.play.api import Move


class OfferMemory(Move):
    @extend_schema(request=NewMemorySerializer, responses={204: None, 429: None}, tags=["play"])
    def post(self, request: Request, token: str) -> Response:
        """Tell staff what you know about this offer's item, before or after answering it."""
        offers = Offer.objects.filter(
            participation__volunteer=person(request),
            participation__campaign__in=Campaign.objects.open_to(request.user),
        )
        offer = get_object_or_404(offers.select_related("question"), token=token)
        item = get_object_or_404(Item.objects.in_circulation(), pk=offer.question.item_id)
        return receive(request, item, token)


urlpatterns = [path("offers/<slug:token>/memories/", OfferMemory.as_view())]
