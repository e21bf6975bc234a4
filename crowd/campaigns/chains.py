"""One campaign's settled results choose the items of the next."""

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from citystories.archive.models import Statement
from crowd.campaigns.models import Campaign, Question

State, Status = Question.State, Statement.Status


def followers_of(campaign: Campaign) -> QuerySet[Campaign]:
    named = Q(follows=campaign.slug) | Q(follows__startswith=f"{campaign.slug}:")
    return Campaign.objects.filter(named, collection=campaign.collection_id)


def source_of(campaign: Campaign) -> Campaign | None:
    slug = campaign.follows.partition(":")[0]
    return campaign.collection.campaigns.filter(slug=slug).first() if slug else None


def choices_for(campaign: Campaign) -> dict[str, str]:
    """With what it follows already, even if that category has been retired since."""
    stored = Campaign.objects.filter(pk=campaign.pk or 0).exclude(follows="")
    choices = {text: text for text in stored.values_list("follows", flat=True)}
    for other in campaign.collection.campaigns.exclude(pk=campaign.pk or 0).order_by("pk"):
        if other.settings.get("is_side"):  # Side questions have no results of their own.
            continue
        choices[other.slug] = _("%s: any result") % other
        options = other.game.options.items()
        choices |= {f"{other.slug}:{key}": f"{other}: {name}" for key, name in options}
    return choices


def check_chain(campaign: Campaign) -> None:
    source, passed = source_of(campaign), {campaign.slug}
    while source:
        if source.slug in passed:
            refusal = _("That would be a loop: each campaign would wait for its own results.")
            raise ValidationError({"follows": refusal})
        passed.add(source.slug)
        source = source_of(source)
    if campaign.follows and campaign.follows not in (choices := choices_for(campaign)):
        advice = _("Choose among: %s.") % ", ".join(choices)
        raise ValidationError({"follows": advice if choices else _("There is no other campaign.")})


def led_to(campaign: Campaign) -> Q:
    """An item comes once its result is settled, and stays as long as the result does."""
    if (source := source_of(campaign)) is None:
        return Q()
    results = Statement.objects.filter(
        scheme=source.slug, status__in=(Status.SUGGESTED, Status.ACCEPTED)
    ).exclude(value="")
    if key := campaign.follows.partition(":")[2]:
        results = results.filter(value=source.game.options.get(key, ""))
    settled = source.questions.filter(state__in=(State.SETTLED, State.REVIEWED))
    begun = Question.objects.filter(campaign=campaign.pk or 0).exclude(state=State.DROPPED)
    return Q(pk__in=results.values("item")) & (
        Q(pk__in=settled.values("item")) | Q(pk__in=begun.values("item"))
    )
