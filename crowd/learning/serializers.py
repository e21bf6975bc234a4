from rest_framework import serializers

from citystories.jobs.models import Job
from crowd.results.models import ModelVersion
from mlcore.model.choice import MODELS


class ModelChoiceSerializer(serializers.Serializer):
    model = serializers.ChoiceField(MODELS)


class ModelVersionSerializer(serializers.ModelSerializer[ModelVersion]):
    class Meta:
        model = ModelVersion
        fields = [
            *("number", "created_at", "model", "trained_on", "scored_on"),
            *("score", "agreement", "rival_score", "is_adopted"),
        ]


class ComparingSerializer(serializers.ModelSerializer[Job]):
    percent = serializers.IntegerField()

    class Meta:
        model = Job
        fields = ["state", "percent", "note", "error"]


class ModelComparisonSerializer(serializers.Serializer):
    job = ComparingSerializer(allow_null=True)
    made_at = serializers.DateTimeField(allow_null=True)
    found = serializers.JSONField(
        allow_null=True,
        help_text="`items`; `models`, the best first, each with its scores, `categories` and "
        "`calibration`; and the learning `curves`.",
    )


class DoubtSerializer(serializers.Serializer):
    question = serializers.IntegerField(source="question.pk")
    item = serializers.IntegerField(source="question.item_id")
    chance = serializers.FloatField(help_text="That the label is wrong.")
    value = serializers.ListField(child=serializers.CharField(), help_text="The label.")
    missing = serializers.ListField(child=serializers.CharField(), help_text="The model would add.")
    surplus = serializers.ListField(child=serializers.CharField(), help_text="It would remove.")


class SettledDoubtSerializer(serializers.Serializer):
    outcome = serializers.CharField(help_text="kept or corrected.")
