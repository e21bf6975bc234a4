"""Which of a collection's items need looking at, and how complete it is."""

import operator
from dataclasses import dataclass
from functools import reduce
from typing import TYPE_CHECKING, Any

from django.db.models import Count, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from citystories.accounts.permissions import Visitor
from citystories.archive.models import Collection, Item, Statement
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
    withdrawn = Gift.objects.filter(withdrawn_at__isnull=False).values("item")
    collections = Collection.objects.curated_by(user)
    return Item.objects.filter(collection__in=collections).exclude(pk__in=withdrawn)


def filtered(
    items: QuerySet[Item], *, missing: str = "", state: str = "", source: str = "", q: str = ""
) -> QuerySet[Item]:
    """The bin is left out unless it is asked for."""
    if state != "bin":
        items = items.exclude(status=Status.BINNED)
    if state:
        items = items.filter(_in_state(state))
    if missing:
        items = items.filter(_lacks(missing))
    if source:
        live = [Statement.Status.SUGGESTED, Statement.Status.ACCEPTED]
        said = _has(Statement.objects.filter(source=source, status__in=live))
        imported = ~Q(pk__in=Gift.objects.values("item"))
        items = items.filter(imported if source == Statement.Source.CATALOGUE else said)
    if words := query_words(q):
        items = items.filter(reduce(operator.and_, map(has_word, words)))
    return items.order_by("pk")


def completeness(items: QuerySet[Item]) -> dict[str, Any]:
    """How many items there are outside the bin, and how many of them lack each thing."""
    lacking = {name: Count("pk", filter=_lacks(name)) for name in GAPS}
    counts = items.exclude(status=Status.BINNED).aggregate(
        total=Count("pk"), **{f"no_{name}": count for name, count in lacking.items()}
    )
    return {"total": counts["total"], "missing": {name: counts[f"no_{name}"] for name in GAPS}}


def _has(statements: QuerySet[Statement]) -> Q:
    return Q(pk__in=statements.values("item"))


def _in_state(state: str) -> Q:
    suggested = Statement.objects.filter(status=Statement.Status.SUGGESTED)
    return {
        "disputed": _has(suggested.filter(disputed=True)),
        "suggested": _has(Statement.objects.undecided()),
        "hidden": Q(status=Status.HIDDEN),
        "embargoed": Q(embargo_until__gt=timezone.localdate()),
        "sensitive": Q(is_sensitive=True),
        "pending": Q(status=Status.PENDING),
        "bin": Q(status=Status.BINNED),
    }[state]


def _lacks(gap: str) -> Q:
    """The rule of `current`, in SQL."""
    accepted = Statement.objects.filter(status=Statement.Status.ACCEPTED)
    if gap == "picture":
        return Q(cover=None)
    if gap == "categories":
        return ~_has(accepted.filter(field="category"))
    field, empty = {
        "title": ("title", Q(title="")),
        "date": ("year", Q(year_from=None, year_to=None)),
        "place": ("place", Q(place="", latitude=None)),
    }[gap]
    about = accepted.filter(field=field)
    cleared = about.filter(scheme=f"edited_{field}", value="")
    return _has(cleared) | (empty & ~_has(about.exclude(value="")))
