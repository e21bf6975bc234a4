"""Find towns in a text, and tell which of a name's many towns is meant."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from citystories.knowledge.places.areas import ABBREVIATIONS, areas_called
from citystories.knowledge.places.gazetteer import Area, Town, place_key, towns_called
from citystories.knowledge.places.hamlets import hamlets_called

WORD = re.compile(r"[^\W_](?:[^\W_]|[\u0300-\u036f]|\[(?=\w+\])|\](?=\w))*")
MAX_WORDS = 5
_WITHIN_NAME = re.compile(r"\]?(?:\.? ?|[-'’])\[?")
_BEFORE_AREA = re.compile(
    r"\]?(?: \(\?\)|\?|\.(?=,))?"
    r"(?:,? ?\(?\[?|(?: vicinity| area)?, (?:[\w. ]{3,25} (?:County|Co\.), )?)"
)
_LOCATIVE = re.compile(
    r"\b(?:in|at|near|of|from|outside|à|a|de|près|en|bei|von|aus|nach|um) $|\bd['’]$", re.IGNORECASE
)
_BREAK = r"[\n,.;:()\[\]/–—]|--| - "
_OPENS, _CLOSES = re.compile(rf"(?:^|{_BREAK}) ?$"), re.compile(rf" ?(?:$|{_BREAK}|\d)")
_NAME = r"(?:St\. )?[A-Z]\w+(?: [A-Z]\w+){0,2}"
# Named after a town, but not that town: "Boston and Maine railroad", "Salta province".
NAMED_AFTER = re.compile(
    rf"\b{_NAME}(?:(?:, {_NAME}){{0,2}},? (?:and|&) {_NAME} (?:[Rr]ail(?:road|way)|Company|Co\.)"
    r"| (?:province|county|canton)\b)"
)
CITY = 100_000  # inhabitants: known well enough to be named with no more said
HOME_SHARE, HOME_SUPPORT = 0.08, 1.5


class Sighting(NamedTuple):
    """Words that are some towns' name."""

    start: int
    end: int
    towns: list[Town]
    qualified: bool  # "Moscow, Idaho"
    set_off: bool  # by punctuation, or by a word such as "near"


class Survey(NamedTuple):
    sightings: list[Sighting]
    areas: list[Area]  # that the text names


class Toponym(NamedTuple):
    start: int
    end: int
    town: Town
    confidence: float


def survey(text: str) -> Survey:
    tokens = list(WORD.finditer(text))
    found, index = Survey([], []), 0
    while index < len(tokens):
        index = _read_at(text, tokens, index, found) if tokens[index][0][0].isupper() else index + 1
    longer = [range(*match.span()) for match in NAMED_AFTER.finditer(text)]
    own = [s for s in found.sightings if not any(s.start in span for span in longer)]
    return Survey(own, found.areas)


def _names_at(text: str, tokens: list[re.Match[str]], first: int) -> Iterator[tuple[int, str]]:
    """The names that may start at a token, the longest first: their last token and their key."""
    last = first
    while last + 1 < min(len(tokens), first + MAX_WORDS):
        gap = text[tokens[last].end() : tokens[last + 1].start()]
        if not _WITHIN_NAME.fullmatch(gap) or ("." in gap and len(tokens[last][0]) > 3):
            break
        last += 1
    for index in range(last, first - 1, -1):
        if tokens[index][0][0].isupper():
            name = re.sub(r"\.\[?", " ", text[tokens[first].start() : tokens[index].end()])
            yield index, place_key(name)


def _read_at(text: str, tokens: list[re.Match[str]], first: int, found: Survey) -> int:
    """Note the town or area that starts at this token. Returns where to read on."""
    start = tokens[first].start()
    for last, key in _names_at(text, tokens, first):
        towns, end = towns_called(key), tokens[last].end()
        has_comma = text.startswith(",", end)
        areas, after = _qualifier(text, tokens, last, towns) if towns or has_comma else ([], last)
        within = [town for town in towns if any(area.holds(town) for area in areas)]
        before = text[max(0, start - 12) : start]
        follows_name = first > 0 and _joined(text, tokens[first - 1], tokens[first])
        if has_comma and not (within or follows_name or areas_called(key)):
            within = hamlets_called(key, areas)
        if within:
            found.sightings.append(Sighting(start, end, within, True, not follows_name))
            found.areas.extend(area for area in areas if any(map(area.holds, within)))
            return after + 1
        if named := areas_called(key):
            found.areas.extend(named)
            return last + 1
        if towns:
            goes_on = last + 1 < len(tokens) and _joined(text, tokens[last], tokens[last + 1])
            # With an area that has no such town, it is a hamlet that the gazetteer lacks.
            if not (areas or goes_on or follows_name) and len(key) > 2:
                alone = _OPENS.search(before) and _CLOSES.match(text, end)
                set_off = bool(alone or _LOCATIVE.search(before))
                found.sightings.append(Sighting(start, end, towns, False, set_off))
            return last + 1
    return first + 1


