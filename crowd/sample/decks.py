"""The sample's play-cards. They belong to its collection, and go with it."""

from citystories.archive.models import Collection
from crowd.decks.building import add_items
from crowd.sample.postcards.catalogue import POSTCARDS, TOPICS


def add_decks(collection: Collection) -> None:
    """One deck for each of the drawn postcards' topics. Calling it again changes nothing."""
    built = set(collection.decks.values_list("key", flat=True))
    for topic in (topic for topic in TOPICS if topic not in built):
        names = [card.identifier for card in POSTCARDS if card.topic == topic]
        items = collection.items.filter(identifier__in=names).values("pk")
        add_items(topic=topic.capitalize(), collection=collection, items=items, by=None)
