import pytest

from crowd.campaigns.known import set_known
from crowd.campaigns.models import Offer
from crowd.quality.status import set_rules
from tests.campaign_fixtures import truth_of


def shows(question):
    return question.context in truth_of(question.item)


class Viewer:
    """Plays rapid rounds with a token, and never errs."""

    def __init__(self, client, campaign, delay):
        self.client, self.campaign, self.delay = client, campaign, delay

    def ask(self, **wish):
        return self.client.post(f"/api/v1/campaigns/{self.campaign.slug}/rapid/", wish)

    def deal(self, **wish):
        return self.ask(**wish).json()["round"]

    def questions(self, dealt):
        return [Offer.objects.get(token=p["token"]).question for p in dealt["pictures"]]

    def report(self, dealt):
        tokens = [picture["token"] for picture in dealt["pictures"]]
        targets = [n for n, question in enumerate(self.questions(dealt)) if shows(question)]
        if dealt["pace"] == "grid":
            shown = [{"token": token} for token in tokens]
            return {"shown": shown, "picked": [tokens[n] for n in targets], "until": 9000}
        ms = dealt["frame_ms"]
        return {
            "shown": [{"token": token, "at": n * ms, "ms": ms} for n, token in enumerate(tokens)],
            "taps": [n * ms + self.delay for n in targets],
            "until": len(tokens) * ms + dealt["reaction_ms"],
        }

    def send(self, dealt, **changes):
        report = self.report(dealt) | changes
        return self.client.post(f"/api/v1/rapid-rounds/{dealt['token']}/", report)

    def play(self, **wish):
        """Until nothing is left. Gives the rounds."""
        rounds = []
        while dealt := self.deal(**wish):
            assert self.send(dealt).status_code == 200
            rounds.append(dealt)
        return rounds


@pytest.fixture
def make_rapid(make_campaign):
    def make(items=20, known=0, categories=("person",), quiz=0, multiple=True, **options):
        settings = {"categories": list(categories), "multiple": multiple}
        campaign = make_campaign(items, game_name="rapid", settings=settings, **options)
        for question in campaign.questions.order_by("pk")[:known]:
            set_known(question=question, value=campaign.game.clean(shows(question)), by=None)
        set_rules(campaign=campaign, by=None, quiz_length=quiz)
        return campaign

    return make


@pytest.fixture
def viewer(make_user, api):
    def make(campaign, name="viewer", delay=378, **fields):
        user = make_user(name)
        type(user).objects.filter(pk=user.pk).update(**fields)
        return Viewer(api(user), campaign, delay)

    return make
