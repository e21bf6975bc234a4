"""The model page and the label validator over the API."""

from django.urls import include, path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from crowd.learning import comparing, doubts
from crowd.learning import serializers as s
from crowd.learning.choosing import choose_model, model_of
from crowd.learning.models import Comparison
from crowd.studio.api.base import StaffView
from crowd.studio.serializers import DecisionSerializer


class Choice(StaffView):
    @extend_schema(responses=s.ModelChoiceSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """The model that the campaign trains."""
        return Response({"model": model_of(self.campaign)})

    @extend_schema(request=s.ModelChoiceSerializer, responses=s.ModelChoiceSerializer)
    def put(self, request: Request, slug: str) -> Response:
        """Train another one from now on."""
        choose_model(campaign=self.campaign, by=self.by, **self.given(s.ModelChoiceSerializer))
        return self.get(request, slug)


class Versions(StaffView):
    @extend_schema(responses=s.ModelVersionSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Every training, the latest first. The first that `is_adopted` is in use."""
        page = self.paginate_queryset(self.campaign.model_versions.reverse())
        return self.get_paginated_response(s.ModelVersionSerializer(page, many=True).data)


class Compared(StaffView):
    @extend_schema(responses=s.ModelComparisonSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """The latest comparison of all models on the known answers, and the job that makes it."""
        stored = Comparison.objects.filter(campaign=self.campaign).values("found", "made_at")
        state = dict(stored.first() or {}, job=comparing.comparison_job(self.campaign))
        return Response(s.ModelComparisonSerializer(state).data)

    @extend_schema(request=None, responses={202: s.ModelComparisonSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Start a comparison, unless one is under way."""
        comparing.start_comparison(campaign=self.campaign, by=self.by)
        return Response(self.get(request, slug).data, status=202)


class Doubts(StaffView):
    pagination_class = None

    @extend_schema(responses=s.DoubtSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Accepted and imported labels that are probably wrong, the likeliest first."""
        return Response(s.DoubtSerializer(doubts.waiting(self.campaign), many=True).data)


class OneDoubt(StaffView):
    @extend_schema(request=DecisionSerializer, responses=s.SettledDoubtSerializer)
    def post(self, request: Request, slug: str, question: int) -> Response:
        """Send the label again to keep it, or another to correct it."""
        given = self.given(DecisionSerializer)
        outcome = doubts.settle_doubt(question=self.question, by=self.by, **given)
        return Response({"outcome": outcome})


campaign = [
    path("model/", Choice.as_view()),
    path("model/versions/", Versions.as_view()),
    path("model/comparison/", Compared.as_view()),
    path("doubts/", Doubts.as_view()),
    path("doubts/<int:question>/", OneDoubt.as_view()),
]

urlpatterns = [path("campaigns/<slug:slug>/", include(campaign))]
