"""What the pages post. The rules are in the functions that take it."""

from django import forms
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from crowd.games.categories.settings import CONFIDENCE, GUESS, MAX_NAME, OFF
from crowd.hybrids.choosing import MOST_WEIGHT, USUAL_WEIGHTS
from mlcore.hybrids.switching import MEMBERS


def weight(label: StrOrPromise) -> forms.IntegerField:
    slider = forms.NumberInput({"type": "range"})
    return forms.IntegerField(label=label, min_value=0, max_value=MOST_WEIGHT, widget=slider)


class WeightsForm(forms.Form):
    accuracy = weight(_("Accuracy"))
    effort = weight(_("Little effort for volunteers"))
    time = weight(_("Quick results"))

    def weights(self) -> dict[str, int]:
        return self.cleaned_data if self.is_valid() else USUAL_WEIGHTS


class CountsForm(forms.Form):
    v = forms.IntegerField(label=_("Models that must be sure (v)"), min_value=1, max_value=MEMBERS)
    a = forms.IntegerField(label=_("Models that must agree (a)"), min_value=1, max_value=MEMBERS)


class SwitchForm(CountsForm):
    t = forms.FloatField(label=_("Surer than (t)"), min_value=0, max_value=1)


class TransparencyForm(forms.Form):
    shown = forms.ChoiceField(
        label=_("What half of the questions show"),
        choices=[
            (OFF, _("Nothing (recommended)")),
            (GUESS, _("The model’s guess")),
            (CONFIDENCE, _("The model’s guess, and how sure it is")),
        ],
        widget=forms.RadioSelect,
    )


class NominationForm(forms.Form):
    text = forms.CharField(label=_("Your yes/no question"), max_length=MAX_NAME)
    pair = forms.IntegerField(
        widget=forms.HiddenInput, required=False, min_value=1, max_value=2**62
    )
