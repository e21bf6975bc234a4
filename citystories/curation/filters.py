"""Which of a collection's items need looking at, and how complete it is."""

import operator
from dataclasses import dataclass
from functools import reduce
from typing import TYPE_CHECKING, Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from citystories.accounts.permissions import Visitor
from citystories.archive.among import outside
from citystories.archive.models import Collection, Item, Statement
from citystories.archive.models.items import RARE
from citystories.curation.keywords import has_word, query_words
from citystories.curation.models import Gift

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

Status = Item.Status


@dataclass(frozen=True)
class Gap:
    """Something that an item can lack."""

    label: "StrOrPromise"
    without: "StrOrPromise"
    game: str = ""  # the game that fills it, if there is one


GAPS = {
    "picture": Gap(_("Picture"), _("No picture")),
    "title": Gap(_("Title"), _("No title")),
    "date": Gap(_("Date"), _("No date"), game="year"),
    "place": Gap(_("Place"), _("No place"), game="location"),
    "categories": Gap(_("Categories"), _("No categories"), game="categories"),
}
STATES = {
    "disputed": _("Disputed"),
    "suggested": _("With suggestions"),
    "hidden": _("Hidden"),
    "embargoed": _("Under embargo"),
    "sensitive": _("Sensitive"),
    "pending": _("Waiting for approval"),
    "bin": _("In the bin"),
}


def curated_items(user: Visitor) -> QuerySet[Item]:
    """The bin included. Nothing is left to curate of a withdrawn gift."""
    collections = Collection.objects.curated_by(user)
    return Item.objects.filter(collection__in=collections).filter(_not_withdrawn())


def _not_withdrawn() -> Q:
    return outside("pk", Gift.objects.filter(withdrawn_at__isnull=False), by="item")


def filtered(
    collection: Collection, *, missing: str = "", state: str = "", source: str = "", q: str = ""
) -> QuerySet[Item]:
    """The bin is left out unless it is asked for."""
    items = collection.items.filter(_not_withdrawn())
    if state:
        items = items.filter(_in_state(state, collection))
    if missing:
        parts = _lacking(missing, collection)
        if len(parts) > 1:  # As sets of ids, each is found by its own index.
            parts = [Q(pk__in=Item.objects.filter(part).values("pk")) for part in parts]
        items = items.filter(reduce(operator.or_, parts))
    if state != "bin":
        items = items.filter(outside("pk", collection.items.filter(status=Status.BINNED)))
    if source:
        live = [Statement.Status.SUGGESTED, Statement.Status.ACCEPTED]
        said = Exists(Statement.objects.filter(item=OuterRef("pk"), source=source, status__in=live))
        imported = outside("pk", Gift.objects.all(), by="item")
        items = items.filter(imported if source == Statement.Source.CATALOGUE else said)
    if words := query_words(q):
        items = items.filter(reduce(operator.and_, map(has_word, words)))
    return items.order_by("pk")


def completeness(collection: Collection) -> dict[str, Any]:
    """How many items there are outside the bin, and how many of them lack each thing."""
    kept = outside("pk", collection.items.filter(status=Status.BINNED))
    missing = {
        gap: sum(Item.objects.filter(kept, part).count() for part in _lacking(gap, collection))
        for gap in GAPS
    }
    return {"total": _kept(collection).count(), "missing": missing}


def count_unfiltered(collection: Collection) -> int:
    """The size of `filtered` with no filter. By subtraction, so that an index alone tells it."""
    withdrawn = Gift.objects.filter(withdrawn_at__isnull=False)
    gone = Exists(_kept(collection).filter(pk=OuterRef("item")))
    return _kept(collection).count() - withdrawn.filter(gone).count()


def _kept(collection: Collection) -> QuerySet[Item]:
    return collection.items.filter(status__in=sorted(set(Status.values) - {Status.BINNED}))


def _has(statements: QuerySet[Statement]) -> Q:
    return Q(pk__in=statements.values("item"))


def _in_state(state: str, collection: Collection) -> Q:
    """Always as a set of ids, which an index gives without a look at the other items."""
    if state == "suggested":
        return _has(Statement.objects.undecided())
    if state == "disputed":
        return _has(Statement.objects.filter(status=Statement.Status.SUGGESTED, disputed=True))
    condition = {
        "hidden": Q(status=Status.HIDDEN),
        "embargoed": Q(status__in=Status.values, embargo_until__gt=timezone.localdate()),
        "sensitive": RARE["sensitive"],
        "pending": Q(status=Status.PENDING),
        "bin": Q(status=Status.BINNED),
    }[state]
    return Q(pk__in=collection.items.filter(condition).values("pk"))


def _lacking(gap: str, collection: Collection) -> list[Q]:
    """The rule of `current`, in SQL: parts of the collection that have no item in common."""
    accepted = Statement.objects.filter(status=Statement.Status.ACCEPTED)
    if gap == "categories":
        given = accepted.filter(field="category")
        return [Q(collection=collection) & outside("pk", given, by="item")]
    field, rare = {
        "picture": ("", "unpictured"),
        "title": ("title", "untitled"),
        "date": ("year", "undated"),
        "place": ("place", "unplaced"),
    }[gap]
    about = accepted.filter(field=field)
    cleared = about.filter(scheme=f"edited_{field}", value="")
    supplied = about.exclude(value="")
    empty = Q(collection=collection) & RARE[rare] & outside("pk", supplied, cleared, by="item")
    emptied = cleared.filter(item__collection=collection)
    return [empty, _has(emptied)]
