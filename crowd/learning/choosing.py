"""Which model a campaign trains."""

from citystories.accounts.models import User
from citystories.jobs.queue import start_job
from crowd.campaigns.lifecycle import update_campaign
from crowd.campaigns.models import Campaign
from crowd.learning.comparing import comparison_job
from crowd.results.statistics import categories_game
from mlcore.model.choice import DEFAULT_MODEL


def model_of(campaign: Campaign) -> str:
    return str(categories_game(campaign).settings.get("model", DEFAULT_MODEL))


def choose_model(*, campaign: Campaign, model: str, by: User) -> None:
    if model != model_of(campaign):
        update_campaign(campaign=campaign, by=by, settings={"model": model})
        # Training follows the pictures' job, which would wait for the comparison to end.
        if (job := comparison_job(campaign)) and job.is_active:
            start_job("results.train", campaign_id=campaign.pk)
