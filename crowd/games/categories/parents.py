"""Which category lies within which: the part of the settings that makes a hierarchy."""

from graphlib import CycleError, TopologicalSorter
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

MAX_DEPTH = 12
MAX_PARENTS = 8


def link_parents(
    categories: list[dict[str, Any]], entries: list[Any], earlier: list[dict[str, Any]]
) -> None:
    """Give each category its `parents` as keys. An entry that does not name them keeps its own."""
    active = {category["key"]: category for category in categories if not category["retired"]}
    keys = {key: key for key in active}
    names = keys | {category["name"].casefold(): key for key, category in active.items()}
    before = {category["key"]: category.get("parents", []) for category in earlier}
    for category, entry in zip(categories, entries, strict=False):  # Those left out come last.
        named = entry.get("parents") if isinstance(entry, dict) else None
        had = before.get(category["key"], [])
        if category["retired"]:  # Answers that chose it still imply what it lay within.
            category["parents"] = had
        elif named is None:
            category["parents"] = [key for key in had if key in active]
        else:
            # A name may be another category's key. Only stored entries go by keys first.
            category["parents"] = keys_of(
                named, category, names | keys if "added" in entry else names
            )
    check_order(active)


def keys_of(named: Any, category: dict[str, Any], keys: dict[str, str]) -> list[str]:
    if not isinstance(named, list) or len(named) > MAX_PARENTS:
        raise ValidationError(
            _("“%(name)s” takes a list of at most %(limit)d parents.")
            % {"name": category["name"], "limit": MAX_PARENTS}
        )
    found = []
    for parent in map(str, named):
        key = keys.get(" ".join(parent.split()).casefold())
        if key is None:
            raise ValidationError(
                _("“%(name)s” lies within “%(parent)s”, which is not among the categories.")
                % {"name": category["name"], "parent": parent[:80]}
            )
        found.append(key)
    return list(dict.fromkeys(found))


def check_order(active: dict[str, Any]) -> None:
    depth: dict[str, int] = {}
    try:
        for key in TopologicalSorter({k: c["parents"] for k, c in active.items()}).static_order():
            depth[key] = 1 + max((depth[parent] for parent in active[key]["parents"]), default=0)
    except CycleError as error:
        circle = " › ".join(active[key]["name"] for key in error.args[1])
        raise ValidationError(
            _("A category cannot lie within itself: %s. Remove one of these steps.") % circle
        ) from None
    if max(depth.values(), default=0) > MAX_DEPTH:
        raise ValidationError(_("A hierarchy can have at most %d levels.") % MAX_DEPTH)
