from rest_framework import serializers

from citystories.jobs.queue import latest_job
from citystories.knowledge.models import MAX_NAME, Correction, Entity, Linking, Mention


def by_language() -> serializers.DictField:
    return serializers.DictField(child=serializers.CharField(), help_text="By language code.")


class EntitySerializer(serializers.ModelSerializer[Entity]):
    type = serializers.CharField(source="kind", help_text=", ".join(Entity.Kind.values))
    labels, descriptions, wikipedia = by_language(), by_language(), by_language()

    class Meta:
        model = Entity
        fields = [
            *("id", "uri", "type", "labels", "descriptions", "other_names", "types", "categories"),
            *("thumbnail", "latitude", "longitude", "wikipedia", "wikidata"),
        ]


class EntityCountSerializer(serializers.Serializer[None]):
    entity = EntitySerializer()
    items = serializers.IntegerField()


class EntityItemSerializer(serializers.Serializer[None]):
    id = serializers.IntegerField()
    collection = serializers.CharField(source="collection.slug")
    identifier = serializers.CharField()


class MentionSerializer(serializers.ModelSerializer[Mention]):
    entity = EntitySerializer()

    class Meta:
        model = Mention
        fields = ["field", "start", "end", "text", "confidence", "entity"]


class ItemLinksSerializer(serializers.Serializer[None]):
    language = serializers.CharField(allow_null=True, help_text="Null until it has been read.")
    mentions = MentionSerializer(many=True)


class LinkingSerializer(serializers.ModelSerializer[Linking]):
    state = serializers.SerializerMethodField(
        help_text="Of the latest run; empty if there is none."
    )

    class Meta:
        model = Linking
        fields = ["look_up", "linker", "thumbnails", "state", "trouble"]
        read_only_fields = ["trouble"]

    def get_state(self, linking: Linking) -> str:
        job = latest_job("knowledge.link", collection_id=linking.pk)
        return job.state if job else ""


class LinkCorrectionSerializer(serializers.ModelSerializer[Correction]):
    entity = EntitySerializer(allow_null=True)

    class Meta:
        model = Correction
        fields = ["id", "text", "entity"]


class NewLinkCorrectionSerializer(serializers.Serializer[None]):
    text = serializers.CharField(max_length=MAX_NAME, help_text="As the catalogue writes it.")
    uri = serializers.CharField(
        max_length=1000,
        allow_blank=True,
        help_text="An entity's, or a Wikipedia article's. Empty removes the link.",
    )


class NameListSerializer(serializers.Serializer[None]):
    file = serializers.FileField(write_only=True)
    imported = serializers.IntegerField(read_only=True)
