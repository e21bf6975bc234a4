"""Choose among a name's candidates, or choose none.

A candidate's score is a sum of evidence in log-odds. It competes with its rivals and with "none of
these", which scores 0, and is linked if its share is large enough.
"""

import math
import re
from collections.abc import Sequence

from citystories.archive.words import fold, words
from citystories.knowledge.dbpedia.addresses import title_of
from citystories.knowledge.dbpedia.candidates import CHOICE, Candidate
from citystories.knowledge.linkers.spotting import LEGAL_FORM, Spot
from citystories.knowledge.models import Entity
from citystories.knowledge.passages import Link, Passage
from citystories.knowledge.places.areas import area_names, areas_called, full_name
from citystories.knowledge.places.gazetteer import Area, Town, kilometres, place_key
from citystories.knowledge.places.toponyms import areas_after

Kind = Entity.Kind
LEAST_SHARE = 0.85
SAME_TOWN = 50  # km
IMPOSSIBLE = -20.0
AS_A_PLACE = re.compile(
    r"(?:\b(?:in|into|at|near|of|from|to|for|on|over|around|outside|across|along|through|between"
    r"|à|au|de|du|dans|en|sur|vers|pour)(?: the| la| le)? |\b[dl]['’]|[,/–—-] ?)$",
    re.IGNORECASE,
)
STREET = re.compile(r"\w (?:Street|Avenue|Road)$")
LABELS = {"PER": Kind.PERSON, "PERSON": Kind.PERSON, "LOC": Kind.PLACE, "GPE": Kind.PLACE}
NO_NAMES = {"NORP", "LANGUAGE", "DATE"}  # "Dutch", "Easter"


class Context:
    """What the rest of an item says, and which entities it surely names."""

    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        self.words = {word for word in words(passage.text) if len(word) > 4}
        self.small_words = {w for w in re.findall(r"\w+", passage.text) if w.islower()}
        # A bare word that is some town's name is as likely a surname, unless the text says more.
        sure = {toponym.town for toponym in passage.toponyms if toponym.confidence > 0.5}
        self.towns = {t.start: t for t in passage.toponyms if t.town in sure}
        self.links: Sequence[Link] = ()

    def areas_after(self, spot: Spot) -> list[Area]:
        """None after an area's own name: "Idaho, Oregon and Utah" is a list."""
        stated = areas_after(self.passage.text, spot.end)
        return [] if not stated or areas_called(place_key(spot.name)) else stated

    def town_at(self, spot: Spot) -> Town | None:
        toponym = self.towns.get(spot.start)
        rest = self.passage.text[toponym.end : spot.end] if toponym else ""
        if toponym and toponym.end <= spot.end and re.fullmatch(r"(, \S+( \S+)?)?", rest):
            return toponym.town
        return None


def choose(spot: Spot, candidates: Sequence[Candidate], context: Context) -> Link | None:
    odds: dict[Entity, float] = {}
    for candidate in candidates:
        entity = candidate.entity
        score = (
            _as_name(spot, candidate, context)
            + min(2.5, 0.5 * math.log1p(entity.prominence))
            + _context(spot, entity, context)
            + _whereabouts(spot, entity, context)
            + _period(entity, context.passage.latest_year)
        )
        odds[entity] = max(odds.get(entity, 0), math.exp(score))
    if not odds:
        return None
    best = max(odds, key=odds.__getitem__)
    share = odds[best] / (1 + sum(odds.values()))
    if share < LEAST_SHARE:
        return None
    # In "Moscow, Idaho", the state says which Moscow, and is a name of its own.
    name, _, qualifier = context.passage.text[spot.start : spot.end].partition(",")
    is_place = best.kind == Kind.PLACE or context.town_at(spot)
    is_qualified = qualifier and (is_place or len(qualifier.split()) == 1)
    return Link(
        spot.start, spot.start + len(name) if is_qualified else spot.end, best, min(share, 0.99)
    )


def _as_name(spot: Spot, candidate: Candidate, context: Context) -> float:
    """How likely these words are a name at all, and this entity's."""
    entity, routes = candidate
    is_named_thing = entity.kind != Kind.OTHER
    if routes == [CHOICE]:
        score = -2.0
    elif context.passage.language in routes or is_named_thing:
        score = 0.0
    else:  # A word of another language.
        score = -0.5 if spot.words > 1 else -2.0
    if not spot.whole:  # Part of a longer name, unless it is a town with its state.
        is_town = context.town_at(spot) and context.towns[spot.start].confidence > 0.7
        score -= 1.0 if is_town else 4.5 if spot.words > 1 else 8.0
    elif spot.words > 1:
        score += 2.0
    elif spot.name.lower() in context.small_words:
        score -= 3.0
    elif is_named_thing and (entity.types or not spot.opening or context.areas_after(spot)):
        score += -0.3 if spot.opening else 0.7
    else:
        score += -3.0 if spot.opening else -0.5
    if spot.words == 1 and re.search(r", |\(", title_of(entity.uri)) and not context.town_at(spot):
        score -= 2.5  # Wikipedia gives the plain title to another meaning.
    if entity.kind == Kind.PERSON and "(" in title_of(entity.uri) and routes != [CHOICE]:
        score -= 2.5  # One of several namesakes, whether or not the graph knows the others.
    if entity.kind == Kind.OTHER and STREET.search(spot.name):
        score -= 4.0  # Every town has one.
    if spot.words == 1 and entity.kind == Kind.PLACE and "Country" not in entity.types:
        before = context.passage.text[max(0, spot.start - 16) : spot.start]
        if not (spot.opening or spot.start in context.towns or AS_A_PLACE.search(before)):
            score -= 3.0  # "The Hanover board": as often a firm, a team or a person.
    if LEGAL_FORM.search(spot.name) and entity.kind != Kind.ORGANISATION:
        score -= 5.0 if is_named_thing or spot.words == 2 else 0.0  # "Sun Co"
    if spot.label in NO_NAMES or spot.label == "-":
        score -= 1.0
    elif spot.label:
        score += (
            -1.0 if is_named_thing and LABELS.get(spot.label, entity.kind) != entity.kind else 0.5
        )
    return score


