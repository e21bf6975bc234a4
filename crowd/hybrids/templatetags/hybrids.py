"""What other pages show of the hybrid models."""

from typing import Any

from django import template
from django.utils.formats import number_format

from crowd.campaigns.models import Campaign
from crowd.games.categories import Categories
from crowd.hybrids.choosing import USUAL_WEIGHTS, WORDING, recommend, uses
from crowd.hybrids.forms import WeightsForm
from crowd.hybrids.models import Committee, Loop, Nomination
from crowd.hybrids.side_questions import companion_of
from mlcore.hybrids.choosing import LOOP, SWITCHING

register = template.Library()


@register.filter
def hybrid_name(campaign: Campaign) -> str:
    """Empty for a campaign that has no such choice."""
    game = campaign.game
    return (
        str(WORDING[game.hybrid].name) if isinstance(game, Categories) and game.has_hybrids else ""
    )


@register.filter
def points(share: float) -> str:
    """A difference of shares, with its sign."""
    value = round(100 * share)
    return ("+" if value > 0 else "−" if value < 0 else "") + number_format(abs(value))


@register.inclusion_tag("hybrids/choice_form.html")
def hybrid_choice(campaign: Campaign) -> dict[str, Any]:
    return {
        "campaign": campaign,
        "form": WeightsForm(initial=USUAL_WEIGHTS),
        "advice": recommend(**USUAL_WEIGHTS),
        "ticked": campaign.settings.get("hybrid"),
    }


@register.inclusion_tag("hybrids/notice.html")
def hybrid_notice(campaign: Campaign) -> dict[str, Any]:
    """For the dashboard: what the chosen way still needs of staff."""
    in_loop = uses(campaign, LOOP)
    picked = Committee.objects.filter(campaign=campaign, t__isnull=False)
    serves = Loop.objects.filter(companion=campaign).select_related("campaign")
    return {
        "campaign": campaign,
        "needs_point": uses(campaign, SWITCHING) and not picked.exists(),
        "needs_questions": in_loop and not companion_of(campaign),
        "has_ideas": in_loop
        and campaign.nominations.filter(status=Nomination.Status.WAITING).exists(),
        "serves": campaign.settings.get("is_side") and serves.first(),
    }


@register.inclusion_tag("hybrids/other_ways.html")
def other_ways_to_help(campaign: Campaign) -> dict[str, Any]:
    if not (uses(campaign, LOOP) and campaign.is_running):
        return {}
    companion = companion_of(campaign)
    return {
        "campaign": campaign,
        "has_questions": companion and companion.is_running,
        "has_pairs": campaign.confused_pairs.filter(is_current=True).exists(),
    }
