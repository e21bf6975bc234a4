"""Which model a campaign trains."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from citystories.accounts.models import User
from citystories.archive import embeddings
from crowd.campaigns.lifecycle import update_campaign
from crowd.campaigns.models import Campaign
from crowd.results.statistics import categories_game
from mlcore.model.baselines import NETWORKS
from mlcore.model.choice import DEFAULT_MODEL


def model_of(campaign: Campaign) -> str:
    return str(categories_game(campaign).settings.get("model", DEFAULT_MODEL))


def choose_model(*, campaign: Campaign, model: str, by: User) -> None:
    if model == model_of(campaign):
        return
    if model in NETWORKS and not embeddings.is_enabled():
        raise ValidationError(_("Looking at pictures is switched off on this site."))
    update_campaign(campaign=campaign, by=by, settings={"model": model})
