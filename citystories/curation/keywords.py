"""The words that find an item: its catalogue record's, and those of edits and suggestions."""

from django.db.models import Q

from citystories.archive.models import Item
from citystories.archive.words import fold, words
from citystories.curation.current import SINGLE_FIELDS, current, wording
from citystories.curation.models import AddedWords
from citystories.jobs.queue import start_job

MAX_WORDS = 10
WORDED = (*SINGLE_FIELDS, "tag", "names", "memory", "transcription")
WITHIN_WORDS_FROM = 5  # letters: "kirche" finds "Lutherkirche", but "art" does not find "chart"


def query_words(query: str) -> list[str]:
    return list(dict.fromkeys(words(query)))[:MAX_WORDS]


def beginning(word: str) -> str:
    """What to look for in folded text. Chinese and Japanese are written without spaces."""
    return word if len(word) >= WITHIN_WORDS_FROM or not word.isascii() else f" {word}"


def has_word(word: str) -> Q:
    added = AddedWords.objects.filter(text__contains=beginning(word))
    return Q(search_text__text__contains=beginning(word)) | Q(pk__in=added.values("item"))


def refresh_words(item: Item) -> None:
    """Call after changing the item's accepted statements."""
    said = list(item.statements.published().order_by("pk"))
    now = current(item, said)
    texts = [wording(s.value) for s in said if s.field in WORDED]
    title = f" {fold(now.title)} " if "title" in now.origins else ""
    row = AddedWords(item=item, title=title, text=f" {fold(' '.join(texts))} ")
    AddedWords.objects.bulk_create(
        [row], update_conflicts=True, unique_fields=["item"], update_fields=["title", "text"]
    )
    start_job("knowledge.link", collection_id=item.collection_id)
