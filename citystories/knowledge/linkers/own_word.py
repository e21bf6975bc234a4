"""A collection's own list of names, and its archivists' corrections."""

from collections import defaultdict
from collections.abc import Sequence

from citystories.archive.words import fold
from citystories.knowledge.models import Correction, Entity
from citystories.knowledge.passages import Link, Passage, apart
from citystories.knowledge.places.toponyms import WORD


class OwnWord:
    def __init__(self, collection_id: int) -> None:
        listed = defaultdict(set)
        for entity in Entity.objects.filter(collection=collection_id):
            for name in entity.names:
                listed[fold(name)].add(entity)
        # A name that two entries share is linked to neither, until an archivist says which.
        self.meanings: dict[str, Entity | None] = {
            name: entities.pop() if len(entities) == 1 else None
            for name, entities in listed.items()
        }
        corrections = Correction.objects.filter(collection=collection_id).select_related("entity")
        self.meanings |= {correction.name: correction.entity for correction in corrections}
        self.beginnings = {
            " ".join(name.split()[: count + 1])
            for name in self.meanings
            for count in range(len(name.split()))
        }

    def overrule(self, passage: Passage, links: Sequence[Link]) -> list[Link]:
        """The passage's final links. Toponyms that were overruled are taken from it too."""
        own = []
        spoken_for: set[int] = set()
        for start, end, entity in self._find(passage.text):
            # A word on "Lincoln" says nothing about "Lincoln Memorial", but does on "Lincoln, Neb."
            if any(
                link.start <= start
                and end <= link.end
                and link.end - link.start > end - start
                and passage.text[end] != ","
                for link in links
            ):
                continue
            spoken_for.update(range(start, end))
            if entity:
                own.append(Link(start, end, entity, 1.0))
        passage.toponyms = [t for t in passage.toponyms if t.start not in spoken_for]
        others = [link for link in links if spoken_for.isdisjoint(range(link.start, link.end))]
        return apart([*sorted(own, key=lambda link: link.start - link.end), *others])

    def _find(self, text: str) -> list[tuple[int, int, Entity | None]]:
        tokens = list(WORD.finditer(text)) if self.meanings else []
        found = []
        for first, token in enumerate(tokens):
            for last in tokens[first : first + 20]:
                written = text[token.start() : last.end()]
                if "\n" in written or (name := fold(written)) not in self.beginnings:
                    break
                if name not in self.meanings:
                    continue
                entity = self.meanings[name]
                # "Baker" is in the list; a "baker" is not.
                if not (entity and written.islower() and " " not in name):
                    found.append((token.start(), last.end(), entity))
        return found
