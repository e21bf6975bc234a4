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
