"""The translations of a campaign, a collection and a deck."""

from django.shortcuts import get_object_or_404

from citystories.accounts.permissions import MayCurate
from citystories.archive.models import Collection
from citystories.languages.api import Translations
from citystories.languages.phrasebook import Translatable
from crowd.campaigns.models import Campaign
from crowd.decks.models import Deck


class Curated(Translations):
    permission_classes = [MayCurate]
    model: type[Campaign | Collection | Deck]

    def subject(self) -> Translatable:
        return get_object_or_404(self.model.objects.curated_by(self.request.user), **self.kwargs)


class OfCampaign(Curated):
    model = Campaign


class OfCollection(Curated):
    model = Collection


class OfDeck(Curated):
    model = Deck
