"""What volunteers may read of an item."""

from typing import Any

from crowd.campaigns.models import Campaign

MAX_TEXT = 4000


def shown_texts(
    campaign: Campaign, title: str, description: str, record: dict[str, str]
) -> dict[str, Any]:
    """The catalogue's text, as far as staff chose to show it."""
    columns = [
        name.removeprefix("column:") for name in campaign.shown if name.startswith("column:")
    ]
    return {
        "title": title[:MAX_TEXT] if "title" in campaign.shown else "",
        "description": description[:MAX_TEXT] if "description" in campaign.shown else "",
        "details": [
            {"name": name, "text": record[name][:MAX_TEXT]} for name in columns if record.get(name)
        ],
    }
