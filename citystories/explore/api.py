from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import include, path
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import permissions, routers, serializers, viewsets
from rest_framework.reverse import reverse

from citystories.archive.models import Collection, Item, Media, Statement
from citystories.curation.current import current, published_statements
from citystories.explore.query import Query, QueryParameters
from citystories.explore.search import Found
from citystories.explore.search_api import found_for

EDITABLE = (
    *("title", "description", "date", "year_from", "year_to"),
    *("place", "latitude", "longitude"),
)


class PictureSerializer(serializers.ModelSerializer[Media]):
    web_url = serializers.SerializerMethodField()
    thumb_url = serializers.SerializerMethodField()
    file_url = serializers.SerializerMethodField(help_text="Of a film, sound, PDF or text.")
    kind = serializers.CharField()

    class Meta:
        model = Media
        fields = ["kind", "web_url", "thumb_url", "file_url", "width", "height", "seconds"]

    def get_web_url(self, picture: Media) -> str:
        return reverse("api-media", [picture.pk, "web"], request=self.context["request"])

    def get_thumb_url(self, picture: Media) -> str:
        return reverse("api-media", [picture.pk, "thumb"], request=self.context["request"])

    def get_file_url(self, media: Media) -> str | None:
        request = self.context["request"]
        return reverse("api-media-file", [media.pk], request=request) if media.file else None


class PublishedStatementSerializer(serializers.ModelSerializer[Statement]):
    source = serializers.CharField(help_text=", ".join(Statement.Source.values))  # type: ignore[assignment]

    class Meta:
        model = Statement
        fields = ["field", "scheme", "value", "source", "confidence", "verified", "bulk"]


class ItemSerializer(serializers.ModelSerializer[Item]):
    collection = serializers.SlugField(source="collection.slug")
    kind = serializers.CharField()
    score = serializers.FloatField(default=0, help_text="How well it matches `q`, up to 1.")
    pictures = PictureSerializer(source="media", many=True)
    statements = PublishedStatementSerializer(source="published", many=True)
    sources = serializers.DictField(
        child=serializers.CharField(),
        default=dict,
        help_text="Who gave the title, description, year, place or position, if not the record.",
    )

    class Meta:
        model = Item
        fields = [
            *("id", "collection", "identifier", "kind", "title", "description", "creator"),
            *("subjects", "place", "date", "year_from", "year_to", "latitude", "longitude"),
            *("language", "rights", "rights_uri", "is_sensitive", "record", "pictures"),
            *("statements", "sources", "score"),
        ]

    def to_representation(self, item: Item) -> dict[str, Any]:
        now = current(item)
        return {
            **super().to_representation(item),
            **{name: getattr(now, name) for name in EDITABLE},
            "sources": {name: statement.source for name, statement in now.origins.items()},
        }


class Ranked:
    """The hits as a list that reads only the items of the page asked for."""

    def __init__(self, found: Found, items: QuerySet[Item]) -> None:
        self.found, self.items = found, items

    def __len__(self) -> int:
        return len(self.found)

    def __getitem__(self, page: slice) -> list[Item]:
        scores = self.found.best(page.start, page.stop)
        items: dict[int, Any] = self.items.in_bulk(scores)
        for pk, item in items.items():
            item.score = scores[pk]
        return [items[pk] for pk in scores if pk in items]


@extend_schema_view(list=extend_schema(parameters=[QueryParameters]))
class Items(viewsets.ReadOnlyModelViewSet[Item]):
    """The items that you may see, with their catalogue records and accepted statements."""

    queryset = Item.objects.none()
    serializer_class = ItemSerializer
    permission_classes = [permissions.AllowAny]

    def get_queryset(self) -> QuerySet[Item]:
        items = Item.objects.visible_to(self.request.user).order_by("pk")
        return items.prefetch_related("collection", "media", published_statements())

    def filter_queryset(self, items: Any) -> Any:
        if self.action != "list":
            return items
        query = Query.parse(self.request.query_params)
        visible = Collection.objects.visible_to(self.request.user)
        collections = [get_object_or_404(visible, slug=slug) for slug in query.collection]
        if query.but(collection=()):
            return Ranked(found_for(self.request), items)
        # A plain list does not wait for the index, so it is whole as soon as an import is.
        return items.filter(collection__in=collections) if collections else items


router = routers.SimpleRouter()
router.register("items", Items, "api-item")
urlpatterns = [
    path("", include("citystories.explore.search_api")),
    path("", include("citystories.explore.pictures.api")),
    *router.urls,
]
