from django import forms
from django.utils.translation import gettext_lazy as _

COLOUR = r"^#[0-9a-fA-F]{6}\Z"
MAX_NAME, MAX_TEXT = 60, 50_000


class InstitutionForm(forms.Form):
    name = forms.CharField(
        label=_("Name"),
        required=False,
        max_length=MAX_NAME,
        help_text=_("At the top of every page, on posters and in e-mails."),
    )
    colour = forms.RegexField(
        COLOUR,
        label=_("Colour"),
        widget=forms.ColorInput,
        help_text=_("For buttons and links. It is made darker or lighter where reading needs it."),
    )
    logo = forms.FileField(
        label=_("Logo"),
        required=False,
        widget=forms.FileInput({"accept": "image/png,image/jpeg,image/webp,image/gif"}),
        help_text=_("PNG or JPEG. It is shown small, on white, beside the name."),
    )
    remove_logo = forms.BooleanField(label=_("Remove the logo"), required=False)
    privacy = forms.CharField(
        label=_("Privacy notice"),
        required=False,
        max_length=MAX_TEXT,
        widget=forms.Textarea({"rows": 8}),
        help_text=_("Say who is responsible, what you keep and why, and whom to write to."),
    )
    terms = forms.CharField(
        label=_("Terms of use"),
        required=False,
        max_length=MAX_TEXT,
        widget=forms.Textarea({"rows": 8}),
        help_text=_("Say what you may do with answers and uploads."),
    )


class ForgottenForm(forms.Form):
    address = forms.EmailField(label=_("E-mail address"), max_length=254)


class AddressForm(forms.Form):
    address = forms.EmailField(
        label=_("E-mail address"),
        required=False,
        max_length=254,
        help_text=_("Leave it empty to remove it."),
    )
    password = forms.CharField(
        label=_("Your password"),
        strip=False,
        max_length=200,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )
