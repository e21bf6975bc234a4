"""Keyword search, blind to case and accents, in the same SQL on SQLite and PostgreSQL."""

import operator
from functools import reduce

from django.db.models import Case, FloatField, Q, QuerySet, Value, When

from citystories.archive.models import Item, Statement
from citystories.archive.words import fold, words

MAX_WORDS = 10
WITHIN_WORDS_FROM = 5  # letters: "kirche" finds "Lutherkirche", but "art" does not find "chart"
SEARCHED_FIELDS = ("category", "tag")
MAX_STATED_VALUES = 50


def search(items: QuerySet[Item], query: str) -> QuerySet[Item]:
    """Those of `items` that have every word, the best first, each with a `score` up to 1.

    A word counts where a catalogue word or an accepted category starts with it. It counts for
    more as a whole word, and for most in the title. Without words, all items in their order.
    """
    wanted = list(dict.fromkeys(words(query)))[:MAX_WORDS]
    if not wanted:
        everything = items.annotate(score=Value(0.0)).order_by("pk")
        return everything.none() if query.strip() else everything

    published = Statement.objects.published().filter(field__in=SEARCHED_FIELDS)
    values = published.values_list("value", flat=True).distinct()
    stated = {value: f" {fold(value)} " for value in values if isinstance(value, str)}
    scores = []
    for word in wanted:
        # Chinese and Japanese are written without spaces.
        start = word if len(word) >= WITHIN_WORDS_FROM or not word.isascii() else f" {word}"
        found, whole = (
            Q(search_text__text__contains=start),
            Q(search_text__text__contains=f" {word} "),
        )
        if named := [Q(value=value) for value, text in stated.items() if start in text]:
            holders = published.filter(reduce(operator.or_, named[:MAX_STATED_VALUES]))
            found |= Q(pk__in=holders.values("item"))
        items = items.filter(found)
        scores.append(
            Case(
                When(search_text__title__contains=f" {word} ", then=1.0),
                When(search_text__title__contains=start, then=0.75),
                When(whole, then=0.5),
                default=0.25,
                output_field=FloatField(),
            )
        )
    score = reduce(operator.add, scores) / len(scores)
    return items.annotate(score=score).order_by("-score", "pk")
