"""Keep back what the catalogue marks as internal, sensitive, under embargo or deleted."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Q

from citystories.archive.importing.describing import Describer, Restrictions
from citystories.archive.models import Collection, Item


def restrict(
    *, collection: Collection, describer: Describer, records: Iterable[tuple[str, dict[str, str]]]
) -> None:
    """Call in the transaction that writes these (identifier, record) pairs, after the write.

    It only ever tightens, so what staff hid stays hidden whatever a later file says.
    """
    if not describer.restricts:
        return
    alike: dict[Restrictions, list[str]] = defaultdict(list)
    for identifier, record in records:
        alike[describer.restrictions(record)].append(identifier)
    for marks, identifiers in alike.items():
        items = collection.items.filter(identifier__in=identifiers)
        if marks.deleted:
            items.update(status=Item.Status.BINNED)
        if marks.internal:
            items.filter(status=Item.Status.SHOWN).update(status=Item.Status.HIDDEN)
        if marks.sensitive:
            items.update(is_sensitive=True)
        if day := marks.embargo_until:
            items.filter(Q(embargo_until=None) | Q(embargo_until__lt=day)).update(embargo_until=day)
