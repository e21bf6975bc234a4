import json
import re

import pytest
from django.db.models import F

from crowd.pairs.models import Player


class Tagger:
    """Plays live rounds over the API, and keeps all that it was sent."""

    def __init__(self, player):
        self.user, self.client, self.campaign = player.user, player.client, player.campaign
        self.plain, self.received, self.round = player, "", None

    def post(self, path, status=200, **body):
        response = self.client.post(f"/api/v1/{path}/", body)
        assert response.status_code == status, response.content
        self.received += response.content.decode()
        if status == 200:
            self.round = response.json()
        return response.json()

    def begin(self):
        return self.post(f"campaigns/{self.campaign.slug}/round")

    def move(self, kind, status=200, **body):
        return self.post(f"offers/{self.round['offer']['token']}/{kind}", status, **body)

    def say(self, *words):
        return [self.move("words", word=word) for word in words][-1]

    def refusal(self, word):
        return self.move("words", 400, word=word)["detail"]

    def finish(self):
        return self.move("finish")

    def play(self, *words):
        self.begin()
        self.say(*words)
        return self.finish()

    def look(self):
        response = self.client.get(f"/api/v1/campaigns/{self.campaign.slug}/round/")
        self.received += response.content.decode()
        return response.json()

    def event(self, last=""):
        text = self.client.get(self.round["stream"], HTTP_LAST_EVENT_ID=last).content.decode()
        self.received += text
        return (data := re.search("data: (.*)", text)) and json.loads(data[1])

    def befriend(self, other, status=200):
        code = other.look()["invitation"].split("/")[-2]
        return self.post(f"campaigns/{self.campaign.slug}/friend", status, code=code)

    @property
    def question(self):
        return self.plain.question(self.round["offer"])


@pytest.fixture
def tags_campaign(make_campaign):
    return lambda items=1, **options: make_campaign(items, game_name="tags", **options)


@pytest.fixture
def taggers(player):
    def make(campaign, names="ann bob", role="volunteer"):
        return [Tagger(player(campaign, name, role)) for name in names.split()]

    return make


@pytest.fixture
def later():
    """Let so many seconds pass for all players."""
    times = ("began_at", "ends_at", "seen_at")
    return lambda seconds: Player.objects.update(**{name: F(name) - seconds for name in times})
