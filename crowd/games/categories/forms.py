"""What the wizard asks for a campaign about categories."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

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


class CategoriesForm(forms.Form):
    TEMPLATE = "games/categories_settings.html"
    MORE = ("method", "fusion")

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

    def __init__(self, data: QueryDict | None, *, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        self.categories = CategoryFormSet(data, initial=initial["categories"], prefix="category")

    def clean(self) -> dict[str, Any]:
        if not self.categories.is_valid():
            raise ValidationError(_("Check the categories below."))
        rows = [{**form.initial, **form.cleaned_data} for form in self.categories]
        kept = [row for row in rows if row.get("name") and not row.get("retired")]
        return {**self.cleaned_data, "categories": kept}
