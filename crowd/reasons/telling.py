"""Staff mark a reason as wrong or add one, and the model is trained again."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from citystories.accounts.models import User, record
from citystories.jobs.queue import start_job
from crowd.campaigns.models import Campaign
from crowd.reasons.models import MAX_TERM, Reason
from crowd.results.statistics import categories_game
from mlcore.model.choice import DEFAULT_MODEL
from mlcore.model.reasons import ADDED, SOURCES, folded

MOST_REASONS = 300


def is_explainable(campaign: Campaign) -> bool:
    return bool(categories_game(campaign).settings.get("model", DEFAULT_MODEL) == DEFAULT_MODEL)


def give_reason(*, campaign: Campaign, category: str, source: str, term: str, by: User) -> Reason:
    """Giving the same one again changes nothing."""
    term = " ".join(term.replace("\0", "").split())
    if not is_explainable(campaign):
        raise ValidationError(_("Only the default model can be told about its reasons."))
    if category not in campaign.game.options:
        raise ValidationError(_("Choose one of the campaign’s categories."))
    if source not in (ADDED, *SOURCES):
        raise ValidationError(_("Only a word or a name can be a reason."))
    if len(term) > MAX_TERM or not 0 < len(folded(term)) <= MAX_TERM:
        raise ValidationError(_("Write a word or a name, of 2 to %d letters.") % MAX_TERM)
    with transaction.atomic():
        reason, is_new = campaign.reasons.get_or_create(
            category=category, source=source, folded=folded(term), defaults={"term": term}
        )
        if campaign.reasons.count() > MOST_REASONS:
            raise ValidationError(
                _("A campaign can have %d reasons. Take one back first.") % MOST_REASONS
            )
        if is_new:
            retrain(reason, "gave a reason", by)
    return reason


def take_back(*, reason: Reason, by: User) -> None:
    with transaction.atomic():
        reason.delete()
        retrain(reason, "took back a reason", by)


def retrain(reason: Reason, verb: str, by: User) -> None:
    said = {"category": reason.category, "source": reason.source, "term": reason.term}
    record(by, verb, reason.campaign, **said)
    start_job("results.train", campaign_id=reason.campaign_id)
