"""What the model cannot see in a picture: which year it is from, and which town or whose it is."""

import re

from citystories.archive.models import Item
from citystories.explore.index.stems import tokens
from citystories.knowledge.models import Entity

NAMED = (Entity.Kind.PLACE, Entity.Kind.PERSON, Entity.Kind.ORGANISATION)
HITS_READ = 30


def has_a_number(words: str) -> bool:
    """A year or a shelf mark, rather than a count of horses."""
    return bool(re.search(r"\d{3}", words))


def has_a_name(words: str, hits: list[int]) -> bool:
    """Whether the words include the place, the maker or a linked name of one of their hits."""
    own = Item.objects.filter(pk__in=hits).values_list("place", "creator")
    names = {part for fields in own for part in re.split(r"[,;()]", ";".join(fields))}
    linked = Entity.objects.filter(mentions__item__in=hits, kind__in=NAMED)
    for labels, text in linked.values_list("labels", "mentions__text"):
        names.update([text, *labels.values()])
    typed = f" {' '.join(tokens(words))} "
    return any(f" {' '.join(tokens(name))} " in typed for name in names if len(name.strip()) > 2)
