"""What a re-import changes in an item, field by field, in words for people."""

from typing import Any, TypedDict

from django.utils.translation import gettext as _

from citystories.archive.importing.describing import Description, Restrictions
from citystories.archive.models import Item

SHOWN_LETTERS, LEAD_LETTERS = 300, 60


class Difference(TypedDict):
    column: str
    before: str
    after: str


def between(old: dict[str, Any], new: dict[str, Any], prefix: str = "") -> list[Difference]:
    return [
        difference(prefix + name, old.get(name), value)
        for name, value in new.items()
        if old.get(name, "") != value
    ]


def difference(column: str, before: object, after: object) -> Difference:
    """Long texts are cut to the place where they part."""
    old, new = ("" if value is None else str(value) for value in (before, after))
    if max(len(old), len(new)) > SHOWN_LETTERS:
        pairs = enumerate(zip(old, new, strict=False))
        parting = next((n for n, (a, b) in pairs if a != b), min(len(old), len(new)))
        start = max(0, parting - LEAD_LETTERS)
        end = start + SHOWN_LETTERS
        old, new = ("…" * bool(start) + t[start:end] + "…" * bool(t[end:]) for t in (old, new))
    return Difference(column=column, before=old, after=new)


def in_rows(
    before: dict[str, Any],
    record: dict[str, str],
    children: list[dict[str, str]],
    description: Description,
) -> list[Difference]:
    found = between(before["record"], record)
    # With the same cells, fields change when the columns are mapped in another way.
    found = found or between(before, description._asdict())
    if len(before["children"]) != len(children):
        return [*found, difference(_("child rows"), len(before["children"]), len(children))]
    for old, new in zip(before["children"], children, strict=True):
        found += between(old, new, _("child row:") + " ")
    return found


def in_restrictions(before: dict[str, Any], marks: Restrictions) -> list[Difference]:
    """What `restricting` will tighten."""
    found, status = [], Item.Status(before["status"])
    if marks.deleted and status != Item.Status.BINNED:
        found.append(difference(_("status"), status.label, Item.Status.BINNED.label))
    elif marks.internal and status == Item.Status.SHOWN:
        found.append(difference(_("status"), status.label, Item.Status.HIDDEN.label))
    if marks.sensitive and not before["is_sensitive"]:
        found.append(difference(_("sensitive"), _("no"), _("yes")))
    earlier = before["embargo_until"]
    if marks.embargo_until and (earlier is None or earlier < marks.embargo_until):
        found.append(difference(_("embargo"), earlier, marks.embargo_until))
    return found
