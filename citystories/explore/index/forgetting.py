"""The words and terms that leave the index with the last item that had them."""

import numpy as np

from citystories.explore.index import facts, fulltext
from citystories.explore.index.describing import Described
from citystories.explore.index.stems import LANGUAGES, stems_to_file
from citystories.explore.models import Entry


def lost_forms(item_ids: list[int], now: list[Described]) -> set[tuple[str, str]]:
    """Stems and words that these items had, and that no item has once they read as `now`."""
    dropped = fulltext.words_of(item_ids)
    for item in now:
        dropped.difference_update(item.text.title, item.text.crowd, item.text.body)
    lost = fulltext.only_in(item_ids, words=[word for word in dropped if word.isalpha()])
    return {(stem, w) for w in lost for tongue in LANGUAGES for stem in stems_to_file(w, tongue)}


def lost_terms(now: dict[int, bytes]) -> list[int]:
    """The same for terms. `now` is each item's new `Entry.terms`."""
    before = Entry.objects.filter(item__in=now).values_list("terms", flat=True)
    had, have = (np.frombuffer(b"".join(terms), "<i4") >> 1 for terms in (before, now.values()))
    if not len(dropped := np.setdiff1d(had, have)):
        return []
    table = facts.table()
    others = np.delete(table.every_row(), table.rows_of(np.array(list(now))))
    return np.setdiff1d(dropped, np.flatnonzero(table.term_counts(others))).tolist()
