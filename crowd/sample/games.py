"""The sample's campaigns of the other games, and the gaps in its catalogue that they fill."""

import random
import re
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from citystories.archive.models import Collection
from citystories.jobs.queue import start_job
from citystories.jobs.runner import run_now
from crowd.campaigns.lifecycle import create_campaign, start_campaign
from crowd.campaigns.models import Audience, Campaign
from crowd.campaigns.questions import add_questions
from crowd.sample.postcards import POSTCARDS, Postcard

DRAWN = "These postcards are drawings, made for trying City-Stories."
TITLES = {
    "validator": "Is the machine right?",
    "tags": "Do you see what they see?",
    "location": "Where is this?",
    "year": "When was this?",
}
SETTINGS = {"year": {"first": 1880, "last": 1999}}


def with_gaps() -> tuple[Postcard, ...]:
    """A third of the cards lack their date, and another third their place."""
    gaps: tuple[dict[str, Any], ...] = (
        {},
        {"date": ""},
        {"place": "", "latitude": None, "longitude": None},
    )
    return tuple(replace(card, **gaps[n % len(gaps)]) for n, card in enumerate(POSTCARDS))


def add_games(collection: Collection) -> dict[str, Campaign]:
    """Drafts, by game. Calling it again changes nothing."""
    return {
        game: collection.campaigns.filter(game_name=game).first()
        or create_campaign(
            collection=collection,
            by=None,
            game_name=game,
            title=title,
            instructions=DRAWN,
            settings=SETTINGS.get(game),
        )
        for game, title in TITLES.items()
    }


def start_validator(validator: Campaign, *, guessing: Campaign) -> None:
    """It checks the categories that the model guesses, so that has to be trained first."""
    run_now(start_job("results.train", campaign_id=guessing.pk))
    deque(add_questions(validator), maxlen=0)
    start_campaign(campaign=validator, by=None, audience=Audience.ANYONE)


def guess_year(card: Postcard, error: float, rng: random.Random) -> Any:
    year = int(re.findall(r"\d{4}", card.date)[0])
    middle = min(max(year + round(rng.gauss(0, 40 * error)), 1885), 1990)
    return {"from": middle - 5, "to": middle + 5}


def guess_place(card: Postcard, error: float, rng: random.Random) -> Any:
    return {
        name: getattr(card, name) + rng.gauss(0, error / 2) for name in ("latitude", "longitude")
    }


Guess = Callable[[Postcard, float, random.Random], Any]
GUESSES: dict[str, Guess] = {"year": guess_year, "location": guess_place}
