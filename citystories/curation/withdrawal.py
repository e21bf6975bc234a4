"""Take back a gift, and forget a person."""

from collections.abc import Iterator
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from citystories.accounts.models import Event, User, record
from citystories.archive.media.attaching import remove_media
from citystories.archive.models import Check, Item, Media, SearchText, Statement
from citystories.curation.memories import forget_teller
from citystories.curation.models import AddedWords, Gift, Memory, Report
from citystories.jobs.registry import Progress

DECLINED_KEPT_FOR = timedelta(days=30)
_WORDS = ("title", "description", "date", "place")
_NUMBERS = ("year_from", "year_to", "latitude", "longitude")


def withdraw_gift(*, gift: Gift, by: User) -> None:
    record(by, "withdrew", gift.item.collection, identifier=gift.item.identifier)
    remove_gift(gift)


def remove_gift(gift: Gift) -> None:
    """Its files and words go for good.

    An approved one leaves an empty item in the bin, which volunteers' answers and points hang on.
    """
    this = Item.objects.filter(pk=gift.item_id)
    this.update(status=Item.Status.BINNED)  # first, so that nobody approves it meanwhile
    for media in Media.objects.filter(item=gift.item_id):
        remove_media(media)
    with transaction.atomic():
        Event.objects.filter(target=f"item:{gift.item_id}").update(detail={})
        approved = Gift.objects.filter(pk=gift.pk, approved_at__isnull=False)
        if not approved.update(withdrawn_at=timezone.now(), credit=""):
            this.delete()
            return
        for model in (Statement, Check, SearchText, AddedWords, Report, Memory):
            model._default_manager.filter(item=gift.item_id).delete()
        gift.item.explanations.all().delete()
        this.update(**dict.fromkeys(_WORDS, ""), **dict.fromkeys(_NUMBERS), record={})


def long_declined() -> QuerySet[Gift]:
    before = timezone.now() - DECLINED_KEPT_FOR

    return Gift.objects.filter(
        declined_at__lt=before, approved_at=None, item__status=Item.Status.BINNED
    )


def forgetting_steps(user_id: int) -> Iterator[Progress]:
    """What was approved stays, without their name. What was not goes."""
    theirs = Gift.objects.filter(giver_id=user_id)
    for gift in theirs.filter(approved_at=None):
        remove_gift(gift)
        yield Progress()
    with transaction.atomic():
        credits = Statement.objects.filter(item__in=theirs.values("item"), field="credit")
        credits.exclude(origin__startswith="memory:").delete()
        theirs.update(giver=None, credit="")
        Report.objects.filter(reporter_id=user_id).update(reporter=None, contact="", sender="")
    forget_teller(user_id)
    yield Progress(1, 1)
