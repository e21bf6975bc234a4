from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import permissions, routers, serializers, viewsets
from rest_framework.reverse import reverse

from citystories.archive.models import Collection, Item, Media, Statement
from citystories.curation.current import current, published_statements
from citystories.explore.search import search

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


@extend_schema_view(
    list=extend_schema(
        parameters=[
            OpenApiParameter("q", description="Words to search for; the best match comes first."),
            OpenApiParameter("collection", description="A collection's slug."),
        ]
    )
)
class Items(viewsets.ReadOnlyModelViewSet[Item]):
    """The items that you may see, with their catalogue records and accepted statements."""

    queryset = Item.objects.none()
    serializer_class = ItemSerializer
    permission_classes = [permissions.AllowAny]

    def get_queryset(self) -> QuerySet[Item]:
        user, asked = self.request.user, self.request.query_params
        items = Item.objects.visible_to(user)
        if slug := asked.get("collection", ""):
            collection = get_object_or_404(Collection.objects.visible_to(user), slug=slug)
            items = items.filter(collection=collection)
        found = search(items, asked.get("q", ""))
        return found.prefetch_related("collection", "media", published_statements())


router = routers.SimpleRouter()
router.register("items", Items, "api-item")
urlpatterns = router.urls
