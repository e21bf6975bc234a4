"""A collection with one of everything that an address can name."""

import io
from dataclasses import dataclass

from django.contrib.auth.tokens import default_token_generator
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from PIL import Image

from citystories.accounts.keys import issue_key
from citystories.archive.models import Collection, Import, Item, Media, SearchText, Statement
from citystories.archive.values.rights import STATEMENTS
from citystories.curation.models import Gift, Report
from citystories.explore.pictures.models import Zoom
from citystories.harvest.models import Harvest
from citystories.jobs.queue import start_job
from citystories.knowledge.models import Correction, Entity, Mention
from crowd.campaigns.known import set_known
from crowd.campaigns.lifecycle import create_campaign, start_campaign
from crowd.campaigns.seats import join
from crowd.decks.building import build_deck
from crowd.decks.rounds import start_round
from crowd.pairs import rounds
from crowd.play import turns
from crowd.quality.models import ExpertTask
from crowd.rapid import dealing
from crowd.results import probe
from crowd.rewards.models import Team
from crowd.visitors.classes import create_class
from crowd.visitors.kiosks import create_kiosk
from crowd.visitors.links import create_link
from crowd.visitors.models import Pupil

MARKER = "quillwort"  # In the private texts that play shows to those with an invitation.
UNSHOWN = "bladderwrack"  # In those that only the collection's staff may read.


@dataclass
class Shelf:
    is_private: bool
    values: dict[str, object]  # For the parameters of routes: see `address_of`.
    body: dict[str, object]  # Enough for most forms and calls to act on.


def make_shelf(people, *, is_private):
    slug, word, unshown = ("vault", MARKER, UNSHOWN) if is_private else ("hall", "open", "plain")
    staff, invited = people["archivist"], people["invited"]
    collection = Collection.objects.create(
        slug=slug,
        title=f"Plates {word}",
        description=unshown,
        columns=["donor"],
        visibility="private" if is_private else "public",
        all_archivists=False,
        accepts_gifts=not is_private,
    )
    collection.archivists.add(staff)
    picture = io.BytesIO()
    Image.new("RGB", (60, 40), "tan").save(picture, "JPEG", comment=word)
    file = default_storage.save(f"{slug}.jpg", ContentFile(picture.getvalue()))
    item, *_others, given = [add_item(collection, n, word, unshown, file) for n in range(14)]
    Item.objects.filter(pk=given.pk).update(status="pending", creator="", record={})
    gift = Gift.objects.create(item=given, giver=invited, credit=word)
    Item.objects.filter(pk=item.pk).update(rights_uri=STATEMENTS["cc0"].uri)
    Zoom.objects.create(media=item.cover).tiles.create(level=0, column=0, row=0, picture=b"")
    report = Report.objects.create(item=item, reason="mistake", message=unshown)
    suggestion = Statement.objects.create(item=item, field="tag", value=unshown, source="model")
    entity = Entity.objects.create(uri=slug, collection=collection, labels={"en": unshown})
    Mention.objects.create(
        item=item, entity=entity, field="title", start=0, end=5, text="Plate", confidence=1
    )
    correction = Correction.objects.create(collection=collection, name=unshown, text=unshown)
    harvest = Harvest.objects.create(collection=collection, url=unshown)
    run = Import.objects.create(slug=slug, title=unshown, by=staff, attempt=1, finished=True)
    place = [default_storage.path(file)]
    problem = run.problems.create(file=f"{unshown}.jpg", lacks="row", place=place)

    campaign = create_campaign(
        collection=collection,
        by=staff,
        slug=slug,
        title=f"Sort {word}",
        instructions=word,
        min_seconds=0,
    )
    example, gold, disputed, question = campaign.questions.order_by("item")[:4]
    for known in (example, gold):
        set_known(question=known, value=campaign.game.clean(["place"]), by=staff, explanation=word)
    campaign.questions.filter(pk=example.pk).update(is_example=True)
    task = ExpertTask.objects.create(question=disputed)
    start_campaign(campaign=campaign, by=staff, audience="invited" if is_private else "anyone")
    probe.start_probe(campaign=campaign, by=staff, items=probe.FEWEST_ITEMS)
    link = create_link(campaign=campaign, by=staff, label=unshown)
    kiosk = create_kiosk(campaign=campaign, by=staff, label=word)
    school_class = create_class(campaign=campaign, by=staff, label=word)
    Pupil.objects.get_or_create(user=invited, defaults={"school_class": school_class})
    join(campaign=campaign, volunteer=invited, link=link)
    first = turns.deal(campaign=campaign, volunteer=invited).hand[0]
    offer = turns.answer(token=first["token"], volunteer=invited, value=["place"]).hand[0]

    # The round dates from when they could see the collection.
    deck = build_deck(topic=f"Years {word}", collection=collection, by=staff)
    Collection.objects.filter(pk=collection.pk).update(visibility="public")
    cards = start_round(deck=deck, volunteer=invited)
    collection.save()

    values = {
        "<slug>": slug,
        "<size>": "web",
        "<field>": "title",
        "<format>": "csv",
        "<file_format>": "csv",
        "<question>": question.pk,
        "<batch>": 1,
        "<reason>": campaign.reasons.create(category="place", source="added", term=unshown).pk,
        "<after>": task.pk,
        "<problem>": problem.pk,
        "/items/<pk>": item.pk,
        "/media/<pk>": item.cover_id,
        **dict.fromkeys(["<level>", "<level>/<column>", "<column>/<row>"], 0),
        "/gifts/<pk>": gift.pk,
        "/reports/<pk>": report.pk,
        "/memories/<pk>": item.memories.create(story=unshown).pk,
        "/suggestions/<pk>": suggestion.pk,
        "/link-corrections/<pk>": correction.pk,
        "/corrections/<pk>": correction.pk,
        **dict.fromkeys(["/entities/<pk>", "/names/<pk>"], entity.pk),
        **dict.fromkeys(["/harvest/<pk>", "/harvests/<pk>"], harvest.pk),
        **dict.fromkeys(["/import/<pk>", "/imports/<pk>"], run.pk),
        **dict.fromkeys(["/people/<pk>", "/volunteers/<pk>"], invited.pk),
        **dict.fromkeys(["/links/<pk>", "/share/<pk>"], link.pk),
        **dict.fromkeys(["/decks/<pk>", "/curated/<pk>"], deck.pk),
        **dict.fromkeys(["/decks/cards/<pk>", "/curated/cards/<pk>"], deck.cards.first().pk),
        **dict.fromkeys(["/cards/<pk>", "/draws/<pk>"], cards.draws.first().pk),
        "/rounds/<pk>": cards.pk,
        "/examples/<pk>": example.pk,
        "/comparisons/<pk>": campaign.confused_pairs.create(
            category="place", first=example, second=example
        ).pk,
        "/jobs/<pk>": start_job("operations.warn", delay=3600).pk,
        "/gold/<pk>": gold.pk,
        "/experts/<pk>": task.pk,
        "/teams/<pk>": Team.objects.create(name=slug, key=slug).pk,
        "/offers/<token>": offer["token"],
        "/join/<code>": link.code,
        "/class/<code>": school_class.code,
        **dict.fromkeys(["/kiosk/<secret>", "/kiosks/<secret>"], kiosk.secret),
        **dict.fromkeys(["/teacher/<secret>", "/classes/<secret>"], school_class.secret),
    }
    values |= competition(campaign, staff, invited) | rapid_round(campaign, staff, invited)
    body = {
        "collection": slug,
        "title": "Renamed",
        "name": "Newcomer",
        "label": "Poster",
        "topic": "Years open",
        "url": "no address",
        "action": "hide",
        "items": [item.pk],
        "question": gold.pk,
        "text": "Plate",
        "uri": "",
        "value": ["place"],
        "word": "mill",
        "year": 1900,
        "reason": "mistake",
        "message": "A slip.",
        "story": "A fair.",
        "accepts_gifts": True,
        "approve": "1",
        "is_trusted": False,
    }
    return Shelf(is_private, values, body)


