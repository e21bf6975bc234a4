"""Fetch what DBpedia says about resources, and keep each as one entity with its chapters'."""

import re
from collections import defaultdict
from collections.abc import Generator, Iterable

from django.conf import settings

from citystories.archive.values.positions import read_position
from citystories.archive.words import fold
from citystories.knowledge.dbpedia.addresses import article_of, chapter_of, term, title_of
from citystories.knowledge.dbpedia.sparql import select
from citystories.knowledge.models import LANGUAGES, Entity
from citystories.knowledge.passages import digest
from citystories.knowledge.places.areas import areas_called
from citystories.knowledge.places.gazetteer import place_key

Facts = dict[str, list[dict[str, str]]]  # by the last word of the predicate

DBO = "http://dbpedia.org/ontology/"
PREFIXES = f"""PREFIX dbo: <{DBO}>
PREFIX dct: <http://purl.org/dc/terms/>
PREFIX geo: <http://www.w3.org/2003/01/geo/wgs84_pos#>
PREFIX owl: <http://www.w3.org/2002/07/owl#>
PREFIX rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
"""
RELATIONS = (
    *("country", "isPartOf", "subdivision", "state", "region", "location", "city", "place"),
    *("birthPlace", "deathPlace", "almaMater", "locatedInArea", "capital"),
)
BEGINNINGS = ("birthDate", "birthYear", "foundingDate", "foundingYear", "openingDate", "date")
TEXTS = ("abstract", "comment", "description")  # Releases differ in which of them they have.
DESCRIBING = ", ".join(
    [
        "rdfs:label, rdfs:comment, rdf:type, owl:sameAs, dct:subject, geo:lat, geo:long",
        *(f"dbo:{p}" for p in ("abstract", "description", "thumbnail", *RELATIONS, *BEGINNINGS)),
    ]
)
KINDS = {
    "Person": Entity.Kind.PERSON,
    "Event": Entity.Kind.EVENT,
    "SocietalEvent": Entity.Kind.EVENT,
    "Holiday": Entity.Kind.EVENT,
    "Place": Entity.Kind.PLACE,
    "ArchitecturalStructure": Entity.Kind.PLACE,
    "Organisation": Entity.Kind.ORGANISATION,
}
SAY_NOTHING = {"Agent", "Animal", "Eukaryote", "Species", "Location"}  # of a person or place
FETCHED = [f.name for f in Entity._meta.concrete_fields if f.name not in ("id", "uri")]
MAX_DESCRIPTION, MAX_CATEGORIES, ROWS_A_WRITE = 1200, 30, 100


def this_endpoint() -> str:
    return digest(settings.SPARQL_ENDPOINT)


def facts_about(
    uris: Iterable[str], predicates: str, *, batch: int
) -> Generator[None, None, dict[str, Facts]]:
    query = f"""{PREFIXES}SELECT ?s ?p ?o WHERE {{ VALUES ?s {{ TERMS }} ?s ?p ?o
        FILTER(?p IN ({predicates}))
        FILTER(!isLiteral(?o) || LANG(?o) IN ("", "en", "fr", "de"))
        FILTER(?p != rdf:type || STRSTARTS(STR(?o), "{DBO}"))
        FILTER(?p != owl:sameAs || REGEX(STR(?o), "^http://((fr|de).dbpedia|www.wikidata).org/"))
        }}"""
    facts: dict[str, Facts] = defaultdict(lambda: defaultdict(list))
    for row in (yield from select(query, [term(uri) for uri in sorted(uris)], batch=batch)):
        facts[row["s"]["value"]][re.split("[/#]", row["p"]["value"])[-1]].append(row["o"])
    return facts


def values(facts: Facts, *predicates: str) -> list[str]:
    found = (value for p in predicates for value in sorted(o["value"] for o in facts.get(p, [])))
    return list(dict.fromkeys(found))


def english_twins(uris: Iterable[str]) -> Generator[None, None, dict[str, str]]:
    """For French and German chapters' IRIs, the main one, whichever side says `owl:sameAs`."""
    chapters = [term(uri) for uri in sorted(uris) if chapter_of(uri) != "en"]
    twins = {}
    for pattern in ("?s owl:sameAs ?main", "?main owl:sameAs ?s"):
        query = f"{PREFIXES}SELECT ?s ?main WHERE {{ VALUES ?s {{ TERMS }} {pattern} }}"
        for row in (yield from select(query, chapters, batch=200)):
            if chapter_of(row["main"]["value"]) == "en":
                twins[row["s"]["value"]] = row["main"]["value"]
    return twins


