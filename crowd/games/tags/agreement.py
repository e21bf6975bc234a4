"""Count the people behind each tag (after von Ahn and Dabbish's ESP game, 2004)."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from crowd.games.tags.senses import Lexicon

_SLACK = 1e-6


class Agreed(NamedTuple):
    word: str  # as most of them wrote it
    voices: int


def matched(lexicon: Lexicon, words: Sequence[str], others: Iterable[str]) -> list[int]:
    """Where `words` has one that `others` has too."""
    theirs = set[str]().union(*map(lexicon.senses, others))
    return [i for i, word in enumerate(words) if not theirs.isdisjoint(lexicon.senses(word))]


def agreed(lexicon: Lexicon, answers: Sequence[tuple[Sequence[str], float]]) -> list[Agreed]:
    """What two voices or more said, the most said first. An answer is words and their weight.

    Answers that share one voice have weights that add up to 1, so rounding up counts them once.
    """
    sayers: dict[str, dict[int, str]] = defaultdict(dict)
    for person, (words, _weight) in enumerate(answers):
        for word in words:
            for sense in lexicon.senses(word):
                sayers[sense].setdefault(person, word)
    shared = sorted((-len(who), sense) for sense, who in sayers.items() if len(who) > 1)
    found, used = [], set[tuple[int, str]]()
    for _count, sense in shared:  # A word with two senses counts for the more popular.
        said = sayers[sense].items() - used
        voices = math.ceil(sum(answers[person][1] for person, _word in said) - _SLACK)
        if voices > 1:
            used |= said
            written = Counter(word for _person, word in sorted(said))
            found.append(Agreed(written.most_common(1)[0][0], voices))
    return sorted(found, key=lambda tag: (-tag.voices, tag.word))
