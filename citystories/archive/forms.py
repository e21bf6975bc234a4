from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from citystories.accounts.models import Role, User
from citystories.archive.fields import FIELDS, Mapping
from citystories.archive.importing.licences import CHOICES
from citystories.archive.importing.planning import Column
from citystories.archive.models import Collection, Visibility


class CollectionForm(forms.Form):
    title = forms.CharField(label=_("Title"), max_length=200)
    description = forms.CharField(
        label=_("Description"), required=False, widget=forms.Textarea(attrs={"rows": 4})
    )
    visibility = forms.ChoiceField(
        label=_("Who may see it"),
        choices=Visibility,
        widget=forms.RadioSelect,
        help_text=_("A campaign shows its pictures to whoever may play, whatever you choose here."),
    )


class AccessForm(forms.Form):
    all_archivists = forms.TypedChoiceField(
        label=_("Who works on it"),
        choices=[(True, _("All archivists")), (False, _("Only these archivists"))],
        coerce=lambda choice: choice == "True",
        widget=forms.RadioSelect,
        help_text=_("They import, edit, export and run its campaigns. Admins always can."),
    )
    archivists = forms.ModelMultipleChoiceField(
        User.objects.filter(role=Role.ARCHIVIST).order_by("username"),
        label=_("Archivists"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )


class DeletionForm(forms.Form):
    name = forms.CharField(widget=forms.TextInput(attrs={"autocomplete": "off"}))

    def __init__(self, collection: Collection, *args: Any) -> None:
        super().__init__(*args)
        self.slug = collection.slug
        self.fields["name"].label = _('To confirm, type "%(slug)s"') % {"slug": self.slug}

    def clean_name(self) -> str:
        if self.cleaned_data["name"].casefold() != self.slug.casefold():
            raise forms.ValidationError(_("That is not the same. Nothing was deleted."))
        return self.slug


class ImportChoicesForm(forms.Form):
    fetch_media = forms.BooleanField(
        label=_("Fetch the files from their web addresses"),
        required=False,
        help_text=_("This server then contacts the sites that the records name."),
    )
    look_up_names = forms.BooleanField(
        label=_("Look up people, places and events in DBpedia"),
        required=False,
        help_text=_(
            "Words from the catalogue are sent to DBpedia, an outside service, "
            "except those of sensitive, hidden and embargoed items."
        ),
    )
    licences = forms.MultipleChoiceField(
        label=_("Let in only new records with these rights"),
        choices=CHOICES,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("With none ticked, all come in. Items that are here already are updated."),
    )


class PairForm(forms.Form):
    file = forms.CharField(strip=False)
    identifier = forms.CharField(required=False)


class MappingForm(forms.Form):
    """A choice of field for each column, with an example as its help text."""

    def __init__(self, columns: list[Column], *args: Any) -> None:
        super().__init__(*args)
        choices = [("", _("Keep as it is")), *((name, f.label) for name, f in FIELDS.items())]
        for position, column in enumerate(columns):
            self.fields[f"column-{position}"] = forms.ChoiceField(
                label=column["name"],
                help_text=column["example"] or _("(empty)"),
                choices=choices,
                initial=column["field"],
                required=False,
            )

    def mapping(self) -> Mapping:
        return {str(self.fields[name].label): field for name, field in self.cleaned_data.items()}