def competition(beside, staff, invited):
    """A second campaign, of tags, in which they have begun a round."""
    campaign = create_campaign(
        collection=beside.collection, by=staff, slug=f"{beside.slug}-tags", game_name="tags"
    )
    start_campaign(campaign=campaign, by=staff, audience=beside.audience)
    join(campaign=campaign, volunteer=invited, link=campaign.links.get())
    player = rounds.begin(campaign=campaign, volunteer=invited)
    slug, token = {"<slug>": campaign.slug}, {"/offers/<token>": player.offer.token}
    return {
        "campaigns/<slug>/pairs/": slug,
        **{f"api/v1/campaigns/<slug>/{call}/": slug for call in ("round", "friend")},
        **{f"api/v1/offers/<token>/{call}/": token for call in ("words", "finish")},
        "/together/<code>": player.token,
        "/streams/<secret>": player.secret,
    }


def rapid_round(beside, staff, invited):
    campaign = create_campaign(
        collection=beside.collection, by=staff, slug=f"{beside.slug}-rapid", game_name="rapid"
    )
    start_campaign(campaign=campaign, by=staff, audience=beside.audience)
    join(campaign=campaign, volunteer=invited, link=campaign.links.get())
    dealt = dealing.deal(campaign=campaign, volunteer=invited)
    routes = ["campaigns/<slug>/rapid/", "api/v1/campaigns/<slug>/rapid/"]
    slugs = {route: {"<slug>": campaign.slug} for route in routes}
    return {**slugs, "/rapid-rounds/<token>": dealt.round.token}


def add_item(collection, number, word, unshown, file):
    year = 1900 + 5 * number
    item = collection.items.create(
        identifier=f"{number:04}",
        title=f"Plate {word}",
        description=word,
        creator=unshown,
        record={"donor": unshown},
        year_from=year,
        year_to=year,
    )
    files = dict.fromkeys(["name", "web", "thumb", "file", "original"], file)
    item.cover = Media.objects.create(item=item, width=60, height=40, **files)
    item.save()
    SearchText.objects.create(item=item, title=" plate ", text=" plate ")
    return item


def personal_secrets(cardholder):
    """The parameters that belong to no collection."""
    card = issue_key(kind="card", user=cardholder)
    return {
        "/card/<secret>": card,
        "/personal-cards/<secret>": card,
        "/setup/<secret>": issue_key(kind="setup", user=None),
        "/password/<pk>": cardholder.pk,
        "<token>": default_token_generator.make_token(cardholder),
    }