def cached_entities(uris: Iterable[str]) -> dict[str, Entity]:
    return Entity.objects.in_bulk(list(uris), field_name="uri")


def fetch_entities(uris: Iterable[str]) -> Generator[None, None, None]:
    """Store those that are not yet known."""
    wanted = set(uris)
    known = {uri for uri, e in cached_entities(wanted).items() if e.endpoint == this_endpoint()}
    missing = sorted(wanted - known)
    for start in range(0, len(missing), ROWS_A_WRITE):
        batch = missing[start : start + ROWS_A_WRITE]
        facts = yield from facts_about(batch, DESCRIBING, batch=ROWS_A_WRITE)
        twins = {uri: list(filter(chapter_of, values(facts[uri], "sameAs"))) for uri in batch}
        others = {twin for some in twins.values() for twin in some}
        facts |= yield from facts_about(others, DESCRIBING, batch=2 * ROWS_A_WRITE)
        counts = yield from _incoming(batch)
        entities = [
            make_entity({u: facts[u] for u in (uri, *twins[uri])}, counts.get(uri, 0))
            for uri in batch
        ]
        Entity.objects.bulk_create(
            entities, update_conflicts=True, unique_fields=["uri"], update_fields=FETCHED
        )


def _incoming(uris: list[str]) -> Generator[None, None, dict[str, int]]:
    query = "SELECT ?s (COUNT(*) AS ?n) WHERE { VALUES ?s { TERMS } ?x ?p ?s } GROUP BY ?s"
    rows = yield from select(query, list(map(term, uris)), batch=ROWS_A_WRITE, at_least=True)
    return {row["s"]["value"]: int(row["n"]["value"]) for row in rows if "s" in row}


def make_entity(resources: dict[str, Facts], prominence: int) -> Entity:
    """One entity of a resource, which comes first, and its twins, which fill the gaps."""
    uri, main = next(iter(resources.items()))
    entity = Entity(uri=uri, endpoint=this_endpoint(), prominence=prominence)
    for address, facts in resources.items():
        chapter = chapter_of(address)
        entity.labels = _by_language(facts, ["label"], chapter) | entity.labels
        entity.descriptions = _by_language(facts, TEXTS, chapter) | entity.descriptions
        entity.wikipedia.setdefault(chapter, article_of(address))
        north, east = values(facts, "lat"), values(facts, "long")
        if entity.latitude is None and north and east:
            entity.latitude, entity.longitude = read_position(north[0], east[0]) or (None, None)
        for picture in values(facts, "thumbnail"):
            if not entity.thumbnail and re.match(r"https?://\w+\.wikimedia\.org/", picture):
                entity.thumbnail = picture.replace("http://", "https://", 1)
        for same in values(facts, "sameAs"):
            if same.startswith("http://www.wikidata.org/"):
                entity.wikidata = entity.wikidata or same
        entity.types = entity.types or [t.removeprefix(DBO) for t in values(facts, "type")]
    for address in resources:
        chapter, title = chapter_of(address), title_of(address)
        # Some releases' labels lack the title's punctuation: "Moscow Idaho".
        if fold(entity.labels.get(chapter, title)) == fold(title):
            entity.labels[chapter] = title
    entity.kind = next((k for name, k in KINDS.items() if name in entity.types), Entity.Kind.OTHER)
    _name, comma, area = title_of(uri).rpartition(", ")
    if not entity.types and comma and areas_called(place_key(area)):
        entity.kind = Entity.Kind.PLACE  # A short article has no infobox, and so no type.
    if entity.kind != Entity.Kind.OTHER:
        entity.types = [name for name in entity.types if name not in SAY_NOTHING]
    categories = [title_of(category).partition(":")[2] for category in values(main, "subject")]
    entity.categories = list(filter(None, categories))[:MAX_CATEGORIES]
    entity.related = [title_of(other) for other in values(main, *RELATIONS) if chapter_of(other)]
    years = (re.match(r"-?\d{4}", date) for date in values(main, *BEGINNINGS))
    entity.since = min((int(year[0]) for year in years if year), default=None)
    return entity


def _by_language(facts: Facts, predicates: Iterable[str], untagged: str) -> dict[str, str]:
    texts: dict[str, str] = {}
    for predicate in predicates:
        for text in sorted(facts.get(predicate, []), key=lambda text: text["value"], reverse=True):
            if (language := text.get("xml:lang", untagged)) in LANGUAGES:
                texts.setdefault(language, text["value"][:MAX_DESCRIPTION])
    return texts
