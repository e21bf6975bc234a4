import pytest

from citystories.jobs.queue import start_job
from citystories.jobs.runner import run_now
from crowd.campaigns.models import Offer
from crowd.quality.models import Standing
from crowd.quality.status import set_rules
from tests.campaign_fixtures import CATEGORIES, truth_of


@pytest.fixture
def without_quiz(make_campaign):
    def make(**options):
        campaign = make_campaign(**options)
        set_rules(campaign=campaign, by=None, quiz_length=0)
        return campaign

    return make


@pytest.fixture
def review():
    """Do what the schedule would once these answers have come."""

    def run(campaign):
        run_now(start_job("quality.review", campaign_id=campaign.pk))
        for pk in campaign.participations.values_list("pk", flat=True):
            run_now(start_job("quality.recount", participation_id=pk))
        run_now(start_job("play.bonuses", campaign_id=campaign.pk))

    return run


def purpose(offer):
    return Offer.objects.get(token=offer["token"]).purpose


def standing(who):
    return Standing.objects.get(
        participation__volunteer=who.user, participation__campaign=who.campaign
    )


def opposite(who, offer):
    return [name for name in CATEGORIES if name not in truth_of(who.question(offer).item)]


def take_round(who, value=None):
    """Answer to the end of a quiz or of practice. Gives the replies."""
    replies = [who.answer(who.offer(), value)]
    while not replies[-1]["result"]:
        replies.append(who.answer(replies[-1]["next"], value))
    return replies


def reach_gold(who):
    offer = who.offer()
    while purpose(offer) != "gold":
        offer = who.answer(offer)["next"]
    return offer


def get_paused(who):
    offer = who.offer()
    while offer:
        reply = who.answer(offer, opposite(who, offer))
        offer = reply["next"]
    assert reply["stage"] == "paused"
