"""A made-up collection in which some items are dated."""

from citystories.archive.models import Item
from crowd.campaigns.lifecycle import create_campaign, start_campaign


def year_of(item):
    return 1885 + int(item.identifier) * 37 % 70


def span(middle, reach=0):
    return {"from": middle - reach, "to": middle + reach}


def date(collection, count):
    """Catalogue the first items' years. Every item's title names its year."""
    items = list(collection.items.order_by("identifier"))
    for item in items:
        item.title = f"Market day, {year_of(item)}"
    for item in items[:count]:
        item.year_from = item.year_to = year_of(item)
        item.date = item.record["area"] = str(year_of(item))
    Item.objects.bulk_update(items, ["title", "date", "year_from", "year_to", "record"])
    return collection


def year_campaign(collection, **options):
    campaign = create_campaign(
        collection=collection, by=None, slug="town", game_name="year", min_seconds=0, **options
    )
    start_campaign(campaign=campaign, by=None, audience="anyone")
    return campaign
