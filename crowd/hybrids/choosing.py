"""Recommend one of the three hybrid models, say why, and set a campaign to one."""

from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.utils.text import get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from citystories.accounts.models import User
from citystories.jobs.queue import start_job
from crowd.campaigns.lifecycle import update_campaign
from crowd.campaigns.models import Campaign
from crowd.games.categories import Categories
from mlcore.hybrids.choosing import CRITERIA, JOINT, LOOP, SWITCHING, rank_hybrids

MOST_WEIGHT = 10
USUAL_WEIGHTS = {"accuracy": 5, "effort": 4, "time": 1}
CRITERION_NAMES = {
    "accuracy": gettext_lazy("accuracy"),
    "effort": gettext_lazy("little effort"),
    "time": gettext_lazy("quick results"),
}


class Wording(NamedTuple):
    name: StrOrPromise
    summary: StrOrPromise
    accuracy: StrOrPromise
    effort: StrOrPromise
    time: StrOrPromise


WORDING = {
    JOINT: Wording(
        gettext_lazy("Joint prediction"),
        gettext_lazy("People see every item, and the model’s opinion is weighed in with theirs."),
        gettext_lazy("People and model catch each other’s mistakes."),
        gettext_lazy("Each item takes only as many answers as it needs."),
        gettext_lazy("Every result waits for a volunteer."),
    ),
    SWITCHING: Wording(
        gettext_lazy("Confidence switching"),
        gettext_lazy("Three models settle the items that they are sure of. People get the rest."),
        gettext_lazy("Where the models are sure and wrong, no volunteer notices."),
        gettext_lazy("Volunteers see only the hard items."),
        gettext_lazy("The easy items are settled at once."),
    ),
    LOOP: Wording(
        gettext_lazy("Human in the loop"),
        gettext_lazy("Volunteers also answer yes/no side questions, which teach the model."),
        gettext_lazy("The model learns what only people notice."),
        gettext_lazy("Side questions take the most of volunteers’ time."),
        gettext_lazy("The model can judge an item as soon as its side questions are answered."),
    ),
}


def game_of(campaign: Campaign) -> Categories:
    if not isinstance(campaign.game, Categories) or not campaign.game.has_hybrids:
        raise ValidationError(_("This is for campaigns that sort items into flat categories."))
    return campaign.game


def uses(campaign: Campaign, hybrid: str) -> bool:
    game = campaign.game
    return isinstance(game, Categories) and game.has_hybrids and game.hybrid == hybrid


def require(campaign: Campaign, hybrid: str) -> None:
    if game_of(campaign).hybrid != hybrid:
        raise ValidationError(_("Choose “%s” for this campaign first.") % WORDING[hybrid].name)


def recommend(*, accuracy: float, effort: float, time: float) -> dict[str, Any]:
    """Each argument says how much that matters."""
    weights = dict(zip(CRITERIA, (accuracy, effort, time), strict=True))
    ranking = rank_hybrids(list(weights.values()))
    best, wording = ranking[0], WORDING[ranking[0].hybrid]
    foremost = [name for name in CRITERIA if weights[name] == max(weights.values())]
    named = [str(CRITERION_NAMES[name]) for name in foremost]
    reason = [
        _("All three matter to you alike.")
        if len(foremost) == len(CRITERIA)
        else _("You care most about %s.") % get_text_list(named, _("and"))
    ]
    by_merit = sorted(CRITERIA, key=lambda name: -best.parts[name])
    merits = [name for name in foremost if best.parts[name] >= 0]
    merits += [name for name in by_merit if best.parts[name] > 0 and name not in foremost]
    reason += [str(getattr(wording, name)) for name in merits]
    if best.parts[by_merit[-1]] < 0:
        reason.append(_("The drawback: %s") % getattr(wording, by_merit[-1]))
    return {
        "recommended": best.hybrid,
        "name": str(wording.name),
        "reason": " ".join(reason),
        "ranking": [
            {
                "hybrid": ranked.hybrid,
                "name": str(WORDING[ranked.hybrid].name),
                "summary": str(WORDING[ranked.hybrid].summary),
                "score": round(ranked.score, 3),
            }
            for ranked in ranking
        ],
    }


def choose_hybrid(*, campaign: Campaign, hybrid: str, by: User | None) -> None:
    """At any time. What a committee settled goes back to people when switching ends."""
    before = game_of(campaign).hybrid
    update_campaign(campaign=campaign, by=by, settings={"hybrid": hybrid})
    if SWITCHING in (before, hybrid):
        start_job("hybrids.switch", campaign_id=campaign.pk)
    if LOOP in (before, hybrid):
        start_job("hybrids.study", campaign_id=campaign.pk)
