"""What a name may stand for: pages of that title or label, through redirects and choices."""

from collections import defaultdict
from collections.abc import Generator, Iterable
from typing import NamedTuple

from django.conf import settings

from citystories.knowledge.dbpedia import entities
from citystories.knowledge.dbpedia.addresses import chapter_of, resource
from citystories.knowledge.dbpedia.replies import recall, remember
from citystories.knowledge.dbpedia.sparql import literal, select
from citystories.knowledge.models import LANGUAGES, Entity

NAMES_A_BATCH = 400
MAX_CHOICES = 40  # A name with more meanings than this says too little to be linked by them.
HOPS = 3  # a redirect to a page of choices, one of which is a redirect
SIGNPOSTS = "dbo:wikiPageRedirects, dbo:wikiPageDisambiguates, rdfs:label"
BY_LABEL = entities.PREFIXES + "SELECT ?s ?name { VALUES ?name { TERMS } ?s rdfs:label ?name }"
CHOICE = "choice"


class Candidate(NamedTuple):
    entity: Entity
    routes: list[str]  # the languages in which the name leads straight to it, or CHOICE


def cached_candidates(names: Iterable[str]) -> dict[str, list[Candidate]]:
    replies = recall(settings.SPARQL_ENDPOINT, names)
    known = entities.cached_entities({uri for reply in replies.values() for uri in reply})
    return {
        name: [Candidate(known[uri], reply[uri]) for uri in sorted(reply) if uri in known]
        for name, reply in replies.items()
    }


def fetch_candidates(names: Iterable[str]) -> Generator[None, None, None]:
    wanted = set(names)
    missing = sorted(wanted - set(recall(settings.SPARQL_ENDPOINT, wanted)))
    for start in range(0, len(missing), NAMES_A_BATCH):
        found = yield from _meanings(missing[start : start + NAMES_A_BATCH])
        yield from entities.fetch_entities(uri for meanings in found.values() for uri in meanings)
        remember(settings.SPARQL_ENDPOINT, found)  # Last: a name that is known is wholly known.


def _meanings(names: list[str]) -> Generator[None, None, dict[str, dict[str, list[str]]]]:
    labels = [literal(name, language) for name in names for language in LANGUAGES]
    trails = {(name, resource(name), "en") for name in names}
    for row in (yield from select(BY_LABEL, labels, batch=600)):
        if chapter_of(page := row["s"]["value"]):
            trails.add((row["name"]["value"], page, row["name"].get("xml:lang", "en")))

    ends = set()
    for hop in range(HOPS):
        pages = {page for _, page, _ in trails}
        signposts = yield from entities.facts_about(pages, SIGNPOSTS, batch=500)
        onward = set()
        for name, page, route in trails:
            facts = signposts.get(page, {})
            if targets := entities.values(facts, "wikiPageRedirects"):
                onward.add((name, targets[0], route))
            elif choices := entities.values(facts, "wikiPageDisambiguates"):
                if route != CHOICE and len(choices) <= MAX_CHOICES:
                    onward |= {(name, choice, CHOICE) for choice in choices}
            elif facts or hop:
                ends.add((name, page, route))
        trails = {trail for trail in onward if chapter_of(trail[1])}

    twins = yield from entities.english_twins({page for _, page, _ in ends})
    found: dict[str, dict[str, list[str]]] = {name: defaultdict(list) for name in names}
    for name, page, route in sorted(ends):
        found[name][twins.get(page, page)].append(route)
    return found
