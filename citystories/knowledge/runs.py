"""Link a collection's items: those that are new, or whose words or circumstances have changed."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from django.conf import settings
from django.db.models import BooleanField, ExpressionWrapper, Q
from django.utils.translation import gettext as _

from citystories.archive.models import Check, Collection, Item, Statement
from citystories.archive.models.items import in_circulation
from citystories.jobs.queue import start_job
from citystories.jobs.registry import Progress
from citystories.knowledge.dbpedia.entities import fetch_entities
from citystories.knowledge.dbpedia.manners import Unavailable
from citystories.knowledge.languages import detect_language, usual_language
from citystories.knowledge.linkers.own_word import OwnWord
from citystories.knowledge.models import Linking
from citystories.knowledge.passages import Passage, digest
from citystories.knowledge.places.gazetteer import Area, town_near
from citystories.knowledge.places.placing import place
from citystories.knowledge.places.toponyms import home_areas, resolve, survey
from citystories.knowledge.storing import Outcome, store
from citystories.knowledge.texts import BATCH, linker_called

FIELDS = ("title", "description", "place", "subjects")
SAMPLE = 300  # items that tell a collection's language, region and period
ITEMS_A_WRITE = 50
FIRST_RETRY, SLOWEST_RETRY = 60, 6 * 3600  # seconds


@dataclass
class Entry:
    """An item as linking reads it, with archivists' edits in place of the catalogue's words."""

    pk: int
    fields: dict[str, str]
    language: str
    latest_year: int | None
    position: tuple[float, float] | None
    may_leave: bool
    stored: str | None

    @property
    def text(self) -> str:
        return Passage(self.fields).text

    def digest(self, linking: Linking, *, asked: bool) -> str:
        whom = (settings.SPARQL_ENDPOINT, settings.SPOTLIGHT_URL) if asked else ()
        about = self.fields, self.language, self.latest_year, self.position
        return digest(about, linking.version, whom, settings.GAZETTEER)


class Profile(NamedTuple):
    language: str
    home: list[Area]
    latest_year: int | None


def read_entries(pks: list[int]) -> list[Entry]:
    may_leave = ExpressionWrapper(in_circulation() & Q(is_sensitive=False), BooleanField())
    rows = Item.objects.filter(pk__in=pks).annotate(may_leave=may_leave).order_by("pk")
    columns = "pk", "language", "year_to", "latitude", "longitude", "may_leave", "reading__digest"
    entries = {}
    for pk, language, year, north, east, free, stored, *texts in rows.values_list(
        *columns, *FIELDS
    ):
        position = None if north is None else (north, east)
        fields = dict(zip(FIELDS, texts, strict=True))
        entries[pk] = Entry(pk, fields, language, year, position, bool(free), stored)
    edits = Statement.objects.published().filter(item__in=pks, scheme__startswith="edited_")
    for pk, field, value in edits.order_by("pk").values_list("item", "field", "value"):
        entry, parts = entries[pk], value if isinstance(value, dict) else {"name": value}
        if field in FIELDS:
            entry.fields[field] = parts.get("name", "")
        if field == "year":
            entry.latest_year = parts.get("to")
        if field == "place":
            entry.position = (
                (parts["latitude"], parts["longitude"]) if "latitude" in parts else None
            )
    return list(entries.values())


def profile_of(collection: Collection, pks: list[int]) -> Profile:
    sample = read_entries(pks[:: len(pks) // SAMPLE + 1])
    texts = [collection.title, collection.description, *(entry.text for entry in sample)]
    located = (town_near(entry.position) for entry in sample if entry.position)
    years = [entry.latest_year for entry in sample if entry.latest_year]
    return Profile(
        usual_language((entry.text, entry.language) for entry in sample),
        home_areas(map(survey, texts), filter(None, located)),
        max(years) if 2 * len(years) > len(sample) else None,
    )


def linking_steps(collection_id: int) -> Iterator[Progress]:
    collection = Collection.objects.filter(pk=collection_id).first()
    if collection is None:
        return
    pks = list(collection.items.order_by("pk").values_list("pk", flat=True))
    run = Run(collection, pks)
    for start in range(0, len(pks), BATCH):
        progress = Progress(start, len(pks), _("Linking names"))
        yield progress
        for _step in run.link(pks[start : start + BATCH]):
            yield progress
            # Staff may have switched look-ups off. Whatever changed, a new run is waiting.
            if run.is_asking and Linking.of(collection_id).version != run.linking.version:
                return
    run.finish()
    yield Progress(len(pks), len(pks), _("Linking names"))


class Run:
    def __init__(self, collection: Collection, pks: list[int]) -> None:
        self.collection, self.pks = collection, pks
        self.linking = Linking.of(collection.pk)
        self.linker = linker_called(self.linking.linker)
        self.trouble: Unavailable | None = None
        self.is_asking = False
        self._profile: Profile | None = None
        self._own_word: OwnWord | None = None

    def asks_about(self, entry: Entry) -> bool:
        return self.linking.look_up and entry.may_leave and not self.trouble

    def is_stale(self, entry: Entry) -> bool:
        if self.linking.look_up and entry.stored == entry.digest(self.linking, asked=True):
            return False
        return self.asks_about(entry) or entry.stored != entry.digest(self.linking, asked=False)

    def link(self, pks: list[int]) -> Iterator[None]:
        entries = list(filter(self.is_stale, read_entries(pks)))
        if not entries:
            return
        passages = []
        for entry in entries:
            passages.append(self.passage(entry))
            yield
        asked = [p for p, entry in zip(passages, entries, strict=True) if self.asks_about(entry)]
        if asked:
            yield from self.look_up(asked)
        # Items that may not leave, and all of them in an outage, get what the cache already knows.
        found = self.linker.link(passages) if self.linking.look_up else ([] for _p in passages)
        own_word = self._own_word = self._own_word or OwnWord(self.collection.pk)
        refuted = set(Check.refuted("link").filter(item__in=pks).values_list("item", "value"))
        outcomes = []
        for entry, passage, links in zip(entries, passages, found, strict=True):
            links = own_word.overrule(passage, links)
            links = [link for link in links if (entry.pk, link.entity.uri) not in refuted]
            placing = None if entry.position else place(passage, links)
            made_from = entry.digest(self.linking, asked=self.asks_about(entry))
            outcomes.append(Outcome(entry.pk, made_from, passage, links, placing))
            if len(outcomes) == ITEMS_A_WRITE or entry is entries[-1]:
                store(outcomes)
                outcomes = []
                yield

    def look_up(self, passages: list[Passage]) -> Iterator[None]:
        pasted = self.collection.corrections.filter(entity__endpoint="", entity__collection=None)
        self.is_asking = True
        yield
        try:
            yield from fetch_entities(pasted.values_list("entity__uri", flat=True))
            yield from self.linker.look_up(passages)
        except Unavailable as trouble:
            self.trouble = trouble
        self.is_asking = False

    def passage(self, entry: Entry) -> Passage:
        profile = self._profile = self._profile or profile_of(self.collection, self.pks)
        prose = f"{entry.fields['title']} {entry.fields['description']}"
        language = detect_language(prose, stated=entry.language, usual=profile.language)
        year = entry.latest_year or profile.latest_year
        passage = Passage(entry.fields, language, year, profile.home)
        passage.toponyms = resolve(survey(passage.text), profile.home)
        return passage

    def finish(self) -> None:
        row = Linking.objects.filter(pk=self.collection.pk)
        if self.trouble is None:
            row.exclude(outages=0).update(outages=0, trouble="")
            return
        row.update(outages=self.linking.outages + 1, trouble=str(self.trouble))
        wait = self.trouble.wait or min(SLOWEST_RETRY, FIRST_RETRY * 2**self.linking.outages)
        start_job("knowledge.link", collection_id=self.collection.pk, delay=wait)
