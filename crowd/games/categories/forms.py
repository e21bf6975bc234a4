"""What the wizard asks for a campaign about categories."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from crowd.games.categories.files import read_vocabulary
from crowd.games.categories.outline import read_outline, write_outline
from crowd.games.categories.settings import MAX_CATEGORIES, MAX_DESCRIPTION, MAX_NAME
from mlcore.crowd import FUSIONS, METHODS

METHOD_NAMES = {
    "bayes": _("Learn who is reliable (recommended)"),
    "majority": _("Plain majority"),
    "weighted": _("Weighted majority"),
    "dawid-skene": _("Dawid-Skene"),
}
FUSION_NAMES = {
    "auto": _("Whichever measures better (recommended)"),
    "bayes": _("The model as a first opinion (Bayesian)"),
    "sum": _("Weighted sum"),
}


class CategoryForm(forms.Form):
    key = forms.CharField(required=False, widget=forms.HiddenInput)
    name = forms.CharField(label=_("Name"), required=False, max_length=MAX_NAME)
    description = forms.CharField(
        label=_("What belongs in it"),
        required=False,
        max_length=MAX_DESCRIPTION,
        widget=forms.Textarea({"rows": 2}),
    )
    retired = forms.BooleanField(required=False)


CategoryFormSet = forms.formset_factory(
    CategoryForm, extra=0, max_num=MAX_CATEGORIES, validate_max=True
)


class HierarchyForm(forms.Form):
    outline = forms.CharField(
        label=_("Categories within categories"),
        help_text=_(
            "One on each line. Indent it to put it within the one above. A description may follow"
            " a semicolon."
        ),
        required=False,
        strip=False,
        max_length=300_000,
        widget=forms.Textarea(
            {"rows": 4, "wrap": "off", "placeholder": _("Building\n    Church\n    Mill")}
        ),
    )
    vocabulary = forms.FileField(
        label=_("Or take them from a file"),
        help_text=_("SKOS, or a spreadsheet with the columns name, parent and description."),
        required=False,
    )
    language = forms.CharField(
        label=_("Language of the names in that file"),
        help_text=_("A code such as de or fr, if it has several."),
        required=False,
        max_length=12,
    )

    def __init__(self, data: QueryDict | None, *, initial: dict[str, Any]) -> None:
        super().__init__(data, initial={**initial})
        self.is_hierarchy = bool(initial.get("hierarchy"))
        if self.is_hierarchy:
            self.initial["outline"] = write_outline(initial["categories"])
            self.fields["outline"].widget.attrs["rows"] = 12
            self.fields["outline"].help_text += " " + str(
                _("To rename one and keep its answers, write “old -> new”.")
            )

    def hierarchy(self) -> dict[str, Any]:
        """What the file says, or else the outline. It takes their fields out of the data."""
        outline, file, language = map(self.cleaned_data.pop, HierarchyForm.base_fields, [""] * 3)
        if file:
            return read_vocabulary(file, name=file.name, language=language)
        if self.is_hierarchy or outline.strip():
            return {"categories": read_outline(outline, self.initial["categories"])}
        return {}


class CategoriesForm(HierarchyForm):
    TEMPLATE = "games/categories_settings.html"
    MORE: tuple[str, ...] = ("method", "fusion", "outline", "vocabulary", "language")

    multiple = forms.TypedChoiceField(
        label=_("How many categories can one item have?"),
        choices=[(True, _("As many as fit")), (False, _("Exactly one"))],
        coerce=lambda text: text == "True",
        widget=forms.RadioSelect,
    )
    method = forms.ChoiceField(
        label=_("How answers are merged"), choices=[(m, METHOD_NAMES.get(m, m)) for m in METHODS]
    )
    fusion = forms.ChoiceField(
        label=_("How the model is weighed in"),
        choices=[(f, FUSION_NAMES.get(f, f)) for f in FUSIONS],
    )
    short_list = forms.BooleanField(
        label=_("Show volunteers the model’s short list"),
        help_text=_("It saves searching. The model then has no vote of its own in the result."),
        required=False,
    )

    def __init__(self, data: QueryDict | None, *, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        if self.is_hierarchy:
            self.TEMPLATE, self.MORE = "", ("language", "short_list", "method", "fusion")
        else:
            del self.fields["short_list"]
            rows = initial["categories"]
            self.categories = CategoryFormSet(data, initial=rows, prefix="category")

    def clean(self) -> dict[str, Any]:
        if found := self.hierarchy():
            return {**self.cleaned_data, "hierarchy": True, "categories": found["categories"]}
        if not self.categories.is_valid():
            raise ValidationError(_("Check the categories below."))
        rows = [{**form.initial, **form.cleaned_data} for form in self.categories]
        kept = [row for row in rows if row.get("name") and not row.get("retired")]
        return {**self.cleaned_data, "categories": kept}
