"""Where a picture can show only one thing, one that is found leaves the other rounds."""

from collections.abc import Iterator

from django.db import transaction
from django.db.models import Q

from citystories.jobs.queue import start_job
from citystories.jobs.registry import Progress
from crowd.campaigns.beliefs import reconsider
from crowd.campaigns.models import Campaign, Question

BATCH = 20
IS_FOUND = (
    Q(known__mark=1) | Q(final__mark=1) | Q(state=Question.State.SETTLED, belief__yes__gt=0.5)
)


def follow_soon(campaign: Campaign) -> None:
    if not campaign.settings["multiple"]:
        start_job("rapid.cascade", delay=5, campaign_id=campaign.pk)


def rule_out(campaign: Campaign) -> Iterator[Progress]:
    """A finding that is overturned brings the picture back."""
    asked = [entry["key"] for entry in campaign.settings["categories"] if not entry["retired"]]
    found = campaign.questions.filter(IS_FOUND, subject__in=asked)
    is_found = Q(item__in=found.values("item"))
    needless = campaign.questions.filter(
        is_found, state=Question.State.OPEN, answer_count=0, ruling__isnull=True
    )
    needed = campaign.questions.filter(ruling__isnull=False).exclude(is_found)
    for questions, ruling in ((needless, {"yes": round(1 - campaign.accuracy, 4)}), (needed, None)):
        pks = list(questions.order_by("pk").values_list("pk", flat=True))
        for start in range(0, len(pks), BATCH):
            with transaction.atomic():
                for pk in pks[start : start + BATCH]:
                    Question.objects.filter(pk=pk).update(ruling=ruling)
                    reconsider(campaign, pk)
            yield Progress(start, len(pks))
