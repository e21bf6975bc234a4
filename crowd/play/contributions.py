"""Who helped with an item, and where a visitor could. Neither may tell gold from the rest."""

from dataclasses import dataclass

from django.db.models.functions import Lower
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from citystories.accounts.models import Role, User
from citystories.accounts.permissions import Visitor
from citystories.archive.models import Item, Statement
from citystories.curation.current import current, published_of
from crowd.campaigns.models import Answer, Campaign, Purpose, Question

MOST_NAMED = 20
BY_VOLUNTEERS = (Statement.Source.CROWD, Statement.Source.JOINT)


@dataclass(frozen=True)
class Contributions:
    named: list[User]
    unnamed: int
    campaigns: list[Campaign]


def contributions_to(item: Item, *, user: Visitor) -> Contributions:
    origins = {said.origin for said in published_of(item) if said.source in BY_VOLUNTEERS}
    questions = [int(name.partition(":")[2]) for name in origins if name.startswith("question:")]
    answers = Answer.objects.filter(question__in=questions, purpose=Purpose.REAL, discount="")
    authors = Question.objects.filter(pk__in=questions, author__isnull=False).values("author")
    helpers = User.objects.filter(pk__in=answers.values("participation__volunteer").union(authors))
    willing = helpers.filter(is_active=True, is_ranked=True, is_sheltered=False)
    named = list(willing.exclude(role=Role.GUEST).order_by(Lower("username"))[:MOST_NAMED])
    return Contributions(named, helpers.count() - len(named), _filling_gaps(item, user))


def _filling_gaps(item: Item, user: Visitor) -> list[Campaign]:
    """One campaign for each field that the page shows as empty, whatever its questions' state."""
    now = current(item)
    filled = {said.field for said in published_of(item)} - {"year", "place"}
    filled |= {"note"}  # Explanations have an invitation of their own.
    filled |= {"year"} if now.year_from or now.year_to else set()
    filled |= {"place"} if now.latitude is not None else set()
    running = Campaign.objects.open_to(user).filter(
        status=Campaign.Status.RUNNING, collection=item.collection_id
    )
    asking = running.filter(pk__in=item.questions.values("campaign")).order_by("pk")
    by_field = {campaign.game.field: campaign for campaign in asking if campaign.is_running}
    return [campaign for field, campaign in by_field.items() if field not in filled]


class GapSerializer(serializers.Serializer):
    slug = serializers.SlugField()
    title = serializers.CharField()
    field = serializers.CharField(source="game.field")


class ContributionsSerializer(serializers.Serializer):
    named = serializers.ListField(child=serializers.CharField(), help_text="Who helped.")
    unnamed = serializers.IntegerField(help_text="How many more did.")
    campaigns = GapSerializer(many=True, help_text="That ask for something it lacks.")


class ItemContributions(APIView):
    permission_classes = [AllowAny]

    @extend_schema(responses=ContributionsSerializer)
    def get(self, request: Request, pk: int) -> Response:
        item = get_object_or_404(Item.objects.visible_to(request.user), pk=pk)
        return Response(ContributionsSerializer(contributions_to(item, user=request.user)).data)


urlpatterns = [path("items/<int:pk>/contributions/", ItemContributions.as_view())]
