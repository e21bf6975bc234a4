"""Bring the index up to date with the items that have changed."""

import secrets
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from django.db import IntegrityError, connection, transaction

from citystories.explore.index import fulltext
from citystories.explore.index.describing import Described, TermKey, describe
from citystories.explore.index.facts import FACTS, latest_revision
from citystories.explore.index.forgetting import lost_forms, lost_terms
from citystories.explore.index.stems import LANGUAGES, stems_to_file
from citystories.explore.index.triggers import QUEUE_ALL
from citystories.explore.models import Change, Revision, Term
from citystories.jobs.registry import Progress

BATCH = 400  # changes
IN_A_REQUEST = 1200  # More than these are left to the job.
KEPT_REVISIONS = 100  # A process that is further behind loads the facts anew.
_STORE_ENTRY = """
    INSERT INTO explore_entry (item, revision, facts, terms) VALUES (%s, %s, %s, %s)
    ON CONFLICT (item) DO UPDATE
    SET revision = excluded.revision, facts = excluded.facts, terms = excluded.terms
"""
_STORE_FORM = "INSERT INTO explore_wordform (stem, word) VALUES (%s, %s) ON CONFLICT DO NOTHING"
_FORGET_FORM = "DELETE FROM explore_wordform WHERE stem = %s AND word = %s"


def queue_all() -> None:
    with connection.cursor() as cursor:
        cursor.execute(QUEUE_ALL)


def waiting() -> int:
    """How many changes, counted no further than a request needs to know."""
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT count(*) FROM (SELECT 1 FROM explore_change LIMIT {IN_A_REQUEST + 1}) AS few"
        )
        return cursor.fetchone()[0]


def catch_up(*, wait: bool) -> bool:
    """Index what has changed, if that is little or the caller can wait. False if some is left."""
    if not (count := waiting()):
        return True
    if count > IN_A_REQUEST and not wait:
        return False
    for number, _step in enumerate(indexing_steps()):
        if number > IN_A_REQUEST // BATCH and not wait:  # An import is adding more meanwhile.
            return False
    return True


def indexing_steps() -> Iterator[Progress]:
    done, total, filed = 0, Change.objects.count(), defaultdict[str, set[str]](set)
    written = 0
    while True:
        # Read first: whoever writes after this moment takes the next number, and this batch fails.
        number = latest_revision()[0] + 1
        changes = dict(Change.objects.order_by("pk").values_list("pk", "item")[:BATCH])
        if not changes:
            return
        if number != written + 1:  # Another process has written, and may have forgotten words.
            filed.clear()
        with suppress(IntegrityError):
            _index(changes, number, filed)
            done, written = done + len(changes), number
        yield Progress(done, max(done, total))


def _index(changes: dict[int, int], number: int, filed: dict[str, set[str]]) -> None:
    item_ids = sorted(set(changes.values()))
    items = describe(item_ids)
    entries, words = _entries(item_ids, items), _new_words(items, filed)
    forms = {
        (stem, w) for tongue in words for w in words[tongue] for stem in stems_to_file(w, tongue)
    }
    texts = [fulltext.engine().row(item.text) for item in items]
    old_forms = lost_forms(item_ids, items)
    old_terms = lost_terms({pk: terms for pk, (_facts, terms) in entries.items()})
    with transaction.atomic(), connection.cursor() as cursor:
        Revision.objects.create(number=number, token=secrets.token_hex(8))
        Revision.objects.filter(number__lt=number - KEPT_REVISIONS).delete()
        cursor.executemany(_STORE_ENTRY, [(pk, number, *entries[pk]) for pk in item_ids])
        cursor.executemany(_STORE_FORM, sorted(forms))
        cursor.executemany(_FORGET_FORM, sorted(old_forms))
        Term.objects.filter(pk__in=old_terms).delete()
        fulltext.replace(item_ids, texts)
        Change.objects.filter(pk__in=changes).delete()
    for language, new in words.items():
        filed[language] |= new
    if old_forms:
        filed.clear()


def _entries(item_ids: list[int], items: list[Described]) -> dict[int, tuple[bytes, bytes]]:
    term_ids = _term_ids({key: label for item in items[::-1] for key, label in item.labels.items()})
    entries = dict.fromkeys(item_ids, (bytes(FACTS.itemsize), b""))
    for item in items:
        terms = [2 * term_ids[key] + (key in item.from_crowd) for key in item.labels]
        said = item.facts | {"terms": len(terms)}
        row = np.array(tuple(said[name] for name in FACTS.names or ()), FACTS)
        entries[item.text.item] = row.tobytes(), np.array(terms, "<i4").tobytes()
    return entries


def _term_ids(labels: dict[TermKey, str]) -> dict[TermKey, int]:
    def known() -> dict[TermKey, int]:
        terms = Term.objects.filter(kind__in=Term.Kind.values, key__in={key for _, key in labels})
        return {(kind, key): pk for kind, key, pk in terms.values_list("kind", "key", "pk")}

    ids = known()
    if new := sorted(labels.keys() - ids.keys()):
        terms = [Term(kind=kind, key=key, label=labels[kind, key]) for kind, key in new]
        Term.objects.bulk_create(terms, ignore_conflicts=True)
        return known()
    return ids


def _new_words(items: list[Described], filed: dict[str, set[str]]) -> dict[str, set[str]]:
    """By language. A text too short to tell is in those of its neighbours, or else in any."""
    told = Counter(item.language for item in items if item.language)
    usual = [name for name, count in told.items() if count * 5 >= len(items)] or LANGUAGES
    words: dict[str, set[str]] = defaultdict(set)
    for item in items:
        for language in [item.language] if item.language else usual:
            words[language].update(item.text.title, item.text.body)
        for language in LANGUAGES:  # Volunteers write in their own.
            words[language].update(item.text.crowd)
    return {language: found - filed[language] for language, found in words.items()}
