"""Staff's blind labels: those that set a campaign up, and the audit's."""

from typing import Any

from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from crowd.campaigns.backlog import first_items
from crowd.campaigns.known import load_column
from crowd.campaigns.models import Question
from crowd.results import audit, labels
from crowd.results.variety import next_to_label
from crowd.studio import serializers as s
from crowd.studio.api.base import StaffView

BLIND_OR_NONE = {200: s.BlindQuestionSerializer, 204: None}


def blind(question: Question | None) -> Response:
    return Response(s.BlindQuestionSerializer(question).data) if question else Response(status=204)


class Labels(StaffView):
    @extend_schema(responses=s.LabelSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The known answers, the examples first."""
        known = labels.labelled(self.campaign).prefetch_related("item")
        page: Any = self.paginate_queryset(known.order_by("-is_example", "pk"))
        return self.get_paginated_response(s.LabelSerializer(page, many=True).data)


class NextLabel(StaffView):
    @extend_schema(parameters=[s.SkippedLabelsSerializer], responses=BLIND_OR_NONE)
    def get(self, request: Request, slug: str) -> Response:
        """The item to label next: unlike those before, or likely to be of a rare category."""
        skipped = self.given(s.SkippedLabelsSerializer)["skip"]
        return blind(next_to_label(campaign=self.campaign, skipped=skipped))


class Label(StaffView):
    @extend_schema(request=s.LabelChangeSerializer, responses=s.LabelSerializer)
    def post(self, request: Request, slug: str, question: int) -> Response:
        """Give or change a label, its explanation, or whether it is shown as an example."""
        one, given = self.question, self.given(s.LabelChangeSerializer)
        is_example = given.pop("is_example", None)
        with transaction.atomic():
            if given or one.known is None:
                value = given.pop("value", one.known and self.campaign.game.plain(one.known))
                labels.label_question(question=one, value=value, by=self.by, **given)
            if is_example is not None:
                labels.set_example(question=one, is_example=is_example, by=self.by)
        return Response(s.LabelSerializer(one).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, question: int) -> Response:
        """Take the label away, so that volunteers are asked."""
        labels.remove_label(question=self.question, by=self.by)
        return Response(status=204)


class LabelColumn(StaffView):
    @extend_schema(
        parameters=[s.LabelColumnSerializer], responses=s.ColumnTermSerializer(many=True)
    )
    def get(self, request: Request, slug: str) -> Response:
        """A column's values, each with the category of that name if there is one."""
        terms = labels.terms_of(campaign=self.campaign, **self.given(s.LabelColumnSerializer))
        page = self.paginate_queryset(terms)
        return self.get_paginated_response(s.ColumnTermSerializer(page, many=True).data)

    @extend_schema(request=s.LabelMeaningsSerializer, responses=s.LoadedLabelsSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Take known answers from a catalogue column. Volunteers no longer see that column."""
        given = self.given(s.LabelMeaningsSerializer)
        first = first_items(self.campaign)
        loaded = load_column(campaign=self.campaign, by=self.by, first=first, **given)
        labels.choose_examples(campaign=self.campaign, by=self.by)
        return Response({**loaded._asdict(), "more_to_come": bool(first)})

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str) -> Response:
        """Forget all labels that came from the catalogue."""
        labels.forget_column_labels(campaign=self.campaign, by=self.by)
        return Response(status=204)


class AuditDraw(StaffView):
    @extend_schema(operation_id="campaigns_audit_draw", request=None, responses=BLIND_OR_NONE)
    def post(self, request: Request, slug: str) -> Response:
        """A result drawn at random: the same one until it is labelled or passed over."""
        return blind(audit.draw_for_audit(campaign=self.campaign, by=self.by))


class AuditLabel(StaffView):
    @extend_schema(request=s.DecisionSerializer, responses={204: None})
    def post(self, request: Request, slug: str, question: int) -> Response:
        """Label the item that was drawn."""
        given = self.given(s.DecisionSerializer)
        audit.label_for_audit(question=self.question, by=self.by, **given)
        return Response(status=204)


class AuditPass(StaffView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, slug: str, question: int) -> Response:
        """Pass over the item that was drawn. The report counts these beside the accuracy."""
        audit.pass_over(question=self.question, by=self.by)
        return Response(status=204)
