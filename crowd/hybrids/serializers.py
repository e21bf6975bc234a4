"""What the API of the hybrid models takes and gives."""

from rest_framework import serializers
from rest_framework.serializers import BooleanField, CharField, FloatField, IntegerField

from crowd.games.categories.settings import MAX_NAME
from crowd.hybrids.choosing import USUAL_WEIGHTS
from crowd.hybrids.side_questions import MOST_QUESTIONS
from mlcore.hybrids.switching import MEMBERS

HYBRID = "`joint`, `switching` or `loop`."
SHOWN = "`off`, `guess` or `confidence`."


class HybridWeightsSerializer(serializers.Serializer):
    accuracy = FloatField(min_value=0, max_value=100, default=USUAL_WEIGHTS["accuracy"])
    effort = FloatField(min_value=0, max_value=100, default=USUAL_WEIGHTS["effort"])
    time = FloatField(min_value=0, max_value=100, default=USUAL_WEIGHTS["time"])


class HybridSerializer(serializers.Serializer):
    hybrid = CharField(help_text=HYBRID)


class RankedHybridSerializer(HybridSerializer):
    name = CharField()
    summary = CharField()
    score = FloatField()


class HybridAdviceSerializer(HybridSerializer):
    recommended = CharField(help_text=HYBRID)
    reason = CharField()
    ranking = RankedHybridSerializer(many=True)


class SwitchCountsSerializer(serializers.Serializer):
    v = IntegerField(min_value=1, max_value=MEMBERS, required=False, help_text="Must be sure.")
    a = IntegerField(min_value=1, max_value=MEMBERS, required=False, help_text="Must agree.")


class SwitchSerializer(SwitchCountsSerializer):
    t = FloatField(allow_null=True, help_text="How sure, from 0 to 1. Null sends all to people.")


class SwitchPointSerializer(serializers.Serializer):
    t = FloatField()
    sent = FloatField(help_text="The share of the unanswered items that goes to people.")
    accuracy = FloatField(help_text="On known answers, with its 95 % interval.")
    low = FloatField()
    high = FloatField()
    committee_accuracy = FloatField(allow_null=True, help_text="On those that it keeps.")


class CommitteeMemberSerializer(serializers.Serializer):
    name = CharField()
    description = CharField()
    accuracy = FloatField()


class SwitchingSerializer(SwitchCountsSerializer):
    is_on = BooleanField()
    switch = SwitchSerializer(allow_null=True)
    chosen = SwitchPointSerializer(allow_null=True)
    settled = IntegerField(help_text="Items that the committee has settled alone.")
    known = IntegerField()
    known_needed = IntegerField()
    members = CommitteeMemberSerializer(many=True)
    points = SwitchPointSerializer(many=True, help_text="The chart, for `v` and `a`.")
    crowd_accuracy = FloatField(allow_null=True)
    crowd_is_measured = BooleanField(help_text="If not, it is the accuracy wanted.")


class FeatureGainSerializer(serializers.Serializer):
    items = IntegerField()
    before = FloatField()
    after = FloatField()
    helps = BooleanField()


class SideQuestionSerializer(serializers.Serializer):
    key = CharField()
    text = CharField()
    gain = FeatureGainSerializer(allow_null=True)


class SideQuestionsSerializer(serializers.Serializer):
    is_on = BooleanField()
    companion = CharField(allow_null=True, help_text="The campaign that asks them.")
    answered = IntegerField(help_text="Items with a merged answer.")
    questions = SideQuestionSerializer(many=True)
    together = FeatureGainSerializer(allow_null=True)
    tone = FeatureGainSerializer(allow_null=True, help_text="Sentiment, modality and length.")


class NewSideQuestionsSerializer(serializers.Serializer):
    questions = serializers.ListField(
        child=CharField(max_length=MAX_NAME), max_length=MOST_QUESTIONS, default=list
    )
    sams = BooleanField(default=False, help_text="Add source, author, message and spelling.")


class SideQuestionKeySerializer(serializers.Serializer):
    key = CharField()


class CompanionSerializer(serializers.Serializer):
    slug = CharField(help_text="Play it like any other campaign.")


class ComparedItemSerializer(serializers.Serializer):
    title = CharField()
    description = CharField()
    details = serializers.ListField(child=serializers.DictField())
    media_url = CharField(allow_null=True)


class ConfusedPairSerializer(serializers.Serializer):
    pair = IntegerField()
    category = CharField(help_text="Only the first is in it.")
    first = ComparedItemSerializer()
    second = ComparedItemSerializer()


class AfterPairSerializer(serializers.Serializer):
    after = IntegerField(min_value=0, max_value=2**62, default=0, help_text="A pair passed over.")


class NewNominationSerializer(serializers.Serializer):
    text = CharField(max_length=MAX_NAME)
    pair = IntegerField(min_value=1, max_value=2**62, required=False)


class NominationSerializer(serializers.Serializer):
    id = IntegerField()
    text = CharField()
    people = IntegerField()
    category = CharField()


class NominationDecisionSerializer(serializers.Serializer):
    nomination = IntegerField(min_value=1, max_value=2**62)
    approve = BooleanField()
    text = CharField(max_length=MAX_NAME, required=False, help_text="Better words for it.")


class ShowGuessSerializer(serializers.Serializer):
    shown = CharField(help_text=SHOWN)


class GuessDifferenceSerializer(serializers.Serializer):
    value = FloatField()
    low = FloatField()
    high = FloatField()


class GuessEffectSerializer(serializers.Serializer):
    hidden = FloatField(allow_null=True)
    shown = FloatField(allow_null=True)
    answers_hidden = IntegerField()
    answers_shown = IntegerField()
    difference = GuessDifferenceSerializer(allow_null=True, help_text="With its 95 % interval.")


class GuessTrialSerializer(ShowGuessSerializer):
    agreement = GuessEffectSerializer(help_text="Answers that are just the model's guess.")
    accuracy = GuessEffectSerializer(help_text="Answers that are just the known one.")
    accuracy_where_model_errs = GuessEffectSerializer()


class TransparencySerializer(ShowGuessSerializer):
    trials = GuessTrialSerializer(many=True)
