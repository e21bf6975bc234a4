from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from citystories.accounts.permissions import Visitor
from citystories.archive.importing.licences import CHOICES
from citystories.archive.models import Collection


class HarvestForm(forms.Form):
    url = forms.CharField(
        label=_("Address of the repository"),
        help_text=_("Its staff or its help pages have it, under “OAI-PMH”."),
        max_length=1000,
        widget=forms.URLInput(attrs={"placeholder": "https://archive.example.org/oai"}),
    )
    collection = forms.ModelChoiceField(
        Collection.objects.none(),
        label=_("Into"),
        to_field_name="slug",
        empty_label=_("A new collection"),
        required=False,
    )
    set_spec = forms.CharField(
        label=_("Set"),
        help_text=_("The code of one part of the repository. Empty takes all of it."),
        max_length=255,
        required=False,
    )
    fetch_media = forms.BooleanField(
        label=_("Also fetch the pictures that records point to"), required=False
    )
    prefix = forms.CharField(  # type: ignore[assignment]
        label=_("Format"),
        help_text=_("Empty takes Dublin Core. Others are often mods, lido, edm, marcxml or ead."),
        max_length=80,
        required=False,
    )
    licences = forms.MultipleChoiceField(
        label=_("Only records with these rights"),
        choices=CHOICES,
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )

    def __init__(self, user: Visitor, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        field: Any = self.fields["collection"]
        field.queryset = Collection.objects.curated_by(user).order_by("title")
