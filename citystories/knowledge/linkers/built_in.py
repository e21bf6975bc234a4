"""The built-in linker: spot names, fetch their candidates, choose."""

from collections.abc import Iterator, Sequence
from weakref import WeakKeyDictionary

from citystories.knowledge.dbpedia.candidates import Candidate, cached_candidates, fetch_candidates
from citystories.knowledge.linkers.choosing import (
    Context,
    Kind,
    choose,
    local_spellings,
    short_forms,
)
from citystories.knowledge.linkers.spotting import LEGAL_FORM, Spot, spot_names
from citystories.knowledge.passages import Link, Passage, apart

Names = dict[Spot, list[str]]  # what to look each spot up as


class BuiltInLinker:
    def __init__(self) -> None:
        self._spotted: WeakKeyDictionary[Passage, Names] = WeakKeyDictionary()

    def look_up(self, passages: Sequence[Passage]) -> Iterator[None]:
        for passage in passages:
            self._names(passage)
            yield
        yield from fetch_candidates(self._all_names(passages))

    def link(self, passages: Sequence[Passage]) -> Iterator[list[Link]]:
        known = cached_candidates(self._all_names(passages))
        for passage in passages:
            candidates = {
                spot: [candidate for name in names for candidate in known.get(name, [])]
                for spot, names in self._names(passage).items()
            }
            yield _link(passage, candidates)

    def _all_names(self, passages: Sequence[Passage]) -> set[str]:
        return {name for p in passages for names in self._names(p).values() for name in names}

    def _names(self, passage: Passage) -> Names:
        if passage not in self._spotted:
            context = Context(passage)
            self._spotted[passage] = {
                spot: [*spot.spellings, *local_spellings(spot, context)]
                for spot in spot_names(passage.text, passage.language)
            }
        return self._spotted[passage]


def _link(passage: Passage, candidates: dict[Spot, list[Candidate]]) -> list[Link]:
    context = Context(passage)
    longest_first = sorted(candidates, key=lambda spot: spot.start - spot.end)
    for _round in range(2):  # The second knows the item's other entities.
        chosen = (choose(s, candidates[s], context) for s in longest_first if candidates[s])
        links = [link for link in chosen if link]
        context.links = apart(links)
    within = set(links) - set(context.links)
    passage.implied = [x.entity for x in links if x in within and x.entity.kind == Kind.PLACE]
    return _with_short_forms(context, longest_first)


def _with_short_forms(context: Context, spots: list[Spot]) -> list[Link]:
    """A short name means what the text has called by its full one, known to DBpedia or not."""
    links = context.links
    linked = {(link.start, link.end): link for link in links}
    meant: dict[str, Link | None] = {}
    for spot in spots:
        if spot.words > 1 and (link := linked.get((spot.start, spot.end))):
            meant = dict.fromkeys(short_forms(link, spot.name), link) | meant
    for spot in spots:
        is_unknown = not any(link.start < spot.end and spot.start < link.end for link in links)
        if spot.whole and spot.words == len(spot.name.split()) > 1 and is_unknown:
            first, *_, last = spot.name.split()
            meant.setdefault(last, None)
            if LEGAL_FORM.search(spot.name):  # "Hanover", after "Hanover Insurance Co"
                meant.setdefault(first, None)
    for spot in spots:
        if spot.whole and spot.name in meant:
            full, own = meant[spot.name], linked.get((spot.start, spot.end))
            # "Basel" is still the town beside "Basel Zoo" and "Bahnhof Basel".
            is_town = spot.start in context.towns or (own and "PopulatedPlace" in own.entity.types)
            if is_town and full and full.entity.kind != Kind.PERSON:
                continue
            if is_town and not full and own and own.confidence > 0.9:
                continue
            linked.pop((spot.start, spot.end), None)
            if full:
                linked[spot.start, spot.end] = full._replace(start=spot.start, end=spot.end)
    return apart(sorted(linked.values(), key=lambda link: link.start - link.end))
