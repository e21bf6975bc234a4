"""A campaign about made-up harbour and hill pictures. Half of the titles give the answer away."""

import pytest

from citystories.archive.models import Item
from citystories.jobs.queue import start_job
from crowd.campaigns.known import set_known
from crowd.hybrids.jobs import follow_side_questions, follow_training
from crowd.quality.status import set_rules

TITLES = ["Boats at the quay", "Snow on the summit", "Old view", "Old view"]


class Town:
    def __init__(self, campaign, staff, run_jobs):
        self.campaign, self.staff, self.run_jobs = campaign, staff, run_jobs

    @staticmethod
    def truth(item):
        return ["harbour", "hill"][int(item.identifier) % 2]

    @staticmethod
    def is_easy(item):
        return int(item.identifier) % 4 < 2

    def call(self, method, route, status=200, **body):
        address = f"/api/v1/campaigns/{self.campaign.slug}/{route}/"
        response = getattr(self.staff, method)(address, body)
        assert response.status_code == status, response.content
        self.campaign.refresh_from_db()
        return response.json() if response.content else None

    def catch_up(self):
        """As the schedule would, but without its rests."""
        start_job("results.train", campaign_id=self.campaign.pk)
        self.run_jobs()
        for model in ("committee", "loop"):
            table = self.campaign._meta.get_field(model).related_model
            table.objects.update(next_at=None)
        follow_training()
        follow_side_questions()
        self.run_jobs()
        self.campaign.refresh_from_db()

    def play(self, player, say=None, most=1000):
        """`say(item, offer)` is the answer; the truth if not given. Gives (question, offer)s."""
        met, offer = [], player.offer()
        while offer and len(met) < most:
            question = player.question(offer)
            met.append((question, offer))
            value = say(question.item, offer) if say else [self.truth(question.item)]
            offer = player.answer(offer, value)["next"]
        return met


@pytest.fixture
def make_town(make_campaign, archivist, api, run_jobs):
    def make(items=60, known=40, gold_share=0, **options):
        settings = {"categories": ["harbour", "hill"], "multiple": False}
        campaign = make_campaign(items, settings=settings | options.pop("settings", {}), **options)
        for item in Item.objects.filter(collection=campaign.collection):
            Item.objects.filter(pk=item.pk).update(title=TITLES[int(item.identifier) % 4])
        for question in campaign.questions.select_related("item").order_by("item")[:known]:
            set_known(
                question=question, value=campaign.game.clean(Town.truth(question.item)), by=None
            )
        set_rules(campaign=campaign, by=None, gold_share=gold_share)
        return Town(campaign, api(archivist), run_jobs)

    return make


@pytest.fixture
def regular(player):
    """A volunteer who takes no quiz."""

    def make(campaign, name="regular"):
        made = player(campaign, name)
        made.user.is_trusted = True
        made.user.save()
        return made

    return make
