"""What staff choose for a campaign of tags."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _


class SettingsForm(forms.Form):
    MORE = ("pairs", "taboo", "translations")

    seconds = forms.IntegerField(
        label=_("Seconds for a photo"), initial=45, min_value=10, max_value=180
    )
    pairs = forms.IntegerField(
        label=_("Independent pairs that a tag needs"),
        help_text=_("Two pairs are four different people."),
        initial=2,
        min_value=2,
        max_value=3,
    )
    taboo = forms.BooleanField(
        label=_("Show the tags that a photo has already, as taboo words"),
        initial=True,
        required=False,
    )
    translations = forms.CharField(
        label=_("Further words that mean the same"),
        help_text=_(
            "One group a line, such as “mazot, raccard, Stadel”. Everyday English, French and"
            " German is known already."
        ),
        initial="",
        required=False,
        max_length=20_000,
        widget=forms.Textarea({"rows": 3}),
    )


def configure(wanted: dict[str, Any], current: dict[str, Any] | None) -> dict[str, Any]:
    defaults = {name: field.initial for name, field in SettingsForm.base_fields.items()}
    if unknown := wanted.keys() - defaults.keys():
        raise ValidationError(
            _("There is no setting “%(name)s”. The settings are: %(names)s.")
            % {"name": min(unknown)[:80], "names": ", ".join(defaults)}
        )
    form = SettingsForm(defaults | (current or {}) | wanted)
    if not form.is_valid():
        raise ValidationError([f"{name}: {errors[0]}" for name, errors in form.errors.items()])
    return form.cleaned_data