def _context(spot: Spot, entity: Entity, context: Context) -> float:
    """Words that the item shares with the entity's description, and ties to its other entities."""
    title, description = title_of(entity.uri), " ".join(entity.descriptions.values())
    own = set(words(spot.name))
    about = set(words(" ".join([description, *entity.categories, *entity.types]))) - own
    shared = len(about & context.words)
    is_told_apart = bool((set(words(title)) - own) & context.words)  # "the swimmer Ada Marlow"
    others = {link.entity for link in context.links if not link.start <= spot.start < link.end}
    ties = sum(
        title_of(other.uri) in entity.related
        or title in other.related
        or title_of(other.uri) in description
        for other in others - {entity}
    )
    return max(2.5 * is_told_apart, min(1.5, 0.25 * shared)) + min(2.0, 1.5 * ties)


def _whereabouts(spot: Spot, entity: Entity, context: Context) -> float:
    if "Country" in entity.types:  # But not in "Swiss, Missouri".
        return -8.0 if any(area.part for area in context.areas_after(spot)) else 0.0
    names = [*entity.related, title_of(entity.uri).rpartition(", ")[2]]
    areas = [area for name in names for area in areas_called(place_key(name))]
    if town := context.town_at(spot):
        if entity.kind not in (Kind.PLACE, Kind.OTHER):
            return -1.0
        titled = areas_called(place_key(names[-1])) if "," in entity.uri else []
        if titled and not any(area.holds(town) for area in titled):
            return -6.0  # Over the border, however near.
        if entity.position:
            return 2.0 if kilometres(entity.position, town.position) < SAME_TOWN else -6.0
        if areas:
            finest = [area for area in areas if area.part] or areas
            return 2.0 if any(area.holds(town) for area in finest) else -6.0
    if entity.kind == Kind.PLACE and (stated := context.areas_after(spot)):
        finest = [area for area in areas if area.part] or areas
        fits = any(s in (area, Area(area.country)) for s in stated for area in finest)
        if finest:
            return 2.0 if fits else -8.0
        if not all(area.part for area in stated):
            return 0.0
        return -8.0 if "PopulatedPlace" in entity.types else -3.0  # Its title would name the state.
    home = context.passage.home
    if entity.kind != Kind.PLACE or not home or not areas or areas_called(place_key(spot.name)):
        return 0.0
    if any(area.part and area in home for area in areas):
        return 3.0
    countries = {area.country for area in home}
    return 0.0 if any(area.country in countries for area in areas) else -1.5


def _period(entity: Entity, latest_year: int | None) -> float:
    """A town is older than its charter, and a building is photographed while it goes up."""
    if entity.since is None or latest_year is None or "PopulatedPlace" in entity.types:
        return 0.0
    if entity.kind == Kind.PERSON:
        return IMPOSSIBLE if entity.since > latest_year else 0.0
    return -4.0 if entity.since > latest_year + 10 else 0.0


def local_spellings(spot: Spot, context: Context) -> list[str]:
    """Wikipedia's titles for a lesser place of this name: "Moscow, Idaho"."""
    if town := context.town_at(spot):
        return [full_name(town)]
    if stated := context.areas_after(spot):
        return [f"{spot.name}, {area_names()[area]}" for area in stated]
    if not spot.whole or spot.words > 2 or "," in spot.name:
        return []
    states = [area for area in context.passage.home if area.part and area in area_names()]
    return [f"{spot.name}, {area_names()[state]}" for state in states]


def short_forms(link: Link, name: str) -> set[str]:
    """How a text goes on to call what it has named in full: "Röntgen", "Paxar", "NYSE"."""
    bare = LEGAL_FORM.sub("", name)
    parts = bare.split()
    forms = {name, bare}
    if len(parts) > 1 and link.entity.kind in (Kind.PERSON, Kind.OTHER) and parts[-1].isalpha():
        forms |= {parts[-1], " ".join(parts[-2:])}
    if len(parts) > 1 and (link.entity.kind == Kind.ORGANISATION or bare != name):
        forms |= {parts[0], " ".join(parts[:2])}
    if len(initials := "".join(part[0] for part in parts if part[0].isupper())) > 2:
        forms.add(initials)
    return {form for form in forms if fold(form) and not areas_called(place_key(form))}
