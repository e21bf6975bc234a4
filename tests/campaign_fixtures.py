"""Small campaigns, and volunteers who play them over the API."""

import io
import random

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from PIL import Image

from citystories.archive.models import Collection, Item, Media
from crowd.campaigns.known import set_known
from crowd.campaigns.lifecycle import create_campaign, start_campaign
from crowd.campaigns.models import Offer

CATEGORIES = {"place": 0.63, "object": 0.35, "person": 0.22, "event": 0.10, "tradition": 0.05}


def truth_of(item):
    """The categories that this made-up item has: seeded by its identifier, never none."""
    rng = random.Random(item.identifier)
    return [name for name, share in CATEGORIES.items() if rng.random() < share] or ["place"]


@pytest.fixture
def make_collection(db):
    def make(items=12, slug="town", **fields):
        columns = ["id", "title", "area", "labels"]
        collection = Collection.objects.create(slug=slug, title="Town", columns=columns, **fields)
        picture = io.BytesIO()
        Image.new("RGB", (60, 40), "tan").save(picture, "JPEG")
        name = default_storage.save(f"{slug}.jpg", ContentFile(picture.getvalue()))
        made = [
            Item(collection=collection, identifier=f"{number:04}", title=f"Plate {number}")
            for number in range(items)
        ]
        for number, item in enumerate(made):
            cells = [item.identifier, item.title, ("north", "south")[number % 2]]
            item.record = dict(zip(columns, [*cells, "; ".join(truth_of(item))], strict=True))
        Item.objects.bulk_create(made)
        covers = [
            Media(item=i, name="a.jpg", web=name, thumb=name, width=60, height=40) for i in made
        ]
        for item, cover in zip(made, Media.objects.bulk_create(covers), strict=True):
            item.cover = cover
        Item.objects.bulk_update(made, ["cover"])
        return collection

    return make


@pytest.fixture
def make_campaign(make_collection):
    """A running campaign whose first `known` items have their `truth_of` as known answer."""

    def make(items=12, known=0, audience="anyone", slug="town", start=True, **options):
        options.setdefault("min_seconds", 0)
        collection = make_collection(items, slug)
        campaign = create_campaign(collection=collection, by=None, slug=slug, **options)
        for question in campaign.questions.select_related("item").order_by("item")[:known]:
            value = campaign.game.clean(truth_of(question.item))
            set_known(question=question, value=value, by=None)
        if start:
            start_campaign(campaign=campaign, by=None, audience=audience)
        return campaign

    return make


class Player:
    def __init__(self, user, client, campaign):
        self.user, self.client, self.campaign = user, client, campaign

    def offer(self):
        response = self.client.post(f"/api/v1/campaigns/{self.campaign.slug}/offers/")
        assert response.status_code in (200, 204), response.content
        return response.json() if response.status_code == 200 else None

    def move(self, offer, kind, **body):
        return self.client.post(f"/api/v1/offers/{offer['token']}/{kind}/", body)

    def question(self, offer):
        return Offer.objects.get(token=offer["token"]).question

    def answer(self, offer, value=None, **body):
        """Answer with `value`, or else rightly. Gives the reply."""
        value = truth_of(self.question(offer).item) if value is None else value
        response = self.move(offer, "answer", value=value, **body)
        assert response.status_code == 200, response.content
        return response.json()

    def play(self, value=None, most=10_000, **body):
        """Answer until nothing is left. Gives the offers."""
        offers, offer = [], self.offer()
        while offer and len(offers) < most:
            offers.append(offer)
            offer = self.answer(offer, value, **body)["next"]
        return offers


@pytest.fixture
def player(make_user, api):
    def make(campaign, name="player", role="volunteer"):
        user = make_user(name, role)
        return Player(user, api(user), campaign)

    return make
