"""Gifts, reports, memories, and what edits need beside their statements."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from citystories.archive.models import Collection, Item


def erasable_person() -> models.ForeignKey:
    """The key outlives the account, so that `curation.forget` still finds what was theirs."""
    return models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.DO_NOTHING,
        db_constraint=False,
        null=True,
        related_name="+",
    )


class Gift(models.Model):
    """An item that a citizen uploaded."""

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting for approval")
        APPROVED = "approved", _("Accepted")
        DECLINED = "declined", _("Not accepted")
        WITHDRAWN = "withdrawn", _("Withdrawn")

    item = models.OneToOneField(Item, models.CASCADE, related_name="gift")
    giver = erasable_person()
    credit = models.CharField(max_length=100, blank=True, help_text="The name that they chose.")
    reply = models.TextField(blank=True, help_text="Why staff declined it.")
    created_at = models.DateTimeField(default=timezone.now)
    approved_at = models.DateTimeField(null=True)
    declined_at = models.DateTimeField(null=True)
    withdrawn_at = models.DateTimeField(null=True)

    @property
    def state(self) -> "Gift.State":
        if self.withdrawn_at:
            return self.State.WITHDRAWN
        if self.approved_at:
            return self.State.APPROVED
        return (
            self.State.WAITING if self.item.status == Item.Status.PENDING else self.State.DECLINED
        )


class Report(models.Model):
    """A visitor's word to staff about an item."""

    class Reason(models.TextChoices):
        MISTAKE = "mistake", _("Something is wrong or missing")
        HURTFUL = "hurtful", _("It is hurtful or offensive")
        PRIVACY = "privacy", _("Please remove it: it shows me or someone close to me")
        COPYRIGHT = "copyright", _("Please remove it: I hold the rights")

    item = models.ForeignKey(Item, models.CASCADE, related_name="reports")
    reason = models.CharField(max_length=12, choices=Reason)
    message = models.TextField(blank=True)
    contact = models.CharField(max_length=200, blank=True)
    reporter = erasable_person()
    sender = models.CharField(max_length=64, db_index=True, help_text="A digest, for the limit.")
    created_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True)

    @property
    def asks_removal(self) -> bool:
        return self.reason in (self.Reason.PRIVACY, self.Reason.COPYRIGHT)


class AddedWords(models.Model):
    """As `SearchText`, for edits and accepted suggestions. An import rewrites that, not this."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="added_words")
    title = models.TextField()
    text = models.TextField()


class BulkChange(models.Model):
    """One change to more items than a request has time for. It goes when it is done."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="bulk_changes")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    action = models.CharField(max_length=20)
    values = models.JSONField(default=dict)
    item_ids = models.JSONField()
    total = models.PositiveIntegerField()
    done = models.PositiveIntegerField(default=0)


class Memory(models.Model):
    """What a visitor knows about an item. It becomes statements only once it is approved, since
    exports carry suggested and rejected ones too."""

    class State(models.TextChoices):
        WAITING = "waiting"
        APPROVED = "approved"
        DECLINED = "declined"

    item = models.ForeignKey(Item, models.CASCADE, related_name="memories")
    story = models.TextField(_("A memory"), max_length=5000, blank=True)
    names = models.CharField(_("Names"), max_length=500, blank=True)
    date = models.CharField(_("Date"), max_length=100, blank=True)
    place = models.CharField(_("Place"), max_length=200, blank=True)
    transcription = models.TextField(_("Written on the back"), max_length=2000, blank=True)
    credit = models.CharField(_("Name to credit"), max_length=100, blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    teller = erasable_person()
    sender = models.CharField(max_length=64, db_index=True, help_text="A digest, for the limit.")
    digest = models.CharField(max_length=64, unique=True, null=True, help_text="Of one sending.")  # noqa: DJ001
    created_at = models.DateTimeField(default=timezone.now)

    @property
    def origin(self) -> str:
        """That of its statements."""
        return f"memory:{self.pk}"
