"""What the index holds of an item: only what its public page shows."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from citystories.archive.models import Item, Statement, value_text
from citystories.archive.values import read_date
from citystories.archive.values.rights import statement_for
from citystories.archive.words import fold
from citystories.curation.current import SINGLE_FIELDS, Current, current, wording
from citystories.explore.index import facts
from citystories.explore.index.fulltext import Text
from citystories.explore.index.stems import LANGUAGES, language_of, tokens
from citystories.explore.models import Term
from citystories.knowledge.models import Mention

CROWD = (Statement.Source.CROWD, Statement.Source.JOINT)
KINDS = Item.Kind.values
CIRCA = 5  # years to either side of an approximate date
MAX_WORDS, MAX_TERMS, MAX_KEY = 16_000, 500, 300
ENTITY, OTHER_RIGHTS = "entity:", "other"
CONCEPT, CATEGORY, RIGHTS = Term.Kind.values
_OWN_TEXT = ("identifier", "title", "description", "creator", "subjects", "place", "date")
_READ = (
    *_OWN_TEXT,
    *("pk", "collection", "kind", "status", "embargo_until", "is_sensitive", "cover", "language"),
    *("year_from", "year_to", "date_is_approximate", "latitude", "longitude", "rights_uri"),
    *("rights", "search_text__text", "reading__words"),
)
TermKey = tuple[str, str]  # kind and key


@dataclass
class Described:
    text: Text
    language: str
    facts: dict[str, Any]
    labels: dict[TermKey, str]
    from_crowd: set[TermKey]


def term_key(value: str) -> str:
    return value if value.startswith(ENTITY) else (fold(value) or value)[:MAX_KEY]


def describe(item_ids: list[int]) -> list[Described]:
    """Those that are neither in the bin nor waiting for approval."""
    said, named = defaultdict(list), defaultdict(list)
    statements = Statement.objects.published().filter(item__in=item_ids).order_by("pk")
    for statement in statements.values_list(
        "item", "field", "scheme", "value", "source", named=True
    ):
        said[statement.item].append(statement)
    mentions = Mention.objects.filter(item__in=item_ids)
    for item_id, entity_id, name in mentions.values_list("item", "entity", "name"):
        named[item_id].append((entity_id, name))
    listed = Item.objects.filter(
        pk__in=item_ids, status__in=[Item.Status.SHOWN, Item.Status.HIDDEN]
    )
    return [
        _described(item, said[item.pk], named[item.pk])
        for item in listed.order_by("pk").values_list(*_READ, named=True)
    ]


def _described(item: Any, said: list[Any], named: list[tuple[int, str]]) -> Described:
    now = current_of(item, said)
    own = item.search_text__text or " ".join(getattr(item, name) for name in _OWN_TEXT)
    body = tokens(own)
    language = item.language[:2] if item.language[:2] in LANGUAGES else language_of(body)
    body += tokens(" ".join([item.reading__words or "", *_texts(said, crowd=False)]))
    if len(body) > MAX_WORDS:  # PostgreSQL counts no further. Later words are found, not phrases.
        body[MAX_WORDS:] = list(dict.fromkeys(body[MAX_WORDS:]))[:MAX_WORDS]
    crowd = tokens(" ".join(_texts(said, crowd=True)))
    text = Text(item.pk, tokens(now.title)[:MAX_TERMS], crowd[:MAX_WORDS], body)
    return Described(text, language, _facts(item, now, said), *_terms(item, said, named))


def current_of(item: Any, said: list[Any]) -> Current:
    """`current` of plain rows. Most items have nothing but the catalogue's, which is quicker."""
    if any(statement.field in SINGLE_FIELDS for statement in said):
        return current(item, said)
    when, where = (item.year_from, item.year_to), (item.latitude, item.longitude)
    return Current(item.title, item.description, item.date, *when, item.place, *where)


def _texts(said: list[Any], *, crowd: bool) -> list[str]:
    return [statement_text(s.value) for s in said if (s.source in CROWD) == crowd]


def statement_text(value: Any) -> str:
    """`Statement.text`, but of a position only its name, and of a date its wording."""
    if isinstance(value, dict) and "latitude" in value:
        return value.get("name", "")
    return wording(value) if isinstance(value, dict) and "from" in value else value_text(value)


def _facts(item: Any, now: Current, said: list[Any]) -> dict[str, Any]:
    by_crowd = {part for part, statement in now.origins.items() if statement.source in CROWD}
    flags = (
        facts.LISTED
        | facts.HIDDEN * (item.status == Item.Status.HIDDEN)
        | facts.SENSITIVE * item.is_sensitive
        | facts.PICTURED * bool(item.cover and not item.is_sensitive)
        | facts.CROWD_SAID * any(s.source in CROWD and s.value != "" for s in said)
        | facts.CROWD_DATED * ("year" in by_crowd)
        | facts.CROWD_PLACED * ("position" in by_crowd)
    )
    title = fold(now.title).encode()
    return {
        "title": int.from_bytes(hashlib.blake2b(title, digest_size=8).digest()) if title else 0,
        "collection": item.collection,
        "shown_from": facts.day_number(item.embargo_until) if item.embargo_until else 0,
        "latitude": now.latitude if now.longitude is not None else None,
        "longitude": now.longitude,
        **_years(item, now),
        "kind": KINDS.index(item.kind),
        "flags": flags,
    }


def _years(item: Any, now: Current) -> dict[str, int]:
    ends = [int(year) for year in (now.year_from, now.year_to) if year and 0 < year < 10_000]
    if not ends:
        return dict.fromkeys(["first", "last", "year"], facts.UNDATED)
    is_approximate = item.date_is_approximate
    if "year" in now.origins:
        dating = read_date(now.date)
        is_approximate = bool(dating and dating.approximate)
    return {
        "first": ends[0] - CIRCA * is_approximate if now.year_from else facts.EARLIEST,
        "last": ends[-1] + CIRCA * is_approximate if now.year_to else facts.LATEST,
        "year": sum(ends) // len(ends),
    }


def _terms(
    item: Any, said: list[Any], named: list[tuple[int, str]]
) -> tuple[dict[TermKey, str], set[TermKey]]:
    labels: dict[TermKey, str] = {(CONCEPT, f"{ENTITY}{pk}"): "" for pk, _name in named}
    if item.rights or item.rights_uri:
        rights = statement_for(item.rights_uri) if item.rights_uri else None
        labels[RIGHTS, rights.key if rights else OTHER_RIGHTS] = ""
    values = [(CONCEPT, subject, False) for subject in item.subjects.split(";")]
    values += [
        (CATEGORY if s.field == "category" else CONCEPT, s.value, s.source in CROWD)
        for s in said
        if s.field in ("category", "tag") and isinstance(s.value, str)
    ]
    entities = {name: f"{ENTITY}{pk}" for pk, name in named}
    from_crowd = set()
    for kind, value, is_crowds in values[:MAX_TERMS]:
        if label := value.strip().removeprefix(ENTITY):
            key = term_key(label)
            # A subject or tag that was linked is the entity, and not a second concept beside it.
            term = kind, entities.get(key, key) if kind == CONCEPT else key
            labels.setdefault(term, label[:MAX_KEY])
            if is_crowds:
                from_crowd.add(term)
    return labels, from_crowd
