"""What someone may be about to type. It comes from hits, so from nothing that they cannot see."""

from collections import Counter
from dataclasses import dataclass

from citystories.accounts.permissions import Visitor
from citystories.explore.cards import cards_of
from citystories.explore.concepts import commonest, concepts_of, other_terms
from citystories.explore.index.stems import tokens
from citystories.explore.query import Query
from citystories.explore.search import Found, find
from citystories.explore.wording import SHORTEST_BEGINNING, written_words

WORDS, CONCEPTS = 5, 4
HITS_READ, CONCEPTS_READ = 40, 60


@dataclass
class Suggestion:
    label: str
    q: str = ""
    concept: str = ""


def suggest(query: Query, *, user: Visitor | None) -> list[Suggestion]:
    text = query.q.rstrip('*"')
    *_front, ((start, end), begun) = [((0, 0), ""), *written_words(text)]
    if len(begun) < SHORTEST_BEGINNING or end < len(text):
        return []
    found = find(query.but(q=f"{text}*", like="", sort=""), user=user)
    texts = [text[:start] + word for word in _endings(found, begun)]
    return [Suggestion(each, q=each) for each in texts] + _concepts(found, tokens(text))


def _endings(found: Found, begun: str) -> list[str]:
    """The commonest words that begin so in a sample of the hits, as they are mostly spelt there."""
    counts: Counter[str] = Counter()
    spellings: Counter[tuple[str, str]] = Counter()
    sample = found.rows[:: 1 + len(found) // HITS_READ]
    for card in cards_of(found, found.table.ids[sample].tolist(), marks=True).values():
        for text in (card.title.text, card.excerpt.text if card.excerpt else ""):
            for (start, end), word in written_words(text):
                if word.startswith(begun) and text[end:] != "…":
                    counts[word] += 1
                    spellings[word, text[start:end]] += 1
    usual = dict(pair for pair, _count in reversed(spellings.most_common()))
    return [usual[word] for word, _count in counts.most_common(WORDS)]


def _concepts(found: Found, typed: list[str]) -> list[Suggestion]:
    counts = found.table.term_counts(found.rows)
    often = commonest(
        counts, CONCEPTS_READ, but=[term[0] for term in other_terms(found.table.revision)]
    )
    concepts = concepts_of(list(often))
    return [
        Suggestion(concept.label, concept=concept.value)
        for concept in (concepts[pk] for pk in often if pk in concepts)
        if any(f" {' '.join(typed)}" in f" {' '.join(tokens(name))}" for name in concept.names)
    ][:CONCEPTS]
