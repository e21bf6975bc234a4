from django import forms
from django.utils.translation import gettext_lazy as _

from crowd.quality.experts import MOST_AT_ONCE
from crowd.quality.models import Rules


class RulesForm(forms.ModelForm[Rules]):
    class Meta:
        model = Rules
        fields = ["quiz_length", "pass_mark", "retries", "gold_share"]


class PauseForm(forms.Form):
    note = forms.CharField(label=_("Why? Only staff read this."), max_length=300, required=False)


class GoldForm(forms.Form):
    question = forms.IntegerField(min_value=0, max_value=2**62)
    explanation = forms.CharField(max_length=1000, required=False)


class ExpertItemsForm(forms.Form):
    count = forms.IntegerField(
        label=_("How many items?"), initial=30, min_value=1, max_value=MOST_AT_ONCE
    )
