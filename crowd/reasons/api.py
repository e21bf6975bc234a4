"""Explanations and reasons over the API."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import include, path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from crowd.reasons.asking import STATES, why
from crowd.reasons.models import Reason
from crowd.reasons.telling import give_reason, take_back
from crowd.results.drawing import live_questions
from crowd.studio.api.base import StaffView


class PartSerializer(s.Serializer[Any]):
    source = s.CharField(  # type: ignore[assignment]
        help_text="words, entities, topics, seen or added; or, with no term, "
        "picture, style, features or rest."
    )
    term = s.CharField()
    pull = s.FloatField(help_text="In log-odds: above 0 it speaks for the category.")


class CaseSerializer(s.Serializer[Any]):
    key = s.CharField()
    name = s.CharField()
    probability = s.FloatField()
    parts = PartSerializer(many=True)
    heat = s.ListField(
        child=s.ListField(child=s.FloatField()),
        allow_null=True,
        help_text="Rows from the top: the log-odds lost when that part of the picture is hidden.",
    )


class LabelledNeighbourSerializer(s.Serializer[Any]):
    question = s.IntegerField()
    item = s.IntegerField(source="item.pk")
    title = s.CharField(source="item.title")
    labels = s.ListField(child=s.CharField())


class WhySerializer(s.Serializer[Any]):
    state = s.CharField(help_text=f"One of: {', '.join(STATES)}.")
    version = s.IntegerField(allow_null=True)
    is_held_out = s.BooleanField(help_text="It has a label, which this model did not see.")
    is_looking = s.BooleanField(help_text="The heat maps are still to come.")
    categories = CaseSerializer(many=True)
    alike_in = s.CharField(help_text="picture or words: how the neighbours were found.")
    neighbours = LabelledNeighbourSerializer(many=True)


class ReasonSerializer(s.ModelSerializer[Reason]):
    class Meta:
        model = Reason
        fields = ["id", "category", "source", "term"]


class Explained(StaffView):
    @extend_schema(responses={200: WhySerializer, 202: WhySerializer})
    def get(self, request: Request, slug: str, question: int) -> Response:
        """Why the model predicts what it does. While the status is 202, ask again."""
        asked = get_object_or_404(live_questions(self.campaign), pk=question)
        found = why(question=asked, by=self.by)
        is_partial = found.state == "working" or found.is_looking
        return Response(WhySerializer(found).data, status=202 if is_partial else 200)


class Reasons(StaffView):
    pagination_class = None

    @extend_schema(responses=ReasonSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The reasons that staff have added, or marked as wrong."""
        return Response(ReasonSerializer(self.campaign.reasons.all(), many=True).data)

    @extend_schema(request=ReasonSerializer, responses={201: ReasonSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Add a reason, or send a part's source and term to mark it as wrong. It retrains."""
        reason = give_reason(campaign=self.campaign, by=self.by, **self.given(ReasonSerializer))
        return Response(ReasonSerializer(reason).data, status=201)


class OneReason(StaffView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, reason: int) -> Response:
        """Take it back."""
        take_back(reason=get_object_or_404(self.campaign.reasons, pk=reason), by=self.by)
        return Response(status=204)


campaign = [
    path("why/<int:question>/", Explained.as_view()),
    path("reasons/", Reasons.as_view()),
    path("reasons/<int:reason>/", OneReason.as_view()),
]

urlpatterns = [path("campaigns/<slug:slug>/", include(campaign))]
