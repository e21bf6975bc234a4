from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from crowd.quality import queries
from crowd.quality.forms import RulesForm
from crowd.quality.models import Round, Rules, Standing


def words(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


class RulesSerializer(serializers.ModelSerializer[Rules]):
    class Meta:
        model = Rules
        fields = RulesForm.Meta.fields


class AlertsSerializer(serializers.Serializer):
    gold = serializers.IntegerField(help_text="Known answers that can be used as gold.")
    labels_wanted = serializers.IntegerField(help_text="Over 0 once someone has seen them all.")
    flagged = serializers.IntegerField()
    paused = serializers.IntegerField()


class StandingSerializer(serializers.ModelSerializer[Standing]):
    id = serializers.IntegerField(source="participation.volunteer_id", help_text="The person's.")
    name = serializers.CharField(source="participation.volunteer.username")
    is_trusted = serializers.BooleanField(source="participation.volunteer.is_trusted")
    is_qualified = serializers.BooleanField(source="participation.is_qualified")
    answered = serializers.IntegerField(source="participation.answered")

    class Meta:
        model = Standing
        fields = [
            *("id", "name", "is_trusted", "is_qualified", "answered", "stage", "level", "accuracy"),
            *("known_count", "compared_count", "paused_at", "is_excluded", "note"),
        ]


class GradedRoundSerializer(serializers.ModelSerializer[Round]):
    class Meta:
        model = Round
        fields = ["purpose", "score", "is_passed", "ended_at"]


class GradedAnswerSerializer(serializers.Serializer):
    identifier = serializers.CharField(source="item.identifier")
    said = words()
    known = words()
    closeness = serializers.FloatField()


class StandingDetailSerializer(StandingSerializer):
    rounds = GradedRoundSerializer(source="participation.rounds", many=True)
    answers = serializers.SerializerMethodField()
    checks = serializers.SerializerMethodField()

    class Meta(StandingSerializer.Meta):
        fields = [*StandingSerializer.Meta.fields, "rounds", "answers", "checks"]

    def get_answers(self, standing: Standing) -> dict[str, int]:
        return queries.answer_counts(standing.participation)

    @extend_schema_field(GradedAnswerSerializer(many=True))
    def get_checks(self, standing: Standing) -> Any:
        checks: Any = queries.latest_checks(standing.participation.campaign, standing.participation)
        return GradedAnswerSerializer(checks, many=True).data


class StandingChangeSerializer(serializers.Serializer):
    stage = serializers.RegexField("^(playing|paused)$", required=False)
    note = serializers.CharField(default="", allow_blank=True, max_length=300)
    is_trusted = serializers.BooleanField(required=False)


class FlaggedGoldSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    identifier = serializers.CharField(source="item.identifier")
    value = serializers.JSONField()
    explanation = serializers.CharField()
    is_suspended = serializers.BooleanField(help_text="Out of use until you have decided.")
    answers = serializers.IntegerField()
    failures = serializers.IntegerField()
    objections = serializers.IntegerField()
    shares = serializers.DictField(child=serializers.FloatField())


class GoldDecisionSerializer(serializers.Serializer):
    value = serializers.JSONField(allow_null=True, help_text="Null: stop using it as gold.")
    explanation = serializers.CharField(required=False, allow_blank=True, max_length=1000)


class ExpertSummarySerializer(serializers.Serializer):
    items = serializers.IntegerField()
    first_round = serializers.IntegerField(help_text="Items waiting for it.")
    second_round = serializers.IntegerField()
    third_round = serializers.IntegerField()
    done = serializers.IntegerField()
    pairs = serializers.IntegerField(help_text="Items that have had both independent rounds.")
    agreed = serializers.IntegerField()
    kappa = serializers.FloatField(allow_null=True)


class ExpertItemsSerializer(serializers.Serializer):
    count = serializers.IntegerField(default=30)


class ExpertTaskSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    media_url = serializers.CharField(allow_null=True)
    title = serializers.CharField()
    description = serializers.CharField()
    ask = serializers.JSONField(allow_null=True)
    deciding = serializers.BooleanField(help_text="The third round. Send it back as it is.")
    labels = serializers.ListField(child=words(), help_text="The two that differ, if deciding.")


class ExpertLabelSerializer(serializers.Serializer):
    value = serializers.JSONField(allow_null=True)
    deciding = serializers.BooleanField(default=False)
