"""Password links by e-mail, to addresses that their owners have confirmed."""

from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail import send_mail
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _

from citystories.accounts.keys import password_link
from citystories.accounts.models import Role, User, record
from citystories.accounts.throttling import may_mail
from citystories.jobs.queue import start_job
from citystories.operations.institution import current
from citystories.operations.models import MailAddress

PAUSE = timedelta(minutes=5)


def can_mail() -> bool:
    """A link is never built from a request's Host header, which its sender chooses."""
    return bool(settings.EMAIL_URL and settings.SITE_URL)


def require_mail() -> None:
    if not can_mail():
        raise ValidationError(_("This site sends no e-mail. Ask an admin for a password link."))


def confirmed() -> QuerySet[MailAddress]:
    return MailAddress.objects.filter(is_confirmed=True, user__is_active=True).exclude(address="")


def address_of(user: User) -> MailAddress:
    return MailAddress.objects.filter(user=user).first() or MailAddress(user=user)


def confirmation_code(own: MailAddress) -> str:
    return salted_hmac("mail-address", f"{own.user_id} {own.address}").hexdigest()


def queue_link(own: MailAddress, about: str) -> bool:
    """False if this account was mailed a moment ago."""
    rested = MailAddress.objects.filter(pk=own.pk).exclude(mailed_at__gt=timezone.now() - PAUSE)
    if not rested.update(mailed_at=timezone.now()):
        return False
    start_job("operations.mail", user_id=own.user_id, about=about)
    return True


def set_address(*, user: User, address: str, password: str) -> None:
    """An empty address removes it. The password is asked, as the address can replace it."""
    if not user.check_password(password):
        raise ValidationError(_("The password is wrong."))
    if address:
        require_mail()
        if user.is_sheltered:
            raise ValidationError(_("Accounts from a class or a kiosk have no e-mail address."))
    with transaction.atomic():
        own = MailAddress.objects.get_or_create(user=user)[0]
        if own.is_confirmed and own.address == address.lower():
            return
        own.address, own.is_confirmed = address.lower(), False
        own.save()
        if address and not queue_link(own, "address"):
            raise ValidationError(_("An e-mail has just been sent. Try again in five minutes."))
        if address and not may_mail(own.address):
            raise ValidationError(_("This address has had several e-mails. Try again in an hour."))
        record(user, "changed e-mail", user)


def confirm_address(*, user: User, code: str) -> None:
    own = address_of(user)
    if not own.address or not constant_time_compare(code, confirmation_code(own)):
        raise ValidationError(_("This link is for another address or another account."))
    same = MailAddress.objects.filter(pk=own.pk, address=own.address, is_confirmed=False)
    if same.update(is_confirmed=True, mailed_at=None):
        record(user, "confirmed e-mail", user)


def ask_for_password_link(*, address: str) -> None:
    """It does not tell whether the address is known."""
    require_mail()
    for own in confirmed().filter(address=address.lower()):
        with transaction.atomic():
            queue_link(own, "password")


def send_link(*, user_id: int, about: str) -> None:
    known = confirmed() if about == "password" else MailAddress.objects.exclude(address="")
    if (own := known.filter(user=user_id).first()) is None:
        return
    with translation.override(own.user.language or translation.get_language()):
        write_link(own, about)


def write_link(own: MailAddress, about: str) -> None:
    if about == "password":
        subject, path = _("Choose a new password"), password_link(own.user)
        text = _("Your name is %s. This link works once, within three days:")
    else:
        subject = _("Confirm your e-mail address")
        path = f"{reverse('operations:email')}?code={confirmation_code(own)}"
        text = _("To use this address for the account %s, open this link:")
    ignore = _("If you did not ask for this, you can ignore it.")
    send(own, subject, [text % own.user, settings.SITE_URL + path, ignore])


def send_warnings(warnings: Callable[[], list[str]]) -> None:
    page = settings.SITE_URL + reverse("operations:status")
    for own in confirmed().filter(user__role=Role.ADMIN):
        with translation.override(own.user.language or settings.SITE_LANGUAGE):
            if found := warnings():
                send(own, _("The site needs your attention"), [*found, page])


def send(own: MailAddress, subject: str, paragraphs: list[str]) -> None:
    send_mail(f"{current().title}: {subject}", "\n\n".join(paragraphs), None, [own.address])
