import random

import pytest

from crowd.campaigns.beliefs import reconsider
from crowd.campaigns.models import Answer, Participation
from tests.campaign_fixtures import CATEGORIES, truth_of


class Desk:
    """An archivist's pages and API calls about the campaign `town`."""

    def __init__(self, client, api):
        self.client, self.api = client, api

    def page(self, path="", **query):
        response = self.client.get(f"/studio/campaigns/town/{path}", query, follow=True)
        assert response.status_code == 200
        return response

    def submit(self, path, **fields):
        response = self.client.post(f"/studio/campaigns/town/{path}", fields, follow=True)
        assert response.status_code == 200
        return response

    def call(self, method, path="", expect=200, **body):
        response = getattr(self.api, method)(f"/api/v1/campaigns/town/{path}", body)
        assert response.status_code == expect, response.content
        return response.json() if response.content else None


@pytest.fixture
def desk(client, api, archivist):
    client.force_login(archivist)
    return Desk(client, api(archivist))


@pytest.fixture
def simulate(make_user):
    """A simulated volunteer answers about `questions`: with `value`, or rightly but for slips."""

    def answer(campaign, name, questions=None, value=None, slips=0.0, **fields):
        campaign.refresh_from_db()
        rng = random.Random(name)
        who = Participation.objects.create(campaign=campaign, volunteer=make_user(name))
        if questions is None:
            questions = campaign.questions.filter(known__isnull=True).order_by("pk")
        for question in questions:
            truth = truth_of(question.item)
            said = value or [c for c in CATEGORIES if (c in truth) != (rng.random() < slips)]
            Answer.objects.create(
                campaign=campaign,
                question=question,
                participation=who,
                value=campaign.game.clean(said),
                **fields,
            )
            reconsider(campaign, question.pk)
        who.answered = len(questions)
        who.save()

    return answer
