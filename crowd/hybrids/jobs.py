"""The committee follows each training, and the side questions their companion's answers."""

from collections.abc import Iterator

from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from citystories.jobs.registry import Progress, every, job
from crowd.campaigns.lifecycle import pause_campaign
from crowd.campaigns.models import Campaign
from crowd.hybrids.choosing import uses
from crowd.hybrids.models import Committee, Loop, Nomination
from crowd.hybrids.side_questions import follow
from crowd.hybrids.study import how_far, study
from crowd.hybrids.switching import last_training, switch
from crowd.results.jobs import start_when_due
from mlcore.hybrids.choosing import LOOP, SWITCHING


@job("hybrids.switch", _("Choosing which items need people"), lane="model", priority=4)
def run_switching(*, campaign_id: int) -> Iterator[Progress]:
    for campaign in Campaign.objects.filter(pk=campaign_id):
        switch(campaign)
        yield Progress(1, 1)


@job("hybrids.study", _("Measuring how useful side questions are"), lane="model", priority=4)
def study_side_questions(*, campaign_id: int) -> Iterator[Progress]:
    for campaign in Campaign.objects.filter(pk=campaign_id):
        study(campaign)
        yield Progress(1, 1)


@job("hybrids.forget", _("Removing a deleted account’s suggested questions"))
def forget_nominations(*, user_id: int) -> Iterator[Progress]:
    """What an erased person wrote. A question that staff approved is theirs now, and stays."""
    Nomination.objects.filter(volunteer=user_id).delete()
    yield Progress(1, 1)


@every(3)
def follow_training() -> None:
    """It also notices a choice that was made through the campaign's settings."""
    for campaign in Campaign.objects.filter(Q(settings__hybrid=SWITCHING) | ~Q(committee=None)):
        committee = Committee.objects.defer("votes", "chart").filter(campaign=campaign).first()
        now = (last_training(campaign), campaign.game.shape)
        if committee is None or not uses(campaign, SWITCHING):
            if committee or uses(campaign, SWITCHING):
                start_when_due("hybrids.switch", campaign, None)
        elif (committee.model_version, committee.shape) != now:
            start_when_due("hybrids.switch", campaign, committee.next_at)


@every(3)
def follow_side_questions() -> None:
    for campaign in Campaign.objects.filter(Q(settings__hybrid=LOOP) | ~Q(loop=None)):
        loop = Loop.objects.get_or_create(campaign=campaign)[0]
        follow(loop)
        is_idle = not uses(campaign, LOOP) and loop.seen[:1] == [campaign.revision]
        if not is_idle and loop.seen != how_far(campaign, loop.companion):
            start_when_due("hybrids.study", campaign, loop.next_at)
    running = Campaign.objects.filter(status=Campaign.Status.RUNNING)
    for orphan in running.filter(settings__is_side=True, serves=None):
        pause_campaign(campaign=orphan, by=None)  # Its campaign has been deleted.
