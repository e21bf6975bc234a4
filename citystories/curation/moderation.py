"""Staff's word on an upload."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from citystories.accounts.models import User
from citystories.archive.models import Item
from citystories.curation.circulation import change
from citystories.curation.models import Gift
from citystories.jobs.queue import start_job


def approve_gift(*, gift: Gift, by: User) -> None:
    if not gift.item.media.exists():
        raise ValidationError(_("Its file has not arrived. Wait a moment, or decline it."))
    with transaction.atomic():
        _decide(gift, by, "approved", Item.Status.SHOWN)
        gift.approved_at, gift.declined_at, gift.reply = timezone.now(), None, ""
        gift.save(update_fields=["approved_at", "declined_at", "reply"])
        if gift.giver_id:
            start_job("rewards.upload", user_id=gift.giver_id, item_id=gift.item_id)


def decline_gift(*, gift: Gift, by: User, reply: str = "") -> None:
    """It goes to the bin, from where it can be restored for a while. The giver reads `reply`."""
    with transaction.atomic():
        _decide(gift, by, "declined", Item.Status.BINNED)
        gift.declined_at, gift.reply = timezone.now(), reply
        gift.save(update_fields=["declined_at", "reply"])


def _decide(gift: Gift, by: User, verb: str, status: str) -> None:
    if not change(gift.item, by, verb, Q(status=Item.Status.PENDING), status=status):
        raise ValidationError(_("This upload has been decided on already."))
