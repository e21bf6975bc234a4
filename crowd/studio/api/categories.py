"""Categories from a file, as the wizard takes them."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from crowd.campaigns import lifecycle
from crowd.studio.api.campaigns import CampaignView


class CategoriesFileSerializer(serializers.Serializer):
    file = serializers.FileField(help_text="SKOS as RDF/XML or Turtle, or a spreadsheet.")
    language = serializers.CharField(default="", allow_blank=True, max_length=12)


class CategoriesFile(CampaignView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=CategoriesFileSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Take the categories from a file. Those of the same name stay, the others are retired."""
        campaign, given = self.campaign, self.given(CategoriesFileSerializer)
        file = given["file"]
        found = campaign.game.read_file(file, name=file.name, language=given["language"])
        return self.reply(lifecycle.update_campaign(campaign=campaign, by=self.by, settings=found))
