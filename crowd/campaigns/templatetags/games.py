import json
from typing import Any

from django import template
from django.urls import reverse

from citystories.archive.models import Item
from crowd.games.protocol import Game

register = template.Library()


@register.inclusion_tag("games/staff_controls.html")
def game_controls(game: Game, ask: Any, media_url: str, chosen: Any = None) -> dict[str, Any]:
    """A game's controls in a form of a staff page, starting on the value `chosen`."""
    chosen = None if chosen == "" else chosen
    start = {"offer": {"ask": ask, "media_url": media_url or None}, "value": chosen}
    return {"game": game, "chosen": chosen, "start": json.dumps(start), "is_staff": True}


@register.filter
def cover_url(item: Item) -> str:
    return reverse("archive:media", args=[item.cover_id, "web"]) if item.cover_id else ""


@register.filter
def as_json(value: Any) -> str:
    return json.dumps(value)
