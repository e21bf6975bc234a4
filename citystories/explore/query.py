"""What someone is looking for. It is read from a query string, and is written back as one."""

import copy
import math
import re
from dataclasses import dataclass, fields, replace
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import QueryDict
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from rest_framework import serializers

from citystories.accounts.permissions import Visitor
from citystories.archive.models import Item
from citystories.archive.values import Dating, read_date
from citystories.explore.search import find

MAX_VALUES = 10  # of one filter
DEFAULT_KM = 5.0


def _several(help_text: str, child: serializers.Field | None = None) -> serializers.ListField:
    child = child or serializers.CharField(max_length=300)
    return serializers.ListField(child=child, max_length=MAX_VALUES, help_text=help_text)


def _numbers(text: str) -> list[float]:
    try:
        numbers = [float(part) for part in text.split(",")]
    except ValueError:
        return []
    return numbers if all(map(math.isfinite, numbers)) else []


def _is_position(numbers: list[float]) -> bool:
    return len(numbers) == 2 and abs(numbers[0]) <= 90 and abs(numbers[1]) <= 180


def check_area(text: str) -> None:
    corners = _numbers(text)
    if not (_is_position(corners[:2]) and _is_position(corners[2:]) and corners[0] <= corners[2]):
        raise ValidationError(_("An area is south, west, north and east: 46.1,6.1,46.3,6.2."))


def _check_point(text: str) -> None:
    if not _is_position(_numbers(text)):
        raise ValidationError(_("A point is a latitude and a longitude: 46.2,6.15."))


def _check_distance(km: float) -> None:
    if not 0 < km <= 20_000:
        raise ValidationError(_("A distance is more than 0 and at most 20,000 kilometres."))


def _check_years(text: str) -> None:
    if not ((dating := read_date(text)) and (dating.year_from or dating.year_to)):
        advice = _("The years cannot be read. Try 1900-1920, 1950s, ca. 1915 or before 1900.")
        raise ValidationError(advice)


def _check_period(text: str) -> None:
    if not (found := re.fullmatch(r"([0-9]{1,4})-([0-9]{1,4})", text)) or (
        int(found[1]) > int(found[2])
    ):
        raise ValidationError(_("A period is its first and last year: 1910-1919."))


class QueryParameters(serializers.Serializer):
    def get_fields(self) -> dict[str, serializers.Field]:
        """None is required. Of those not given, no copy is made either."""
        given = getattr(self, "initial_data", self._declared_fields)
        every = {name: copy.deepcopy(self._declared_fields[name]) for name in given}
        for field in every.values():
            field.required = False
        return every

    q = serializers.CharField(
        max_length=300, help_text='Words, "a phrase", a beginn* and a -word to leave out.'
    )
    only = serializers.ChoiceField(["words"], help_text="Do not search pictures by meaning.")
    like = serializers.CharField(max_length=300, help_text="An item, an upload or a sketch.")
    years = serializers.CharField(
        max_length=60,
        validators=[_check_years],
        help_text="Items that may date from then: 1900-1920, 1950s, ca. 1915, before 1900.",
    )
    area = serializers.CharField(validators=[check_area], help_text="South,west,north,east.")
    near = serializers.CharField(validators=[_check_point], help_text="Latitude,longitude.")
    km = serializers.FloatField(validators=[_check_distance], help_text="From `near`; 5 if unsaid.")
    collection = _several("Any of these slugs.")
    kind = _several("Any of these.", serializers.ChoiceField(Item.Kind.values))
    rights = _several("Any of these, such as cc-by, public-domain or other.")
    decade = _several("Any of these: 1910.", serializers.IntegerField(min_value=0, max_value=9990))
    category = _several("All of these.")
    concept = _several("All of these: a subject, a tag, or entity:ID.")
    source = serializers.ChoiceField(  # type: ignore[assignment]
        ["catalogue", "crowd"], help_text="Whether a value that volunteers gave is what matches."
    )
    period = serializers.CharField(
        validators=[_check_period], help_text="Where the timeline puts an item: 1910-1919."
    )
    titled = serializers.IntegerField(
        min_value=1, max_value=2**62, help_text="Items with the same title as this item."
    )
    sort = serializers.ChoiceField(["oldest", "newest"], help_text="If unsaid, the best first.")


@dataclass(frozen=True)
class Query:
    """Its fields are the parameters of `QueryParameters`. `str(query)` is its query string."""

    q: str = ""
    only: str = ""
    like: str = ""
    years: str = ""
    area: str = ""
    near: str = ""
    km: float | None = None
    collection: tuple[str, ...] = ()
    kind: tuple[str, ...] = ()
    rights: tuple[str, ...] = ()
    decade: tuple[int, ...] = ()
    category: tuple[str, ...] = ()
    concept: tuple[str, ...] = ()
    source: str = ""
    period: str = ""
    titled: int | None = None
    sort: str = ""

    @classmethod
    def parse(cls, asked: str | QueryDict) -> "Query":
        """Other parameters are ignored. One that cannot be read raises `ValidationError`."""
        asked = QueryDict(asked.removeprefix("?")) if isinstance(asked, str) else asked
        given: dict[str, Any] = {}
        for field in fields(cls):
            if values := [value for value in asked.getlist(field.name) if value.strip()]:
                given[field.name] = (
                    list(dict.fromkeys(values)) if field.default == () else values[-1]
                )
        if not given:
            return cls()
        parameters = QueryParameters(data=given)
        if not parameters.is_valid():
            raise ValidationError(
                {name: _messages(name, e) for name, e in parameters.errors.items()}
            )
        read = parameters.validated_data.items()
        given = {name: tuple(v) if isinstance(v, list) else v for name, v in read}
        return cls(**given)

    def __str__(self) -> str:
        return urlencode(self.parameters())

    def __bool__(self) -> bool:
        return bool(self.parameters())

    def parameters(self) -> list[tuple[str, Any]]:
        return [
            (name, value)
            for name, values in vars(self).items()
            for value in (values if isinstance(values, tuple) else [values])
            if value not in ("", None)
        ]

    def but(self, **changes: Any) -> "Query":
        return replace(self, **changes)

    def without(self, name: str, value: Any) -> "Query":
        held = getattr(self, name)
        if isinstance(held, tuple):
            return self.but(**{name: tuple(other for other in held if other != value)})
        return self.but(**{name: getattr(Query, name)}, **({"km": None} if name == "near" else {}))

    @property
    def dating(self) -> Dating | None:
        return read_date(self.years) if self.years else None

    @property
    def period_years(self) -> tuple[int, int] | None:
        first, _dash, last = self.period.partition("-")
        return (int(first), int(last)) if self.period else None

    @property
    def corners(self) -> list[float]:
        return _numbers(self.area)

    @property
    def circle(self) -> tuple[float, ...]:
        """Latitude, longitude and kilometres."""
        return (*_numbers(self.near), self.km or DEFAULT_KM) if self.near else ()


def _messages(name: str, errors: Any) -> list[str]:
    """Each says what it is about. A list's errors come by position."""
    groups = errors.values() if isinstance(errors, dict) else [errors]
    about = "" if name in ("years", "area", "near", "km", "period") else f"{name}: "
    return [f"{about}{error}" for group in groups for error in group]


def matching_items(query: Query, *, user: Visitor | None) -> QuerySet[Item]:
    """All that the query finds for this person now, unordered. None is the command line."""
    found = find(query, user=user, wait=True)
    if found.lacks_model:
        raise ValidationError(_("Search by picture is not available now. Try again in a moment."))
    return found.items()
