"""What a volunteer receives of an offer. It is the same for gold and for real questions, and
holds nothing that leads to the item."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from django.urls import reverse

from crowd.campaigns import sql
from crowd.campaigns.masking import shown_texts
from crowd.campaigns.models import Campaign

Card = dict[str, Any]


@cache
def photo_path() -> str:
    return reverse("play:photo", args=["TOKEN"]).replace("TOKEN", "{}")


def cards(campaign: Campaign, tokens: Sequence[str]) -> list[Card]:
    if not tokens:
        return []
    columns = any(name.startswith("column:") for name in campaign.shown)
    guess = "q.prior" if campaign.game.is_guided else "CASE WHEN o.shows_guess THEN o.guess END"
    found = sql.rows(
        "SELECT o.token, o.revision, i.cover_id, i.title, i.description, q.context,"
        f" {guess}, {'i.record' if columns else 'NULL'}"
        " FROM campaigns_offer o"
        " JOIN campaigns_question q ON q.id = o.question_id JOIN archive_item i ON i.id = q.item_id"
        f" WHERE o.token IN ({sql.marks(tokens)})",
        *tokens,
    )
    made = {}
    for token, revision, cover, title, description, *stored in found:
        context, prior, record = map(sql.loads, stored)
        made[token] = {
            "token": token,
            "revision": revision,
            "media_url": photo_path().format(token) if cover else None,
            "ask": campaign.worded.card(context, prior),
            **shown_texts(campaign, title, description, record or {}, context),
        }
    return [made[token] for token in tokens]
