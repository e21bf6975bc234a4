from rest_framework import serializers

from citystories.archive.fields import FIELDS
from citystories.archive.importing.runs import notes, used_mapping
from citystories.archive.models import Collection, Import, ImportProblem, Visibility


class CollectionSerializer(serializers.ModelSerializer[Collection]):
    item_count = serializers.IntegerField(source="items.count", read_only=True)
    columns = serializers.ListField(child=serializers.CharField(), read_only=True)

    class Meta:
        model = Collection
        fields = [
            "slug",
            "title",
            "description",
            "visibility",
            "item_count",
            "columns",
            "is_sample",
        ]
        read_only_fields = ["is_sample"]
        extra_kwargs = {"slug": {"required": False}}


class CollectionChangeSerializer(serializers.ModelSerializer[Collection]):
    class Meta:
        model = Collection
        fields = ["title", "description", "visibility"]


class NewImportSerializer(serializers.Serializer[None]):
    collection = serializers.SlugField(
        source="slug", required=False, help_text="Made when the import starts, if it is new."
    )
    title = serializers.CharField(required=False, max_length=200, help_text="Of a new collection.")
    visibility = serializers.ChoiceField(Visibility.choices, required=False)


class UploadSerializer(serializers.Serializer[None]):
    spreadsheet = serializers.FileField(required=False, allow_empty_file=True)
    files = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        required=False,
        help_text="Pictures or ZIPs, at most 100 in a request.",
    )
    paths = serializers.ListField(
        child=serializers.CharField(max_length=500, trim_whitespace=False),
        required=False,
        help_text="For each of `files`, its name with its folders.",
    )

    def validate(self, attrs: dict) -> dict:
        if not attrs.get("files") and "spreadsheet" not in attrs:
            raise serializers.ValidationError("Send a `spreadsheet`, `files`, or both.")
        if attrs.get("paths") and len(attrs["paths"]) != len(attrs.get("files", [])):
            raise serializers.ValidationError("Give one of `paths` for each of `files`.")
        return attrs


class StartSerializer(serializers.Serializer[None]):
    mapping = serializers.DictField(
        child=serializers.CharField(allow_blank=True),
        required=False,
        help_text=f"Column to field: {', '.join(FIELDS)} or none. Other columns are guessed.",
    )
    dry_run = serializers.BooleanField(default=False, help_text="Only report what would change.")


class ImportSerializer(serializers.ModelSerializer[Import]):
    collection = serializers.SlugField(source="slug")
    state = serializers.CharField(help_text=", ".join(Import.State.values))
    url = serializers.CharField(source="get_absolute_url", help_text="Of its page.")
    done = serializers.IntegerField(source="job.done", default=0)
    total = serializers.IntegerField(source="job.total", default=0)
    activity = serializers.CharField(source="job.note", default="")
    error = serializers.CharField(source="job.error", default="")
    problem_count = serializers.IntegerField(source="problems.count")
    mapping = serializers.SerializerMethodField()
    notes = serializers.SerializerMethodField()

    class Meta:
        model = Import
        fields = [
            *("id", "url", "collection", "state", "dry_run", "done", "total", "activity", "error"),
            *("created", "updated", "unchanged", "pictures", "problem_count"),
            *("mapping", "notes", "preview"),
        ]

    def get_mapping(self, run: Import) -> dict[str, str]:
        return used_mapping(run)

    def get_notes(self, run: Import) -> list[str]:
        return notes(run)


class ImportProblemSerializer(serializers.ModelSerializer[ImportProblem]):
    message = serializers.CharField()

    class Meta:
        model = ImportProblem
        fields = ["file", "row", "message"]
