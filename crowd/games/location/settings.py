"""The region that the map opens on, and how near counts as right."""

import math
from collections.abc import Sequence
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from citystories.archive.values.positions import Position, read_pair
from citystories.knowledge.places.areas import ABBREVIATIONS, areas_called, full_name
from citystories.knowledge.places.gazetteer import place_key, towns_where
from mlcore.places.sphere import region_of

WORLD, WORLD_KM = (25.0, 0.0), 10_000.0
TOWN_KM = 20.0
LEAST_KM = 2.0
MOST_OF_THEM = 0.9
# Unless staff say otherwise, an answer is right within this share of the region, or this far.
PRECISION_SHARE, COARSEST_KM = 0.05, 25.0


class SettingsForm(forms.Form):
    MORE = ("precision",)

    centre = forms.CharField(
        label=_("Where does the map open?"),
        help_text=_("A town, such as “Moscow, Idaho”, or a latitude and longitude."),
        required=False,
        max_length=200,
    )
    reach = forms.FloatField(
        label=_("How far around it, in kilometres?"),
        required=False,
        min_value=0.1,
        max_value=WORLD_KM,
    )
    precision = forms.FloatField(
        label=_("How near is near enough, in kilometres?"),
        help_text=_("If you leave it empty: a twentieth of the above, and at most 25."),
        required=False,
        min_value=0.005,
        max_value=1000,
    )
    shows_text = forms.BooleanField(
        label=_("Show the catalogue’s text"),
        help_text=_("It can give the place away, so volunteers otherwise see the photo alone."),
        required=False,
    )

    def clean_centre(self) -> str:
        text: str = self.cleaned_data["centre"]
        self.position = read_pair(text) if text else WORLD
        if self.position:
            return text
        name, _comma, area = map(place_key, text.partition(","))
        areas = [*areas_called(area), *filter(None, [ABBREVIATIONS.get(area)])]
        towns = [
            town
            for town in towns_where("key = ? ORDER BY by_own_name DESC, population DESC", name)
            if not area or any(within.holds(town) for within in areas)
        ]
        if not towns:
            raise ValidationError(
                _("We know no town “%s”. Try a larger one, or a position such as 46.2, 7.4.") % text
            )
        self.position = towns[0].position
        return full_name(towns[0])


def configure(wanted: dict[str, Any], current: dict[str, Any] | None) -> dict[str, Any]:
    form = SettingsForm((current or {}) | wanted)
    if not form.is_valid():
        raise ValidationError(
            [f"{form[name].label} {error}" for name in form.errors for error in form.errors[name]]
        )
    said = form.cleaned_data
    reach = said["reach"] or (TOWN_KM if said["centre"] else WORLD_KM)
    return {**said, "reach": reach, "position": list(form.position or WORLD)}


def precision_of(settings: dict[str, Any]) -> float:
    return float(settings["precision"] or min(PRECISION_SHARE * settings["reach"], COARSEST_KM))


def region_around(positions: Sequence[Position]) -> dict[str, Any]:
    """In round figures: where all known photos show one spot, the map must not open on it."""
    if not positions:
        return {}
    centre, reach = region_of(positions, MOST_OF_THEM)
    if len(set(positions)) < 3:
        reach = max(reach, TOWN_KM)
    reach = min(float(f"{max(1.2 * reach, LEAST_KM):.2g}"), WORLD_KM)
    step = reach / 111 / 4
    north, east = ((math.floor(degrees / step) + 0.5) * step for degrees in centre)
    north, east = min(max(north, -85), 85), (east + 180) % 360 - 180
    return {"centre": f"{north:.3f}, {east:.3f}", "reach": reach}
