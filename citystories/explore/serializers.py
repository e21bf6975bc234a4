"""The parameters and replies of the search API."""

from typing import Any

from rest_framework import serializers

from citystories.explore.clusters import MAX_ZOOM
from citystories.explore.network import MAX_NEIGHBOURS, MAX_OPEN, NEIGHBOURS
from citystories.explore.query import check_area

PAGE_SIZE, MAX_PAGE_SIZE = 30, 200


class PageParameters(serializers.Serializer):
    page = serializers.IntegerField(min_value=1, max_value=10**6, default=1)
    page_size = serializers.IntegerField(min_value=1, max_value=MAX_PAGE_SIZE, default=PAGE_SIZE)


class MapParameters(serializers.Serializer):
    zoom = serializers.IntegerField(min_value=0, max_value=MAX_ZOOM, required=False)
    bounds = serializers.CharField(
        required=False, validators=[check_area], help_text="On screen: south,west,north,east."
    )

    def validate_bounds(self, text: str) -> list[float]:
        return [float(number) for number in text.split(",")]


class NetworkParameters(serializers.Serializer):
    around = serializers.CharField(
        max_length=300, default="", allow_blank=True, help_text="A concept; else a common one."
    )
    expand = serializers.ListField(
        child=serializers.CharField(max_length=300), max_length=MAX_OPEN, default=list
    )
    k = serializers.IntegerField(min_value=1, max_value=MAX_NEIGHBOURS, default=NEIGHBOURS)


class MarkedSerializer(serializers.Serializer):
    text = serializers.CharField()
    spans = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField()),
        help_text="The start and end of each match, in code points.",
    )


class HitSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    identifier = serializers.CharField()
    collection = serializers.SlugField()
    kind = serializers.CharField()
    url = serializers.CharField(help_text="Of its page.")
    title = MarkedSerializer()
    excerpt = MarkedSerializer(allow_null=True, help_text="The match, if not in the title.")
    date = serializers.CharField()
    thumb_url = serializers.CharField(allow_null=True)
    ratio = serializers.FloatField(help_text="Width over height, for a grid.")
    is_sensitive = serializers.BooleanField()
    score = serializers.FloatField(help_text="How well it matches, up to 1.")

    def to_representation(self, card: Any) -> dict[str, Any]:
        """Its values are plain already, and going through the fields takes a tenth of a search."""
        marked = {"title": vars(card.title), "excerpt": card.excerpt and vars(card.excerpt)}
        return {name: getattr(card, name) for name in self._declared_fields} | marked


class CountSerializer(serializers.Serializer):
    value = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    count = serializers.IntegerField()


class ResultsSerializer(serializers.Serializer):
    count = serializers.IntegerField()
    is_complete = serializers.BooleanField(help_text="False while a large change is indexed.")
    results = HitSerializer(many=True)
    guesses = HitSerializer(many=True, help_text="If there is no hit, pictures that come close.")
    facets = serializers.DictField(
        child=CountSerializer(many=True), help_text="By the parameter that chooses a value."
    )


class CompletionSerializer(serializers.Serializer):
    label = serializers.CharField()  # type: ignore[assignment]
    q = serializers.CharField(help_text="The words to search for, or")
    concept = serializers.CharField(help_text="the concept.")


class StackSerializer(serializers.Serializer):
    count = serializers.IntegerField(help_text="`titled` with the item's id finds them all.")
    item = HitSerializer()


class PeriodSerializer(serializers.Serializer):
    value = serializers.CharField(help_text="The `period` that zooms in.")
    first = serializers.IntegerField()
    last = serializers.IntegerField()
    count = serializers.IntegerField()
    titles = serializers.IntegerField()
    stacks = StackSerializer(many=True)


class TimelineSerializer(serializers.Serializer):
    step = serializers.IntegerField(help_text="100, 10 or 1 years.")
    periods = PeriodSerializer(many=True)
    undated = serializers.IntegerField()
    wider = serializers.CharField(allow_null=True, help_text="The `period` that zooms out.")


def _area(**options: Any) -> serializers.ListField:
    help_text = "South, west, north, east."
    return serializers.ListField(child=serializers.FloatField(), help_text=help_text, **options)


class ClusterSerializer(serializers.Serializer):
    latitude = serializers.FloatField()
    longitude = serializers.FloatField()
    count = serializers.IntegerField()
    area = _area()
    item = HitSerializer()


class MapSerializer(serializers.Serializer):
    count = serializers.IntegerField(help_text="Hits with a position, on screen or not.")
    unplaced = serializers.IntegerField()
    area = _area(allow_null=True)
    clusters = ClusterSerializer(many=True)


class NodeSerializer(CountSerializer):
    kind = serializers.CharField()
    is_open = serializers.BooleanField()


class NetworkLinkSerializer(serializers.Serializer):
    origin = serializers.CharField()
    target = serializers.CharField()
    count = serializers.IntegerField(help_text="Hits that have both.")


class NetworkSerializer(serializers.Serializer):
    nodes = NodeSerializer(many=True, help_text="The centre first.")
    links = NetworkLinkSerializer(many=True)
    years = serializers.ListField(child=serializers.IntegerField(), allow_null=True)
