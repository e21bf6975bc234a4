"""Create people and change their roles."""

import secrets

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from citystories.accounts.keys import digest, issue_key
from citystories.accounts.models import Key, Role, User, record
from citystories.accounts.permissions import may

ACCOUNT_ROLES = [Role.VOLUNTEER, Role.ARCHIVIST, Role.ADMIN]


def nickname() -> str:
    # Translators: for nicknames. Each must agree with each of the animals.
    mood = secrets.choice(
        _("Amber Brave Bright Calm Clever Curious Gentle Keen Merry Swift").split()
    )
    animal = secrets.choice(_("Badger Finch Fox Heron Ibex Lynx Marmot Otter Owl Swan").split())
    name = _("%(mood)s%(animal)s") % {"mood": mood, "animal": animal}
    return f"{name}{secrets.randbelow(9990) + 10}"


def create_guest(*, sheltered: bool = False, language: str = "") -> User:
    while True:
        guest = User(
            username=nickname(), role=Role.GUEST, is_sheltered=sheltered, language=language
        )
        guest.set_unusable_password()
        try:
            with transaction.atomic():
                guest.save()
        except IntegrityError:
            continue  # The name is taken.
        return guest


def create_account(
    *, name: str, password: str | None, role: str = Role.VOLUNTEER, guest: User | None = None
) -> User:
    """A guest's row becomes the account, so that all their work carries over."""
    user = User.objects.get(pk=guest.pk) if guest else User()
    user.username, user.role = User.normalize_username(name.strip()), role
    if password is not None:
        validate_password(password)
    user.set_password(password)
    user.clean_fields()
    if User.objects.called(user.username).exclude(pk=user.pk).exists():
        raise ValidationError(_("That name is taken."))
    try:
        with transaction.atomic():
            user.save()
    except IntegrityError:
        raise ValidationError(_("That name is taken.")) from None
    return user


def change_person(
    *, user: User, by: User, role: str | None = None, is_active: bool | None = None
) -> None:
    if user == by:
        raise ValidationError(_("Ask another admin to change your own account."))
    if user.is_erased:
        raise ValidationError(_("This account was erased by its owner."))
    if role is not None and role != user.role:
        if user.is_guest:
            raise ValidationError(_("A guest has to create an account before getting a role."))
        if role not in ACCOUNT_ROLES:
            raise ValidationError(_("Choose among: %s.") % ", ".join(ACCOUNT_ROLES))
    user.role = role or user.role
    user.is_active = user.is_active if is_active is None else is_active
    with transaction.atomic():
        user.save(update_fields=["role", "is_active"])
        if may(user, "curate"):
            user.keys.filter(kind=Key.Kind.CARD).delete()
        record(by, "changed", user, role=user.role, is_active=user.is_active)


def setup_secret() -> str | None:
    """The secret of a one-time link that creates the first admin, while none can sign in."""
    admins = User.objects.filter(role=Role.ADMIN, is_active=True)
    if any(admin.has_usable_password() for admin in admins):
        return None
    return issue_key(kind=Key.Kind.SETUP, user=None)


def create_first_admin(*, secret: str, name: str, password: str) -> User:
    with transaction.atomic():
        if not Key.objects.filter(kind=Key.Kind.SETUP, digest=digest(secret)).delete()[0]:
            raise ValidationError(_("This link has been used."))
        return create_account(name=name, password=password, role=Role.ADMIN)
