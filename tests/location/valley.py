"""A made-up collection in the Valais, some of which the catalogue places."""

import random

from citystories.archive.models import Item
from citystories.jobs.queue import start_job
from citystories.jobs.runner import run_due
from crowd.campaigns.lifecycle import create_campaign, start_campaign


def place_of(item):
    rng = random.Random(item.identifier)
    latitude, longitude = rng.uniform(46.0, 46.5), rng.uniform(7.0, 7.8)
    return {"latitude": round(latitude, 4), "longitude": round(longitude, 4)}


def catalogue(collection, placed):
    for item in collection.items.order_by("pk")[:placed]:
        Item.objects.filter(pk=item.pk).update(
            **place_of(item), place="Savièse", title=f"Savièse, plate {item.identifier}"
        )
    return collection


def campaign_for(collection, **settings):
    campaign = create_campaign(
        collection=collection,
        by=None,
        slug=collection.slug,
        game_name="location",
        settings=settings,
        min_seconds=0,
    )
    start_campaign(campaign=campaign, by=None, audience="anyone")
    return campaign


def catch_up(campaign):
    for job in "results.refit", "results.republish":
        start_job(job, campaign_id=campaign.pk)
        run_due(inline=True)
    campaign.refresh_from_db()
