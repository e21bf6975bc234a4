from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from citystories.archive.models import Collection, Statement
from citystories.curation import gifts
from citystories.curation.changes import ACTIONS
from citystories.curation.current import Current
from citystories.curation.editing import check_details
from citystories.curation.filters import GAPS, STATES
from citystories.curation.memories import PARTS
from citystories.curation.models import Memory, Report

SHORT, LONG = 1000, 50_000  # letters


class Prose(forms.CharField):
    def __init__(self, label: Any, *, rows: int = 4, max_length: int = LONG, **options: Any):
        widget = forms.Textarea(attrs={"rows": rows})
        options = {"required": False, "max_length": max_length, **options}
        super().__init__(label=label, widget=widget, **options)

    def to_python(self, value: Any) -> str:
        return str(super().to_python(value)).replace("\r\n", "\n")


class Tags(forms.CharField):
    def clean(self, value: Any) -> list[str]:
        tags = super().clean(value).replace(";", ",").split(",")
        return [tag.strip() for tag in tags if tag.strip()]


def degrees(label: Any, most: int) -> forms.FloatField:
    return forms.FloatField(label=label, required=False, min_value=-most, max_value=most)


class FilterForm(forms.Form):
    q = forms.CharField(label=_("Words"), required=False, widget=forms.SearchInput)
    missing = forms.ChoiceField(
        label=_("Missing"),
        required=False,
        choices=[("", _("Any")), *((name, gap.without) for name, gap in GAPS.items())],
    )
    state = forms.ChoiceField(
        label=_("State"), required=False, choices=[("", _("Any")), *STATES.items()]
    )
    source = forms.ChoiceField(
        label=_("Values from"), required=False, choices=[("", _("Any")), *Statement.Source.choices]
    )


class Ids(forms.TypedMultipleChoiceField):
    hidden_widget = forms.MultipleHiddenInput

    def valid_value(self, value: str) -> bool:
        return value.isdecimal() and len(value) < 18


class SelectionForm(forms.Form):
    action = forms.ChoiceField(choices=[(name, action.label) for name, action in ACTIONS.items()])
    items = Ids(coerce=int, required=False)
    everything = forms.BooleanField(required=False)


class EmbargoForm(forms.Form):
    until = forms.DateField(
        label=_("Keep it from view until"), widget=forms.DateInput(attrs={"type": "date"})
    )


class DetailsForm(forms.Form):
    """When and where, as archivists and givers both say it."""

    date = forms.CharField(
        label=_("Date"),
        required=False,
        max_length=SHORT,
        help_text=_("As well as you know it: 1952, ca. 1915, 1930-36, 1910-08-03."),
    )
    place = forms.CharField(label=_("Place"), required=False, max_length=SHORT)
    latitude = degrees(_("Latitude"), 90)
    longitude = degrees(_("Longitude"), 180)
    tags = Tags(label=_("Tags"), required=False, help_text=_("With commas between them."))


class EditForm(DetailsForm):
    """One item's values; or, without `now`, those to set on many."""

    title = Prose(_("Title"), rows=2)
    description = Prose(_("Description"))
    note = Prose(_("Note"), rows=2, help_text=_("Shown to all who may see the item."))

    def __init__(self, data: Any, now: Current | None = None) -> None:
        super().__init__(data, initial={**vars(now), "tags": ", ".join(now.tags)} if now else {})
        self.for_many = now is None
        # Compared with what this page showed, so that a colleague's edit meanwhile is not undone.
        for field in self.fields.values():
            field.show_hidden_initial = not self.for_many

    def details(self) -> dict[str, Any]:
        names = set(self.changed_data)
        if names & {"latitude", "longitude"}:
            names |= {"latitude", "longitude"}
        details = {name: self.cleaned_data[name] for name in names}
        if self.for_many and "tags" in details:
            details["add_tags"] = details.pop("tags")
        return details


class GiftForm(DetailsForm):
    file = forms.FileField(
        label=_("Photo, video or sound recording"),
        widget=forms.FileInput(attrs={"accept": "image/*,video/*,audio/*,.heic,.m4a"}),
    )
    title = forms.CharField(label=_("Title"), max_length=200)
    story = Prose(
        _("Its story"), max_length=10_000, help_text=_("Who is in it? What was happening?")
    )
    categories = forms.MultipleChoiceField(
        label=_("What does it show?"), required=False, widget=forms.CheckboxSelectMultiple
    )
    credit = forms.CharField(
        label=_("Name to credit"),
        required=False,
        max_length=100,
        help_text=_("Shown beside it. Leave this empty to stay unnamed."),
    )
    licence = forms.ChoiceField(
        label=_("How may others use it?"),
        choices=list(gifts.LICENCES.items()),
        initial="cc-by",
        widget=forms.RadioSelect,
    )
    has_rights = forms.BooleanField(
        label=_("It is mine to share, and the people in it would not mind.")
    )

    def __init__(self, collection: Collection, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        names = gifts.categories_of(collection)
        self.fields["categories"].choices = zip(names, names, strict=True)  # type: ignore[attr-defined]
        # The page asks for a check of the words before it sends the file.
        self.fields["file"].required = "check" not in self.data

    def clean(self) -> None:
        check_details(self.cleaned_data)


class MemoryForm(forms.Form):
    HINTS: dict[str, Any] = {
        "story": _("What was happening?"),
        "names": _("Who or what is in it?"),
        "date": _("1952, ca. 1915"),
        "place": _("Town or street"),
        "credit": _("Shown beside it. Leave this empty to stay unnamed."),
    }

    def __init__(self, data: Any, *, asks_credit: bool, **options: Any) -> None:
        super().__init__(data, auto_id="memory-%s", **options)
        self.fields.update(
            forms.fields_for_model(
                Memory,
                [part for part in PARTS if asks_credit or part != "credit"],
                widgets={
                    "story": forms.Textarea({"rows": 3}),
                    "transcription": forms.Textarea({"rows": 2}),
                },
                help_texts=self.HINTS,
            )
        )


class ReplyForm(forms.Form):
    reply = Prose(_("Tell the giver why"), rows=2, max_length=SHORT)


class ReportForm(forms.Form):
    reason = forms.ChoiceField(
        label=_("What is the matter?"), choices=Report.Reason, widget=forms.RadioSelect
    )
    message = Prose(_("Tell us more"), max_length=5000)
    contact = forms.CharField(
        label=_("How can we reach you?"),
        required=False,
        max_length=200,
        help_text=_("If you would like an answer. Only the archive's staff see this."),
    )
