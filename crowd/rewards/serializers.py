from rest_framework import serializers


class BoardRowSerializer(serializers.Serializer):
    rank = serializers.IntegerField(help_text="Equal points share a rank.")
    name = serializers.CharField()
    points = serializers.IntegerField()
    is_mine = serializers.BooleanField()
    title = serializers.CharField(allow_blank=True)
    is_simulated = serializers.BooleanField()
    team_id = serializers.IntegerField(allow_null=True)
    members = serializers.IntegerField(allow_null=True)


class BoardSerializer(serializers.Serializer):
    top = BoardRowSerializer(many=True)
    around = BoardRowSerializer(many=True, help_text="Your neighbours, if you are not in `top`.")
    count = serializers.IntegerField()
    is_calm = serializers.BooleanField(help_text="In calm mode, a board is empty.")


class CampaignChoiceSerializer(serializers.Serializer):
    campaign = serializers.SlugField(required=False, help_text="Without it: everything together.")


class BoardChoiceSerializer(CampaignChoiceSerializer):
    period = serializers.ChoiceField(["week", "all"], default="week")
    of = serializers.ChoiceField(["people", "teams"], default="people")


class TeamSerializer(serializers.Serializer):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField(max_length=40)
    members = serializers.IntegerField(read_only=True)


class TeamDetailSerializer(TeamSerializer):
    board = BoardSerializer()


class HonourTitleSerializer(serializers.Serializer):
    name = serializers.CharField()
    points = serializers.IntegerField(help_text="From this many.")


class BadgeSerializer(serializers.Serializer):
    name = serializers.CharField()
    description = serializers.CharField()
    needed = serializers.IntegerField()
    reached = serializers.IntegerField()
    is_earned = serializers.BooleanField()


class HonoursSerializer(serializers.Serializer):
    points = serializers.IntegerField()
    answers = serializers.IntegerField(help_text="Those that earned points.")
    confirmed = serializers.IntegerField()
    title = HonourTitleSerializer()
    next_title = HonourTitleSerializer(allow_null=True)
    today = serializers.IntegerField(help_text="Points towards the daily goal.")
    goal = serializers.IntegerField()
    streak = serializers.IntegerField()
    best_streak = serializers.IntegerField()
    badges = BadgeSerializer(many=True)


class CampaignScoreSerializer(serializers.Serializer):
    campaign = serializers.CharField(source="campaign.slug")
    points = serializers.IntegerField()
    answers = serializers.IntegerField()


class ListingSerializer(serializers.Serializer):
    is_ranked = serializers.BooleanField(help_text="Named on leaderboards and thanks pages.")


class RewardsSerializer(ListingSerializer):
    honours = HonoursSerializer()
    scores = CampaignScoreSerializer(many=True)
    team_id = serializers.IntegerField(allow_null=True)


class LedgerLineSerializer(serializers.Serializer):
    reason = serializers.CharField()
    points = serializers.IntegerField()
    at = serializers.DateTimeField()


class HelpedItemSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="item.pk")
    title = serializers.CharField(source="item.title")
    is_accepted = serializers.BooleanField()


class ImpactSerializer(serializers.Serializer):
    settled = serializers.IntegerField(help_text="Including those accepted.")
    accepted = serializers.IntegerField()
    latest = HelpedItemSerializer(many=True, help_text="Of the items that you may see.")


class CertificateSerializer(serializers.Serializer):
    name = serializers.CharField()
    title = serializers.CharField()
    campaign = serializers.CharField(allow_blank=True)
    points = serializers.IntegerField()
    answers = serializers.IntegerField()
    is_simulated = serializers.BooleanField()
    issued_on = serializers.DateField()


class ThankedSerializer(serializers.Serializer):
    name = serializers.CharField(source="username")
    is_simulated = serializers.BooleanField()


class ThanksSerializer(serializers.Serializer):
    done = serializers.IntegerField(help_text="Questions.")
    total = serializers.IntegerField()
    named = ThankedSerializer(many=True)
    unnamed = serializers.IntegerField()
