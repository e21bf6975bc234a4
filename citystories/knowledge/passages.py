"""What a linker is given, and what it gives back."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import NamedTuple, Protocol

from citystories.knowledge.models import Entity
from citystories.knowledge.places.gazetteer import Area
from citystories.knowledge.places.toponyms import Toponym

MAX_TEXT = 20_000  # letters of one field that are read


@dataclass(eq=False)
class Passage:
    """An item's fields as one text, with what is known of its time and whereabouts."""

    fields: dict[str, str]
    language: str = "en"
    latest_year: int | None = None
    home: Sequence[Area] = ()
    toponyms: list[Toponym] = field(default_factory=list)
    # Places within longer names, as in "Fêtes de Genève". They get no link, but search knows them.
    implied: list[Entity] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.text, self._starts = "", []
        for text in self.fields.values():
            self._starts.append(len(self.text))
            self.text += text[:MAX_TEXT] + "\n"

    def locate(self, position: int) -> tuple[str, int]:
        """The field that a position lies in, and the position within it."""
        index = bisect_right(self._starts, position) - 1
        return list(self.fields)[index], position - self._starts[index]


class Link(NamedTuple):
    start: int
    end: int
    entity: Entity
    confidence: float


class Linker(Protocol):
    def look_up(self, passages: Sequence[Passage]) -> Iterator[None]:
        """Cache what is not yet known, yielding between requests. May raise `Unavailable`."""

    def link(self, passages: Sequence[Passage]) -> Iterator[list[Link]]:
        """Each passage's links, from the cache alone."""


def digest(*parts: object, size: int = 16) -> str:
    return blake2b(ascii(parts).encode(), digest_size=size // 2).hexdigest()


def apart(links: Sequence[Link]) -> list[Link]:
    """In the order of the text. Of links that overlap, the one that was listed first stays."""
    kept: list[Link] = []
    taken: set[int] = set()
    for link in links:
        if taken.isdisjoint(span := range(link.start, link.end)):
            taken.update(span)
            kept.append(link)
    return sorted(kept, key=lambda link: link.start)
