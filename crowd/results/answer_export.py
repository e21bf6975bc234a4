"""A campaign's raw answers under pseudonyms, as `citystories aggregate` reads them."""

from collections.abc import Iterator
from functools import lru_cache

import orjson
from django.db.models import TextField
from django.db.models.functions import Cast
from django.http import StreamingHttpResponse
from django.utils.crypto import salted_hmac

from citystories.archive.downloads import attachment
from citystories.archive.models import value_text
from citystories.tables import csv_chunks
from citystories.tables.writing import Cell
from crowd.campaigns.models import Campaign, Purpose

COLUMNS = ("item", "worker", "label", "purpose", "seconds", "ambiguous", "saw_model")
BATCH = 5000


def answers_reply(campaign: Campaign) -> StreamingHttpResponse:
    chunks = map(str.encode, csv_chunks(COLUMNS, answer_rows(campaign)))
    return attachment(chunks, f"{campaign.slug}-answers.csv", "text/csv; charset=utf-8")


def answer_rows(campaign: Campaign) -> Iterator[list[Cell]]:
    """The answers that count. No time of day and no free text, which could tell who gave them."""

    @lru_cache(maxsize=10_000)
    def label(text: str) -> str | None:
        """Empty says that none applies, which "ambiguous" or a retired choice does not say."""
        value = orjson.loads(text)
        words = "; ".join(map(value_text, campaign.game.words(value)))
        return words if words or campaign.game.is_complete(value) else None

    @lru_cache(maxsize=100_000)
    def pseudonym(participation: int) -> str:
        """The same in every export of this campaign, and unrelated to those in another."""
        return "v-" + salted_hmac("answer-export", str(participation)).hexdigest()[:12]

    answers = (
        campaign.answers.filter(discount="")
        .exclude(purpose=Purpose.PRACTICE)
        .order_by("pk")
        .values_list(
            *("pk", "question__item__identifier", "question__subject", "participation"),
            *(Cast("value", TextField()), "purpose", "seconds", "is_ambiguous", "influence"),
        )
    )
    last = 0
    while batch := list(answers.filter(pk__gt=last)[:BATCH]):
        last = batch[-1][0]
        for _pk, item, subject, who, value, purpose, seconds, is_ambiguous, influence in batch:
            if label(value) is None:
                continue
            yield [
                f"{item}#{subject}" if subject else item,
                pseudonym(who),
                label(value),
                purpose,
                round(seconds, 1),
                "yes" if is_ambiguous else "no",
                "yes" if influence else "no",
            ]
