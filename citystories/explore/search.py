"""Keyword search, blind to case and accents, in the same SQL on SQLite and PostgreSQL."""

import operator
from functools import reduce

from django.db.models import Case, FloatField, Q, QuerySet, TextField, Value, When
from django.db.models.functions import Coalesce, NullIf

from citystories.archive.models import Item, Statement
from citystories.archive.words import fold
from citystories.curation.keywords import beginning, has_word, query_words
from citystories.knowledge.models import Reading

SEARCHED_FIELDS = ("category", "tag")
MAX_STATED_VALUES = 50


def search(items: QuerySet[Item], query: str) -> QuerySet[Item]:
    """Those of `items` that have every word, the best first, each with a `score` up to 1.

    A word counts where a word of the catalogue, an edit or an accepted category starts with it,
    or a word of a linked entity's name in any of its languages.
    It counts for more as a whole word, and for most in the title, which is the edited one if
    there is one. Without words, all items in their order.
    """
    wanted = query_words(query)
    if not wanted:
        everything = items.annotate(score=Value(0.0)).order_by("pk")
        return everything.none() if query.strip() else everything

    published = Statement.objects.published().filter(field__in=SEARCHED_FIELDS)
    values = published.values_list("value", flat=True).distinct()
    stated = {value: f" {fold(value)} " for value in values if isinstance(value, str)}
    edited_title = NullIf("added_words__title", Value(""), output_field=TextField())
    items = items.alias(title_words=Coalesce(edited_title, "search_text__title"))
    scores = []
    for word in wanted:
        start, found = beginning(word), has_word(word)
        found |= Q(pk__in=Reading.objects.filter(words__contains=start).values("item"))
        whole = Q(search_text__text__contains=f" {word} ")
        whole |= Q(added_words__text__contains=f" {word} ")
        if named := [Q(value=value) for value, text in stated.items() if start in text]:
            holders = published.filter(reduce(operator.or_, named[:MAX_STATED_VALUES]))
            found |= Q(pk__in=holders.values("item"))
        items = items.filter(found)
        scores.append(
            Case(
                When(title_words__contains=f" {word} ", then=1.0),
                When(title_words__contains=start, then=0.75),
                When(whole, then=0.5),
                default=0.25,
                output_field=FloatField(),
            )
        )
    score = reduce(operator.add, scores) / len(scores)
    return items.annotate(score=score).order_by("-score", "pk")
