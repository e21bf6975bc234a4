"""Editing a collection's items over the API."""

from typing import Any

from django.db.models import F, QuerySet, Sum
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import exceptions, mixins, routers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from citystories.accounts.permissions import MayCurate, person
from citystories.api_input import StorableJSONParser, valid
from citystories.archive.among import about_curated
from citystories.archive.models import Collection, Statement
from citystories.curation import editing, gifts, serializers
from citystories.curation.changes import change_items, stop_changes
from citystories.curation.current import published_statements
from citystories.curation.filters import completeness, curated_items, filtered
from citystories.curation.history import history


class Curation(viewsets.GenericViewSet[Collection]):
    queryset = Collection.objects.none()
    serializer_class = serializers.CurationSerializer
    permission_classes = [MayCurate]
    parser_classes = [StorableJSONParser]
    lookup_field = "slug"
    lookup_value_converter = "slug"

    def get_queryset(self) -> QuerySet[Collection]:
        return Collection.objects.curated_by(self.request.user)

    def retrieve(self, request: Request, slug: str) -> Response:
        """How many of the collection's items lack a picture, title, date, place or categories."""
        collection = self.get_object()
        left = collection.bulk_changes.aggregate(left=Sum(F("total") - F("done"), default=0))
        state = {"accepts_gifts": collection.accepts_gifts, "left_to_change": left["left"]}
        return Response({**state, **completeness(collection)})

    def update(self, request: Request, slug: str) -> Response:
        """Open the collection to citizens' uploads, or close it."""
        wanted = valid(self.serializer_class(data=request.data))
        gifts.set_accepting(collection=self.get_object(), by=person(request), **wanted)
        return self.retrieve(request, slug)

    @extend_schema(
        parameters=[serializers.ItemFilterSerializer],
        responses=serializers.CuratedItemSerializer(many=True),
    )
    @action(detail=True)
    def items(self, request: Request, slug: str) -> Response:
        """Its items, filtered. The bin is left out unless `state` is `bin`."""
        found: Any = filtered(
            self.get_object(), **valid(serializers.ItemFilterSerializer(data=request.query_params))
        )
        page: Any = self.paginate_queryset(found.prefetch_related(published_statements()))
        return self.get_paginated_response(serializers.CuratedItemSerializer(page, many=True).data)

    @extend_schema(
        request=serializers.ItemChangeSerializer,
        responses=dict.fromkeys((200, 202), serializers.ChangeOutcomeSerializer),
    )
    @action(detail=True, methods=["post"])
    def changes(self, request: Request, slug: str) -> Response:
        """Edit, hide, embargo, bin or restore one item or many; over 100 in the background."""
        collection, items = self.get_object(), curated_items(request.user)
        asked = valid(serializers.ItemChangeSerializer(data=request.data))
        if "items" in asked:
            chosen = items.filter(pk__in=asked.pop("items"))
        else:
            chosen = filtered(collection, **asked.pop("matching"))
        outcome = change_items(collection=collection, items=chosen, by=person(request), **asked)
        return Response(outcome._asdict(), status=202 if outcome.changed is None else 200)

    @extend_schema(responses={204: None})
    @changes.mapping.delete
    def stop(self, request: Request, slug: str) -> Response:
        """Stop the changes that are under way."""
        stop_changes(collection=self.get_object(), by=person(request))
        return Response(status=204)


class History(APIView):
    permission_classes = [MayCurate]

    @extend_schema(responses=serializers.HistoryEntrySerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """Events and statements, superseded ones too, the latest first."""
        entries = history(get_object_or_404(curated_items(request.user), pk=pk))
        return Response(serializers.HistoryEntrySerializer(entries, many=True).data)


class Edit(APIView):
    permission_classes = [MayCurate]

    @extend_schema(
        parameters=[OpenApiParameter("field", str, "path", enum=editing.FIELDS)],
        responses={204: None},
    )
    def delete(self, request: Request, pk: int, field: str) -> Response:
        """Go back to the catalogue's value."""
        item = get_object_or_404(curated_items(request.user), pk=pk)
        if field not in editing.FIELDS:
            raise exceptions.NotFound
        editing.undo_edit(item=item, field=field, by=person(request))
        return Response(status=204)


class Suggestions(mixins.ListModelMixin, viewsets.GenericViewSet[Statement]):
    """Suggested values that no campaign owns, such as a date from a picture's EXIF."""

    queryset = Statement.objects.none()
    lookup_value_converter = "int"
    serializer_class = serializers.SuggestionSerializer
    permission_classes = [MayCurate]

    def get_queryset(self) -> QuerySet[Statement]:
        waiting = Statement.objects.undecided().filter(about_curated(self.request.user))
        return waiting.order_by(F("pk") + 0)  # By the id itself, it would read all statements.

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def accept(self, request: Request, pk: int) -> Response:
        return self._decide(accept=True)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def reject(self, request: Request, pk: int) -> Response:
        return self._decide(accept=False)

    def _decide(self, *, accept: bool) -> Response:
        statement = self.get_object()
        editing.decide_suggestion(statement=statement, accept=accept, by=person(self.request))
        return Response(self.get_serializer(statement).data)


router = routers.SimpleRouter(use_regex_path=False)
router.register("curation", Curation, "api-curation")
router.register("suggestions", Suggestions, "api-suggestion")
urlpatterns = [
    *router.urls,
    path("items/<int:pk>/history/", History.as_view()),
    path("items/<int:pk>/edits/<slug:field>/", Edit.as_view()),
]
