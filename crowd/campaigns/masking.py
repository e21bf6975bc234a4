"""What volunteers may read of an item."""

from typing import Any

from crowd.campaigns.models import Campaign, Question
from crowd.games.protocol import Context

MAX_TEXT = 4000


def shown_texts(
    campaign: Campaign, title: str, description: str, record: dict[str, str], context: Context
) -> dict[str, Any]:
    """The catalogue's text, as far as staff chose to show it and the game lets it be seen."""

    def masked(text: str) -> str:
        return campaign.game.mask(text[:MAX_TEXT], context)

    columns = [
        name.removeprefix("column:") for name in campaign.shown if name.startswith("column:")
    ]
    details = {name: masked(record[name]) for name in columns if record.get(name)}
    return {
        "title": masked(title) if "title" in campaign.shown else "",
        "description": masked(description) if "description" in campaign.shown else "",
        "details": [{"name": name, "text": text} for name, text in details.items() if text],
    }


def question_texts(campaign: Campaign, question: Question) -> dict[str, Any]:
    item = question.item
    return shown_texts(campaign, item.title, item.description, item.record, question.context)