def _joined(text: str, one: re.Match[str], other: re.Match[str]) -> bool:
    """Two words of one longer name, such as "Anaconda Mine" or "George Washington"."""
    capitals = one[0][0].isupper() and other[0][0].isupper()
    return (
        capitals
        and text[one.end() : other.start()] in (" ", "-")
        and not _LOCATIVE.match(f"{one[0]} ")
    )


def _qualifier(
    text: str, tokens: list[re.Match[str]], last: int, towns: list[Town]
) -> tuple[list[Area], int]:
    """The area that is named right after a town, and its last token."""
    for first in range(last + 1, min(len(tokens), last + 6)):
        gap = text[tokens[last].end() : tokens[first].start()]
        if not tokens[first][0][0].isupper() or not _BEFORE_AREA.fullmatch(gap):
            continue
        for end, key in _names_at(text, tokens, first):
            if re.match(r" (?:County|Co\.)", text[tokens[end].end() :][:7]):
                break
            if areas := areas_called(key):
                return areas, end
            if gap != " " and key in ABBREVIATIONS:
                return [ABBREVIATIONS[key]], end
        code = tokens[first][0]  # "Spokane, WA", "Sion VS"
        if coded := [town.area for town in towns if town.part == code]:
            return coded, first
    return [], last


def areas_after(text: str, end: int) -> list[Area]:
    """The state or country that follows a name and a comma, whether or not the name is a town's."""
    if not text.startswith(", ", end):
        return []
    rest = text[end - 1 : end + 60]
    tokens = list(WORD.finditer(rest))
    return _qualifier(rest, tokens, 0, [])[0] if tokens else []


def home_areas(surveys: Iterable[Survey], located: Iterable[Town] = ()) -> list[Area]:
    """The states, cantons and countries that a collection is mostly about."""
    named: Counter[Area] = Counter(town.area for town in located)
    unsure: dict[tuple[Town, ...], list[Town]] = {}
    for sightings, areas in surveys:
        named.update(set(areas))
        unsure |= {tuple(s.towns): s.towns for s in sightings if s.set_off and not s.qualified}
    support = {area: HOME_SUPPORT * count for area, count in named.items()}
    countries: dict[Area, float] = {}
    for area, weight in support.items():
        countries[Area(area.country)] = countries.get(Area(area.country), 0) + weight
    total = sum(support.values()) + len(unsure)
    # A name votes once, however often it occurs: many a "Moscow" does not make an archive Russian.
    for towns in unsure.values():
        largest = max(town.population for town in towns) or 1
        votes: dict[Area, float] = {}
        for town in sorted(towns, key=lambda town: town.population):
            vote = (town.population / largest) ** 0.1
            votes |= {town.area: vote, Area(town.country): vote}
        for area, vote in votes.items():
            tally = support if area.part else countries
            tally[area] = tally.get(area, 0) + vote
    least = max(HOME_SUPPORT, HOME_SHARE * total)
    parts = [area for area, weight in support.items() if area.part and weight >= least]
    least = max(HOME_SUPPORT, 4 * HOME_SHARE * total)
    return parts + [area for area, weight in countries.items() if weight >= least]


def resolve(found: Survey, home: Sequence[Area]) -> list[Toponym]:
    """The towns that are sure enough to name."""

    def nearness(town: Town) -> int:
        named = [3 + 2 * bool(area.part) for area in found.areas if area.holds(town)]
        usual = [2 + 2 * bool(area.part) for area in home if area.holds(town)]
        return max(named + usual, default=0)

    def weight(town: Town) -> float:
        return math.log10(town.population + 10) + 1.5 * town.by_own_name + nearness(town)

    toponyms = []
    for start, end, towns, qualified, set_off in found.sightings:
        town, *rivals = sorted(towns, key=weight, reverse=True)
        near, is_city = nearness(town), town.population >= CITY
        is_tie = rivals and weight(town) - weight(rivals[0]) < 0.5
        is_far_fetched = not town.by_own_name and not (set_off and (is_city or near >= 3))
        if qualified:
            confidence = 0.95 if set_off else 0.75
        elif is_tie or is_far_fetched:
            continue
        elif near >= 4 or (near and is_city):
            confidence = 0.8 if set_off else 0.5
        elif set_off and (is_city or (near and town.area.country != "US")):
            confidence = 0.7  # America has a small town for nearly every word and surname.
        else:
            continue
        toponyms.append(Toponym(start, end, town, confidence))
    return toponyms
