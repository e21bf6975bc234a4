"""Play over the API. The play page makes the same calls, with its cookie instead of a token."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from citystories.accounts.permissions import MayPlay, person
from crowd.campaigns.models import Campaign
from crowd.play import turns
from crowd.play.mixing import TURN, next_campaign
from crowd.play.steps import next_step

AHEAD = OpenApiParameter(
    "ahead", bool, description="Also lease the offer after the next, to preload its photo."
)


class DetailSerializer(serializers.Serializer):
    name = serializers.CharField()
    text = serializers.CharField()


class OfferSerializer(serializers.Serializer):
    token = serializers.CharField()
    title = serializers.CharField()
    description = serializers.CharField()
    details = DetailSerializer(many=True)
    media_url = serializers.CharField(allow_null=True)
    revision = serializers.IntegerField(help_text="Changes when the game's settings do.")
    ask = serializers.JSONField(allow_null=True, help_text="What else this game's question holds.")


class FeedbackSerializer(serializers.Serializer):
    verdict = serializers.ChoiceField(["right", "close", "wrong"])
    value = serializers.JSONField(help_text="The right answer, as you would send it.")
    given = serializers.JSONField(help_text="Your answer, in the same form.")
    known = serializers.ListField(child=serializers.CharField(), help_text="`value` in words.")
    yours = serializers.ListField(child=serializers.CharField())
    explanation = serializers.CharField()
    media_url = serializers.CharField()


class RoundSerializer(serializers.Serializer):
    answered = serializers.IntegerField()
    length = serializers.IntegerField()


class RoundResultSerializer(serializers.Serializer):
    purpose = serializers.CharField(help_text="`quiz` or `practice`.")
    score = serializers.IntegerField(help_text="In per cent.")
    pass_mark = serializers.IntegerField()
    passed = serializers.BooleanField()


class OutcomeSerializer(serializers.Serializer):
    points = serializers.IntegerField()
    total = serializers.IntegerField(help_text="Your points in this campaign.")
    counted = serializers.BooleanField(help_text="False for an answer that came too fast.")
    feedback = FeedbackSerializer(allow_null=True, help_text="If the answer was known.")
    result = RoundResultSerializer(allow_null=True, help_text="Of a round that has just ended.")
    stage = serializers.CharField(
        help_text="`quiz`, `playing`, `waiting` (for another try at the quiz), `paused` or"
        " `practice`."
    )
    round = RoundSerializer(allow_null=True, help_text="During a quiz or practice.")
    next = OfferSerializer(allow_null=True)
    after = OfferSerializer(allow_null=True, help_text="Only with `ahead`.")


class AnswerSerializer(serializers.Serializer):
    value = serializers.JSONField(
        help_text='Categories: `["place", "event"]`. A year: `{"from": 1910, "to": 1915}`.'
        ' A place: `{"latitude": 46.2, "longitude": 7.4}`. docs/games.md has the rest.'
    )
    ambiguous = serializers.BooleanField(default=False)
    certain = serializers.BooleanField(
        default=False, help_text="Needs a `reason`, and reaches review even against a majority."
    )
    reason = serializers.CharField(default="", allow_blank=True, max_length=1000)
    seconds = serializers.FloatField(
        required=False, min_value=0, help_text="How long the photo was on the screen."
    )


class SkipSerializer(serializers.Serializer):
    broken = serializers.BooleanField(default=False, help_text="The photo did not load.")


class StepSerializer(serializers.Serializer):
    so_far = serializers.ListField(
        child=serializers.JSONField(),
        default=list,
        max_length=100,
        help_text='All replies in this round: `[{"question": "is:building", "reply": "yes"}]`.',
    )


class NextStepSerializer(serializers.Serializer):
    ask = serializers.JSONField(allow_null=True, help_text="As the offer's, after these replies.")


# Building a serializer's fields costs more than using them, and validating changes nothing in it.
ANSWER, SKIP, STEP = AnswerSerializer(), SkipSerializer(), StepSerializer()


def hand_size(request: Request) -> int:
    return 2 if request.query_params.get("ahead") in ("1", "true") else 1


def reply(outcome: turns.Outcome) -> dict[str, Any]:
    following, after, *_ = *outcome.hand, None, None
    return {
        "points": outcome.points,
        "total": outcome.total,
        "counted": outcome.counted,
        "feedback": outcome.feedback,
        "result": outcome.result and outcome.result._asdict(),
        "stage": outcome.stage,
        "round": outcome.round,
        "next": following,
        "after": after,
    }


class Move(APIView):
    permission_classes = [MayPlay]


class Offers(Move):
    @extend_schema(request=None, responses={200: OfferSerializer, 204: None}, tags=["play"])
    def post(self, request: Request, slug: str) -> Response:
        """The offer that you hold, or a new one. 204 when nothing is left for you."""
        campaign = get_object_or_404(Campaign.objects.open_to(request.user), slug=slug)
        hand = turns.deal(campaign=campaign, volunteer=person(request)).hand
        return Response(hand[0]) if hand else Response(status=204)


class Answer(Move):
    @extend_schema(
        request=AnswerSerializer, responses=OutcomeSerializer, parameters=[AHEAD], tags=["play"]
    )
    def post(self, request: Request, token: str) -> Response:
        """Answer an offer. Sending it again changes nothing, so it is safe to retry."""
        given = ANSWER.run_validation(request.data)
        outcome = turns.answer(
            token=token, volunteer=person(request), hand=hand_size(request), **given
        )
        return Response(reply(outcome))


class Step(Move):
    @extend_schema(request=StepSerializer, responses=NextStepSerializer, tags=["play"])
    def post(self, request: Request, token: str) -> Response:
        """What to ask next, in a game that leads up to its answer. Nothing is stored."""
        given = STEP.run_validation(request.data)
        return Response({"ask": next_step(token=token, volunteer=person(request), **given)})


class Skip(Move):
    @extend_schema(
        request=SkipSerializer, responses=OutcomeSerializer, parameters=[AHEAD], tags=["play"]
    )
    def post(self, request: Request, token: str) -> Response:
        """Pass on an offer, without penalty. It is not offered to you again."""
        given = SKIP.run_validation(request.data or {})
        outcome = turns.skip(
            token=token, volunteer=person(request), hand=hand_size(request), **given
        )
        return Response(reply(outcome))


class Undo(Move):
    @extend_schema(request=None, responses=OutcomeSerializer, parameters=[AHEAD], tags=["play"])
    def post(self, request: Request, token: str) -> Response:
        """Take back your latest answer, or a skip, unless you have had feedback on it.

        That offer is `next` again.
        """
        outcome = turns.undo(token=token, volunteer=person(request), hand=hand_size(request))
        return Response(reply(outcome))


class Dispute(Move):
    @extend_schema(request=None, responses=OutcomeSerializer, parameters=[AHEAD], tags=["play"])
    def post(self, request: Request, token: str) -> Response:
        """Tell staff that you disagree with the feedback on this offer."""
        outcome = turns.dispute(token=token, volunteer=person(request), hand=hand_size(request))
        return Response(reply(outcome))


class Practice(Move):
    @extend_schema(request=None, responses=OutcomeSerializer, parameters=[AHEAD], tags=["play"])
    def post(self, request: Request, slug: str) -> Response:
        """If you are paused, begin the practice round that brings you back."""
        campaign = get_object_or_404(Campaign.objects.open_to(request.user), slug=slug)
        outcome = turns.practise(
            campaign=campaign, volunteer=person(request), hand=hand_size(request)
        )
        return Response(reply(outcome))


class MixSerializer(serializers.Serializer):
    after = serializers.SlugField(default="", write_only=True, help_text="The one just played.")
    campaign = serializers.SlugField(read_only=True)
    questions = serializers.IntegerField(read_only=True, help_text="To play, a quiz's aside.")


class Mix(APIView):
    permission_classes = [MayPlay]

    @extend_schema(request=MixSerializer, responses={200: MixSerializer, 204: None}, tags=["play"])
    def post(self, request: Request) -> Response:
        """In mixed mode, the campaign to play next. 204 if none has a question for you."""
        given = MixSerializer().run_validation(request.data)
        if campaign := next_campaign(volunteer=person(request), **given):
            return Response({"campaign": campaign.slug, "questions": TURN})
        return Response(status=204)


urlpatterns = [
    path("mix/", Mix.as_view()),
    path("offers/<slug:token>/answer/", Answer.as_view(), name="api-answer"),
    path("offers/<slug:token>/step/", Step.as_view(), name="api-step"),
    path("offers/<slug:token>/skip/", Skip.as_view(), name="api-skip"),
    path("offers/<slug:token>/undo/", Undo.as_view(), name="api-undo"),
    path("offers/<slug:token>/dispute/", Dispute.as_view(), name="api-dispute"),
    path("campaigns/<slug:slug>/practice/", Practice.as_view(), name="api-practice"),
    path("campaigns/<slug:slug>/offers/", Offers.as_view(), name="api-offers"),
]
