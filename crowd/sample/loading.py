"""Load and remove the sample. Its simulated volunteers play as people do."""

import random
import tempfile
from pathlib import Path

from django.core.exceptions import ValidationError
from django.utils import translation
from django.utils.translation import gettext as _

from citystories.accounts.models import Event, User, record
from citystories.archive.collections import delete_collection
from citystories.archive.importing.runs import import_now
from citystories.archive.models import Collection, Visibility
from citystories.jobs.queue import start_job
from citystories.jobs.runner import run_now
from crowd.campaigns.known import set_known
from crowd.campaigns.lifecycle import create_campaign, start_campaign, update_campaign
from crowd.campaigns.models import Audience, Campaign, Offer, Question
from crowd.play import turns
from crowd.sample import games
from crowd.sample.decks import add_decks
from crowd.sample.postcards import POSTCARDS, Postcard, write_sample
from crowd.sample.translations import add_translations

SLUG = "sample"
LOADED = "loaded the sample"
EXAMPLES = 3
KNOWN = 24
# Each simulated volunteer: their chance of getting one category wrong, and how much they play.
SIMULATED = ((0.03, 22), (0.06, 18), (0.10, 14), (0.14, 10))
ANSWERS_IN_GAMES = 6


def was_ever_loaded() -> bool:
    return Event.objects.filter(verb=LOADED).exists()


def load_sample() -> Campaign:
    existing = Collection.objects.filter(slug=SLUG).first()
    if existing and not existing.is_sample:
        raise ValidationError(_("A collection of your own is called “%s” already.") % SLUG)
    with translation.override("en"):  # Whoever loads it, its originals are English.
        return complete_sample(existing)


def complete_sample(existing: Collection | None) -> Campaign:
    if existing is None:
        existing = Collection.objects.create(
            slug=SLUG,
            title="Drawn postcards (sample)",
            description="Imagined scenes at real places. City-Stories drew them itself.",
            visibility=Visibility.PUBLIC,
            is_sample=True,
        )
    categories = existing.campaigns.filter(game_name="categories").order_by("pk")
    if started := categories.exclude(status=Campaign.Status.DRAFT).first():
        return started
    with tempfile.TemporaryDirectory() as folder:
        import_now(write_sample(Path(folder), games.with_gaps()), slug=SLUG, media=folder)
    existing.refresh_from_db()
    others = games.add_games(existing)  # The home page shows the newest first.
    campaign = categories.first() or create_campaign(
        collection=existing,
        by=None,
        slug="" if Campaign.objects.filter(slug=SLUG).exists() else SLUG,
        title="Sixty drawn postcards",
        instructions="Tap every category that fits the picture. These postcards are drawings, made "
        "for trying City-Stories, and the volunteers before you were simulated.",
    )
    add_decks(existing)
    rng = random.Random(1)
    add_known_answers(campaign, rng)
    everything = [name for name, _description in campaign.game.prompts]

    def tick(card: Postcard, error: float, rng: random.Random) -> list[str]:
        return [name for name in everything if (name in card.categories) != (rng.random() < error)]

    start_played(campaign, tick, rng)
    for name, guess in games.GUESSES.items():
        start_played(others[name], guess, rng, answers_each=ANSWERS_IN_GAMES)
    start_campaign(campaign=others["tags"], by=None, audience=Audience.ANYONE)
    games.start_validator(others["validator"], guessing=campaign)
    add_translations(existing)
    record(None, LOADED, existing)
    return campaign


def start_played(
    campaign: Campaign, guess: games.Guess, rng: random.Random, *, answers_each: int = 0
) -> None:
    drawn, usual_seconds = {card.identifier: card for card in POSTCARDS}, campaign.min_seconds
    update_campaign(campaign=campaign, by=None, min_seconds=0)
    start_campaign(campaign=campaign, by=None, audience=Audience.ANYONE)
    for number, (error, answers) in enumerate(SIMULATED, 1):
        volunteer = simulated(number)
        for _answer in range(answers_each or answers):
            for offer in turns.deal(campaign=campaign, volunteer=volunteer).hand:
                card = drawn[Offer.objects.get(token=offer["token"]).question.item.identifier]
                value = guess(card, error, rng)
                turns.answer(token=offer["token"], volunteer=volunteer, value=value)
    update_campaign(campaign=campaign, by=None, min_seconds=usual_seconds)
    run_now(start_job("results.refit", campaign_id=campaign.pk))
    run_now(start_job("results.publish", collection_id=campaign.collection_id))


def add_known_answers(campaign: Campaign, rng: random.Random) -> None:
    questions = {q.item.identifier: q for q in campaign.questions.select_related("item")}
    for index, card in enumerate(rng.sample(POSTCARDS, KNOWN)):
        question = questions[card.identifier]
        set_known(
            question=question,
            value=campaign.game.clean(list(card.categories)),
            by=None,
            source=Question.Known.CATALOGUE,
            explanation=card.explanation,
        )
        Question.objects.filter(pk=question.pk).update(is_example=index < EXAMPLES)


def simulated(number: int) -> User:
    # People cannot choose a name with a space, so this one is never taken.
    return User.objects.get_or_create(
        username=f"Simulated volunteer {number}",
        defaults={"is_simulated": True, "is_trusted": True, "password": "!"},
    )[0]


def remove_sample(*, by: User | None) -> None:
    for collection in Collection.objects.filter(is_sample=True):
        delete_collection(collection=collection, by=by)
    User.objects.filter(is_simulated=True, participations=None).delete()
