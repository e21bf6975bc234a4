"""A printed card whose QR code signs its owner in."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from citystories.accounts.keys import holder, issue_key
from citystories.accounts.models import Key, User, record
from citystories.accounts.permissions import may


def issue_card(*, user: User) -> str:
    """The new card's secret. The card before it stops working."""
    if may(user, "curate"):
        raise ValidationError(_("Staff sign in with their password: a card is too easily lost."))
    with transaction.atomic():
        record(user, "made a card", user)
        return issue_key(kind=Key.Kind.CARD, user=user)


def revoke_card(*, user: User) -> None:
    with transaction.atomic():
        user.keys.filter(kind=Key.Kind.CARD).delete()
        record(user, "cancelled a card", user)


def card_holder(secret: str) -> User:
    user = holder(kind=Key.Kind.CARD, secret=secret)
    if user is None or may(user, "curate"):
        raise ValidationError(_("This card no longer works. It was replaced or cancelled."))
    return user
