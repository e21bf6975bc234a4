"""The years on the timeline, and how narrow a range has to be."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Min, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from citystories.archive.models import Item

EARLIEST, FIRST_PHOTOGRAPHS, SHORTEST = 1000, 1840, 20
PRECISION = 20


class YearSettings(forms.Form):
    MORE = ("precision",)

    first = forms.IntegerField(
        label=gettext_lazy("Earliest possible year"), min_value=EARLIEST, required=False
    )
    last = forms.IntegerField(
        label=gettext_lazy("Latest possible year"), min_value=EARLIEST, required=False
    )
    precision = forms.IntegerField(
        label=gettext_lazy("Good enough, in years"),
        help_text=gettext_lazy("A picture is asked about until its range is no wider than this."),
        min_value=1,
        max_value=500,
        required=False,
    )


def survey(items: QuerySet[Item]) -> dict[str, Any]:
    """All of photography, since undated items may be older or younger than any dated one."""
    oldest = items.aggregate(year=Min(Coalesce("year_to", "year_from")))["year"]
    first = min(FIRST_PHOTOGRAPHS, (oldest or FIRST_PHOTOGRAPHS + 10) // 10 * 10 - 10)
    return configure({"first": max(first, EARLIEST)}, current=None)


def configure(wanted: dict[str, Any], *, current: dict[str, Any] | None) -> dict[str, Any]:
    if unknown := wanted.keys() - YearSettings.base_fields.keys():
        raise ValidationError(_("The Year-Finder has no setting “%s”.") % min(unknown))
    form, today = YearSettings({k: v and str(v) for k, v in wanted.items()}), timezone.now().year
    for name, errors in form.errors.items():
        raise ValidationError(f"{form.fields[name].label}: {errors[0]}")
    settings = current or {"first": FIRST_PHOTOGRAPHS, "last": today, "precision": PRECISION}
    settings = settings | {name: year for name, year in form.cleaned_data.items() if year}
    if settings["last"] > today:
        raise ValidationError(_("The latest possible year cannot be in the future."))
    if settings["last"] - settings["first"] < SHORTEST:
        raise ValidationError(_("The timeline must cover at least %d years.") % SHORTEST)
    return settings
