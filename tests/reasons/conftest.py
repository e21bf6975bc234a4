import random
import string

import pytest

from citystories.archive.models import Item
from citystories.jobs.queue import start_job
from tests.campaign_fixtures import truth_of

WORDS = ["glass", "plate", "print", "view", "copy", "faded", "small", "card", "album", "sepia"]


class Desk:
    """An archivist's calls about one campaign."""

    def __init__(self, campaign, client, run_jobs):
        self.campaign, self.client, self.run_jobs = campaign, client, run_jobs
        self.base = f"/api/v1/campaigns/{campaign.slug}/"

    def train(self, job="results.train"):
        start_job(job, campaign_id=self.campaign.pk)
        self.run_jobs()

    def question(self, number):
        return self.campaign.questions.get(item__identifier=f"{number:04}")

    def ask(self, number):
        return self.client.get(f"{self.base}why/{self.question(number).pk}/")

    def why(self, number):
        self.ask(number)
        self.run_jobs()
        return self.ask(number).json()

    def pulls(self, number, key):
        case = next(case for case in self.why(number)["categories"] if case["key"] == key)
        return {part["term"]: part["pull"] for part in case["parts"]}

    def tell(self, category, source, term):
        body = {"category": category, "source": source, "term": term}
        return self.client.post(f"{self.base}reasons/", body)


@pytest.fixture
def desk(make_campaign, api, archivist, run_jobs):
    """40 labelled items and four more. One photographer, Müller, took every labelled person."""
    campaign = make_campaign(items=44, known=40)
    items, rng = list(Item.objects.order_by("identifier")), random.Random(0)
    for item in items:
        other = "".join(rng.choices(string.ascii_lowercase, k=7)).title()
        words = " ".join(rng.sample(WORDS, rng.randint(1, 8)))
        item.title = f"Old {words} by {'Müller' if 'person' in truth_of(item) else other}"
    items[40].title, items[41].title = "Old harbour by Müller", "The Goose Fair"
    Item.objects.bulk_update(items, ["title"])
    return Desk(campaign, api(archivist), run_jobs)
