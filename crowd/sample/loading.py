"""Load and remove the sample. Its simulated volunteers play as people do."""

import random
import tempfile
from pathlib import Path

from django.core.exceptions import ValidationError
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
from crowd.sample.decks import add_decks
from crowd.sample.postcards import POSTCARDS, write_sample

SLUG = "sample"
LOADED = "loaded the sample"
EXAMPLES = 3
KNOWN = 24
# Each simulated volunteer: their chance of getting one category wrong, and how much they play.
SIMULATED = ((0.03, 22), (0.06, 18), (0.10, 14), (0.14, 10))


def was_ever_loaded() -> bool:
    return Event.objects.filter(verb=LOADED).exists()


def load_sample() -> Campaign:
    existing = Collection.objects.filter(slug=SLUG).first()
    if existing and not existing.is_sample:
        raise ValidationError(_("A collection of your own is called “%s” already.") % SLUG)
    if existing is None:
        existing = Collection.objects.create(
            slug=SLUG,
            title="Drawn postcards (sample)",
            description="Imagined scenes at real places. City-Stories drew them itself.",
            visibility=Visibility.PUBLIC,
            is_sample=True,
        )
    if started := existing.campaigns.exclude(status=Campaign.Status.DRAFT).first():
        return started
    with tempfile.TemporaryDirectory() as folder:
        import_now(write_sample(Path(folder)), slug=SLUG, media=folder)
    existing.refresh_from_db()
    campaign = existing.campaigns.first() or create_campaign(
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
    usual_seconds = campaign.min_seconds
    update_campaign(campaign=campaign, by=None, min_seconds=0)
    start_campaign(campaign=campaign, by=None, audience=Audience.ANYONE)
    for number, (error_rate, answers) in enumerate(SIMULATED, 1):
        simulate(campaign, f"Simulated volunteer {number}", error_rate, answers, rng)
    update_campaign(campaign=campaign, by=None, min_seconds=usual_seconds)
    run_now(start_job("results.refit", campaign_id=campaign.pk))
    record(None, LOADED, existing)
    return campaign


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


def simulate(
    campaign: Campaign, name: str, error_rate: float, answers: int, rng: random.Random
) -> None:
    # People cannot choose a name with a space, so this one is never taken.
    volunteer, _created = User.objects.get_or_create(
        username=name,
        defaults={"is_simulated": True, "is_trusted": True, "password": "!"},
    )
    drawn = {card.identifier: card.categories for card in POSTCARDS}
    everything = [name for name, _description in campaign.game.prompts]
    for _answer in range(answers):
        for card in turns.deal(campaign=campaign, volunteer=volunteer).hand:
            truth = drawn[Offer.objects.get(token=card["token"]).question.item.identifier]
            value = [name for name in everything if (name in truth) != (rng.random() < error_rate)]
            turns.answer(token=card["token"], volunteer=volunteer, value=value)


def remove_sample(*, by: User | None) -> None:
    for collection in Collection.objects.filter(is_sample=True):
        delete_collection(collection=collection, by=by)
    User.objects.filter(is_simulated=True, participations=None).delete()
