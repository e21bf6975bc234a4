"""Link texts that belong to no collection."""

import time
from collections.abc import Iterator, Sequence

from citystories.knowledge.dbpedia.manners import Unavailable
from citystories.knowledge.languages import detect_language
from citystories.knowledge.linkers.built_in import BuiltInLinker
from citystories.knowledge.linkers.spotlight import SpotlightLinker
from citystories.knowledge.models import Linking
from citystories.knowledge.passages import Link, Linker, Passage
from citystories.knowledge.places.toponyms import resolve, survey

BATCH = 500
PAUSES, LONGEST_PAUSE = 5, 120  # how often, and for how many seconds, a command will wait


def linker_called(name: str) -> Linker:
    return SpotlightLinker() if name == Linking.Linker.SPOTLIGHT else BuiltInLinker()


def link_texts(texts: Sequence[tuple[str, str]], *, linker: Linker) -> Iterator[list[Link]]:
    """The links of each text, which comes with its language or with ""."""
    for start in range(0, len(texts), BATCH):
        passages = [
            Passage(
                {"description": text},
                detect_language(text, stated=language),
                toponyms=resolve(survey(text), home=()),
            )
            for text, language in texts[start : start + BATCH]
        ]
        for pauses_left in range(PAUSES, -1, -1):
            try:
                list(linker.look_up(passages))
                break
            except Unavailable as trouble:
                if not pauses_left or trouble.wait is None or trouble.wait > LONGEST_PAUSE:
                    raise
                time.sleep(trouble.wait)
        yield from linker.link(passages)
