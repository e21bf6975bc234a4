"""DBpedia Spotlight, which is sent each whole text."""

from collections.abc import Generator, Iterator, Sequence

import httpx
from django.conf import settings

from citystories.knowledge.dbpedia import manners
from citystories.knowledge.dbpedia.addresses import read_address
from citystories.knowledge.dbpedia.entities import cached_entities, english_twins, fetch_entities
from citystories.knowledge.dbpedia.replies import recall, remember
from citystories.knowledge.passages import Link, Passage, apart

GAP = 0.25  # seconds between requests; the public service states no limit
CONFIDENCE = "0.5"
REFUSALS_IN_A_ROW = 10
Hit = tuple[int, int, str, float]


class SpotlightLinker:
    def look_up(self, passages: Sequence[Passage]) -> Iterator[None]:
        uris, refused = set(), 0
        for passage in passages:
            if (hits := _recall(passage)) is None:
                hits = yield from _annotate(passage)
                if hits is not None:
                    remember(_address(passage), {passage.text: hits})
            # One text that Spotlight chokes on must not hold up the rest for ever.
            refused = refused + 1 if hits is None else 0
            if refused == min(len(passages), REFUSALS_IN_A_ROW):
                raise manners.refusal(_address(passage), 400, None)
            uris |= {uri for _, _, uri, _ in hits or ()}
            yield
        yield from fetch_entities(uris)

    def link(self, passages: Sequence[Passage]) -> Iterator[list[Link]]:
        for passage in passages:
            hits = _recall(passage) or []
            known = cached_entities({uri for _, _, uri, _ in hits})
            links = [Link(a, b, known[uri], score) for a, b, uri, score in hits if uri in known]
            yield apart(sorted(links, key=lambda link: link.start - link.end))


def _address(passage: Passage) -> str:
    return settings.SPOTLIGHT_URL.replace("{language}", passage.language)


def _recall(passage: Passage) -> list[Hit] | None:
    return recall(_address(passage), [passage.text]).get(passage.text)


def _annotate(passage: Passage) -> Generator[None, None, list[Hit] | None]:
    """None if Spotlight failed on this text."""
    if not passage.text.strip():  # which Spotlight would refuse
        return []
    address = _address(passage)
    manners.wait_for_turn(settings.SPOTLIGHT_URL, gap=GAP)
    try:
        response = httpx.post(
            address,
            data={"text": passage.text, "confidence": CONFIDENCE},
            headers={"Accept": "application/json", "User-Agent": manners.AGENT},
            timeout=settings.LOOK_UP_TIMEOUT,
        )
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise manners.silence(address, error) from error
    if response.status_code == 400:
        return None
    if response.status_code != 200:
        retry_after = response.headers.get("Retry-After")
        raise manners.refusal(settings.SPOTLIGHT_URL, response.status_code, retry_after)
    try:
        found = [_hit(passage.text, entry) for entry in response.json().get("Resources", [])]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise manners.nonsense(address) from error
    hits = [hit for hit in found if hit]
    twins = yield from english_twins({uri for _, _, uri, _ in hits})
    return [(start, end, twins.get(uri, uri), score) for start, end, uri, score in hits]


def _hit(text: str, entry: dict[str, str]) -> Hit | None:
    """Spotlight counts in UTF-16 units, of which an emoji has two."""
    before = text.encode("utf-16-le")[: 2 * int(entry["@offset"])]
    start, name = len(before.decode("utf-16-le", "ignore")), str(entry["@surfaceForm"])
    uri = read_address(entry["@URI"])
    if not uri or not text.startswith(name, start) or "\n" in name:
        return None
    return start, start + len(name), uri, min(0.99, float(entry["@similarityScore"]))
