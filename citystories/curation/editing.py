"""An archivist's edits, and their word on suggestions. The catalogue's values stay as they are."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from citystories.accounts.models import User, record
from citystories.archive.models import Item, Statement
from citystories.archive.values import dates
from citystories.archive.words import fold
from citystories.curation.current import (
    EDIT,
    current,
    is_edit,
    own_value,
    place_value,
    wording,
    year_value,
)
from citystories.curation.keywords import refresh_words

Status = Statement.Status
FIELDS = ("title", "description", "year", "place", "tag", "note")
MAX_TAGS, MAX_TAG = 50, 80


def read_date(text: str) -> dict[str, Any] | str:
    if not text:
        return ""
    years = dates.read_date(text)
    if years is None or not (years.year_from or years.year_to):
        advice = _("This cannot be read as a date. Try 1952, ca. 1915, 1930-36 or 1910-08-03.")
        raise ValidationError({"date": advice})
    return year_value(years.year_from, years.year_to, text)


def tidy_tags(tags: list[str]) -> list[str]:
    """Each once, whatever its case or accents, in its first spelling."""
    unique: dict[str, str] = {}
    for tag in filter(None, (" ".join(tag.split()) for tag in tags)):
        unique.setdefault(fold(tag) or tag, tag)
    return list(unique.values())


def check_details(details: dict[str, Any]) -> None:
    """What a field's type cannot say about a date, a position and tags."""
    read_date(details.get("date", ""))
    if (details.get("latitude") is None) != (details.get("longitude") is None):
        raise ValidationError({"longitude": _("Give both latitude and longitude, or neither.")})
    tags = [*details.get("tags", []), *details.get("add_tags", [])]
    if len(tags) > MAX_TAGS or any(len(tag) > MAX_TAG for tag in tags):
        advice = _("Give at most %(most)d tags of up to %(length)d letters, with commas between.")
        raise ValidationError({"tags": advice % {"most": MAX_TAGS, "length": MAX_TAG}})


def edit_item(*, item: Item, by: User | None, **details: Any) -> bool:
    """Say what the item should read. False if it already does.

    `details` are named as the fields of `Current`, or are `add_tags`. An empty one clears.
    """
    check_details(details)
    with transaction.atomic():
        said = _locked_statements(item)
        now, wanted = current(item, said), {}
        for name in ("title", "description", "note"):
            if details.get(name, getattr(now, name)) != getattr(now, name):
                wanted[name] = [details[name]]
        if details.get("date", now.date) != now.date:
            wanted["year"] = [read_date(details["date"])]
        place = now.place, now.latitude, now.longitude
        names = ("place", "latitude", "longitude")
        new_place: Any = tuple(
            details.get(name, old) for name, old in zip(names, place, strict=True)
        )
        if new_place != place:
            wanted["place"] = [place_value(*new_place)]
        tags = tidy_tags([*details.get("tags", now.tags), *details.get("add_tags", [])])
        if tags != now.tags:
            wanted["tag"] = tags
        for field, values in wanted.items():
            others = [s for s in said if s.field == field and not is_edit(s)]
            as_catalogued = values == [own_value(item, field)] and not others
            _replace_edit(item, field, [] if as_catalogued else values, said, by)
        if wanted:
            refresh_words(item)
            shown = {field: "; ".join(map(wording, values)) for field, values in wanted.items()}
            record(by, "edited", item, **shown)
    return bool(wanted)


def undo_edit(*, item: Item, field: str, by: User) -> None:
    """Go back to the catalogue's value."""
    with transaction.atomic():
        said = _locked_statements(item)
        if any(s.field == field and is_edit(s) for s in said):
            _replace_edit(item, field, [], said, by)
            refresh_words(item)
            record(by, "reverted", item, field=field)


def decide_suggestion(*, statement: Statement, accept: bool, by: User) -> None:
    status = Status.ACCEPTED if accept else Status.REJECTED
    with transaction.atomic():
        waiting = Statement.objects.undecided().filter(pk=statement.pk)
        if not waiting.update(status=status, reviewer=by):
            raise ValidationError(_("This suggestion is not waiting for a decision here."))
        refresh_words(statement.item)
        record(by, status, statement.item, **{statement.field: wording(statement.value)})
    statement.status = status


def _locked_statements(item: Item) -> list[Statement]:
    # The lock stops two archivists who save together from each leaving an accepted edit.
    list(Item.objects.select_for_update().filter(pk=item.pk).values("pk"))
    return list(item.statements.published().order_by("pk"))


def _replace_edit(
    item: Item, field: str, values: list[Any], said: list[Statement], by: User | None
) -> None:
    earlier = [s for s in said if s.field == field and is_edit(s)]
    if gone := [s.pk for s in earlier if s.value not in values]:
        Statement.objects.filter(pk__in=gone).update(status=Status.SUPERSEDED)
    Statement.objects.bulk_create(
        Statement(
            item=item,
            field=field,
            scheme=f"edited_{field}",
            value=value,
            source=Statement.Source.ARCHIVIST,
            origin=EDIT,
            status=Status.ACCEPTED,
            reviewer=by,
        )
        for value in values
        if value not in [s.value for s in earlier]
    )
