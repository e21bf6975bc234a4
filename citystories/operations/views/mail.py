"""One's e-mail address, and a forgotten password."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from citystories.accounts.permissions import person, requires
from citystories.accounts.throttling import confirming_password
from citystories.operations import mail
from citystories.operations.forms import AddressForm, ForgottenForm


@never_cache
@requires("keep_account")
def email(request: HttpRequest) -> HttpResponse:
    user = person(request)
    if code := request.GET.get("code"):
        try:
            mail.confirm_address(user=user, code=code)
        except ValidationError as error:
            messages.error(request, error.messages[0])
        return redirect("operations:email")
    own = mail.address_of(user)
    form = AddressForm(request.POST or None, initial={"address": own.address})
    if form.is_valid():
        try:
            with confirming_password(request):
                mail.set_address(user=user, **form.cleaned_data)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, _("Saved."))
            return redirect("operations:email")
    return render(request, "operations/email.html", {"form": form, "own": own})


def forgotten(request: HttpRequest) -> HttpResponse:
    form = ForgottenForm(request.POST or None)
    if is_sent := mail.can_mail() and form.is_valid():
        mail.ask_for_password_link(**form.cleaned_data)
    return render(request, "operations/forgotten.html", {"form": form, "is_sent": is_sent})
