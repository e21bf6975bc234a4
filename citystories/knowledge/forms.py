from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from citystories.archive.forms import ImportChoicesForm
from citystories.knowledge.models import MAX_NAME, Linking


class LinkingForm(forms.Form):
    look_up = ImportChoicesForm.base_fields["look_up_names"]
    linker = forms.ChoiceField(
        label=_("How names are found"), choices=Linking.Linker, widget=forms.RadioSelect
    )
    thumbnails = forms.BooleanField(
        label=_("Show Wikipedia's pictures"),
        required=False,
        help_text=_("Visitors' browsers then fetch them from Wikimedia."),
    )


class NamesForm(forms.Form):
    file = forms.FileField(
        label=_("Spreadsheet"),
        help_text=_(
            "Columns: name, and if you like type, former names (with ; between), "
            "latitude, longitude and description."
        ),
    )


class CorrectionForm(forms.Form):
    """`meaning` is an entity's IRI, or "none". An address that was pasted in overrules it."""

    text = forms.CharField(max_length=MAX_NAME, widget=forms.HiddenInput)
    meaning = forms.CharField(required=False)
    uri = forms.CharField(
        label=_("Or paste the address of its Wikipedia article"), required=False, max_length=1000
    )

    def clean(self) -> dict[str, Any]:
        chosen = self.cleaned_data.get("uri") or self.cleaned_data.get("meaning")
        if not chosen:
            raise forms.ValidationError(_("Choose a meaning, or paste an address."))
        return {"text": self.cleaned_data.get("text"), "uri": "" if chosen == "none" else chosen}
