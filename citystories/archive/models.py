"""Collections, their items and pictures, and what is said about them."""

from pathlib import Path

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from citystories.accounts.permissions import Visitor, may
from citystories.jobs.models import Job


class Visibility(models.TextChoices):
    PRIVATE = "private", _("Staff only")
    VOLUNTEERS = "volunteers", _("People with an account")
    PUBLIC = "public", _("Everyone")


def visibilities(user: Visitor) -> list[str]:
    if may(user, "curate"):
        return list(Visibility.values)
    if may(user, "keep_account"):
        return [Visibility.VOLUNTEERS, Visibility.PUBLIC]
    return [Visibility.PUBLIC]


class CollectionQuerySet(models.QuerySet["Collection"]):
    def visible_to(self, user: Visitor) -> "CollectionQuerySet":
        return self.filter(visibility__in=visibilities(user))


class Collection(models.Model):
    slug = models.SlugField(max_length=80, unique=True)
    title = models.CharField(_("title"), max_length=200)
    description = models.TextField(_("description"), blank=True)
    visibility = models.CharField(
        _("who may see it"), max_length=12, choices=Visibility, default=Visibility.PRIVATE
    )
    columns = models.JSONField(default=list, help_text="The spreadsheet's column names, in order.")
    mapping = models.JSONField(default=dict, help_text="Column to field, as last imported.")
    is_sample = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    objects = CollectionQuerySet.as_manager()

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("explore:collection", args=[self.slug])


class ItemQuerySet(models.QuerySet["Item"]):
    def visible_to(self, user: Visitor) -> "ItemQuerySet":
        return self.filter(collection__visibility__in=visibilities(user))


class Item(models.Model):
    class Kind(models.TextChoices):
        IMAGE = "image"
        TEXT = "text"

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="items")
    identifier = models.CharField(max_length=255)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.IMAGE)
    title = models.TextField(blank=True)
    description = models.TextField(blank=True)
    language = models.CharField(max_length=40, blank=True)
    rights = models.TextField(blank=True)
    creator = models.TextField(blank=True)
    subjects = models.TextField(blank=True)
    place = models.TextField(blank=True)
    date = models.TextField(blank=True, help_text="As the catalogue writes it.")
    year_from = models.SmallIntegerField(null=True)
    year_to = models.SmallIntegerField(null=True)
    latitude = models.FloatField(null=True)
    longitude = models.FloatField(null=True)
    record = models.JSONField(default=dict, help_text="The source row: column name to text.")
    children = models.JSONField(default=list, help_text="The child rows that joined it.")
    from_picture = models.BooleanField(default=False, help_text="No row describes it yet.")
    cover = models.ForeignKey("Media", models.SET_NULL, null=True, related_name="+")

    objects = ItemQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["collection", "identifier"], name="one_identifier")
        ]

    def __str__(self) -> str:
        return self.title or self.identifier

    def get_absolute_url(self) -> str:
        return reverse("explore:item", args=[self.pk])


class SearchText(models.Model):
    """An item's words, folded, with a space on either side of each.

    A table of its own, so that a search scans these and not the whole records.
    """

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="search_text")
    title = models.TextField()
    text = models.TextField()


class Media(models.Model):
    """One picture. `web` and `thumb` are upright JPEG copies without EXIF, in default storage."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="media")
    position = models.PositiveSmallIntegerField(default=0)
    name = models.TextField(help_text="The original's file name.")
    checksum = models.CharField(max_length=64, blank=True, help_text="SHA-256 of the original.")
    web = models.CharField(max_length=255)
    thumb = models.CharField(max_length=255)
    width = models.PositiveIntegerField(help_text="Of the web copy.")
    height = models.PositiveIntegerField()

    class Meta:
        ordering = ["position", "pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["item", "checksum"], condition=~models.Q(checksum=""), name="one_copy"
            )
        ]


class Embedding(models.Model):
    media = models.ForeignKey(Media, models.CASCADE, related_name="embeddings")
    encoder = models.CharField(max_length=255)
    vector = models.BinaryField(help_text="float16; empty if the picture could not be read.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["media", "encoder"], name="one_embedding")]


class StatementQuerySet(models.QuerySet["Statement"]):
    def published(self) -> "StatementQuerySet":
        """What pages and search may show."""
        return self.filter(status=Statement.Status.ACCEPTED, embargoed=False)


class Statement(models.Model):
    """One value added to an item, with where it came from and how sure it is."""

    class Source(models.TextChoices):
        CATALOGUE = "catalogue", _("catalogue")
        CONTRIBUTOR = "contributor", _("contributor")
        MODEL = "model", _("model")
        CROWD = "crowd", _("volunteers")
        JOINT = "joint", _("volunteers and model")
        ARCHIVIST = "archivist", _("archivist")

    class Status(models.TextChoices):
        SUGGESTED = "suggested", _("suggested")
        ACCEPTED = "accepted", _("accepted")
        REJECTED = "rejected", _("rejected")
        SUPERSEDED = "superseded", _("superseded")

    item = models.ForeignKey(Item, models.CASCADE, related_name="statements")
    field = models.CharField(max_length=20, help_text="category, year, place, tag, …")
    scheme = models.CharField(max_length=80, help_text="Names this value's columns in an export.")
    value = models.JSONField(help_text='One statement per category; "" says that none applies.')
    source = models.CharField(max_length=12, choices=Source)
    origin = models.CharField(max_length=40, db_index=True, help_text="Such as question:12.")
    confidence = models.FloatField(null=True)
    verified = models.BooleanField(default=False, help_text="Known answers back the confidence.")
    shares = models.JSONField(default=dict, help_text="Soft labels: each value's probability.")
    status = models.CharField(max_length=12, choices=Status, default=Status.SUGGESTED)
    bulk = models.BooleanField(default=False, help_text="Accepted in bulk, without a look.")
    disputed = models.BooleanField(default=False)
    embargoed = models.BooleanField(
        default=False, help_text="A known answer in use: exported, but on no page or search."
    )
    reviewer = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now)

    objects = StatementQuerySet.as_manager()

    @property
    def text(self) -> str:
        return value_text(self.value)


def value_text(value: object) -> str:
    """A statement's value for people: a category as it is, `1910/1915`, `46.2, 7.4`."""
    if isinstance(value, dict):
        if value.keys() == {"from", "to"}:
            return f"{value['from']}/{value['to']}"
        return ", ".join(map(str, value.values()))
    return str(value)


class Import(models.Model):
    """Files on their way into a collection: what was asked, how far it got, what it found."""

    class State(models.TextChoices):
        UPLOADING = "uploading", _("Waiting for files")
        CHECKING = "checking", _("Checking")
        CHECKED = "checked", _("Ready to import")
        IMPORTING = "importing", _("Importing")
        DONE = "done", _("Imported")
        STOPPED = "stopped", _("Stopped")

    slug = models.SlugField(max_length=80, help_text="Of the collection, which may not exist yet.")
    title = models.CharField(max_length=200, blank=True, help_text="For a new collection.")
    visibility = models.CharField(max_length=12, choices=Visibility, blank=True)
    spreadsheet = models.TextField(blank=True, help_text="A path.")
    sources = models.JSONField(default=list, help_text="Paths of picture folders and ZIPs.")
    uploaded = models.BooleanField(default=False)
    mapping = models.JSONField(default=list, help_text="[column, field] pairs that staff chose.")
    dry_run = models.BooleanField(default=True)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    # Raised by each new preview or start, so that the job of an earlier one can write no more.
    attempt = models.PositiveIntegerField(default=0)
    plan = models.JSONField(default=dict, help_text="See `importing.planning.Plan`.")
    cursor = models.PositiveIntegerField(default=0, help_text="How many entries are done.")
    created = models.PositiveIntegerField(default=0)
    updated = models.PositiveIntegerField(default=0)
    unchanged = models.PositiveIntegerField(default=0)
    pictures = models.PositiveIntegerField(default=0, help_text="Newly added.")
    unread_dates = models.PositiveIntegerField(default=0)
    unread_date = models.TextField(blank=True, help_text="The first of them.")
    preview = models.JSONField(default=list, help_text="The first items that change.")
    finished = models.BooleanField(default=False)

    def get_absolute_url(self) -> str:
        return reverse("archive:import-status", args=[self.pk])

    @property
    def collection(self) -> Collection | None:
        return Collection.objects.filter(slug=self.slug).first()

    @property
    def folder(self) -> Path:
        """Where its uploads wait."""
        return Path(settings.MEDIA_ROOT, "uploads", str(self.pk))

    @property
    def state(self) -> "Import.State":
        if self.finished:
            return self.State.CHECKED if self.dry_run else self.State.DONE
        if not self.attempt:
            return self.State.UPLOADING
        if self.job and self.job.is_active:
            return self.State.CHECKING if self.dry_run else self.State.IMPORTING
        return self.State.STOPPED


class ImportProblem(models.Model):
    run = models.ForeignKey(Import, models.CASCADE, related_name="problems")
    file = models.TextField()
    row = models.PositiveIntegerField(null=True)
    cause = models.TextField()

    class Meta:
        ordering = ["pk"]

    @property
    def message(self) -> str:
        if self.row is None:
            return f"{self.file}: {self.cause}"
        return _("%(file)s, row %(row)d: %(cause)s") % vars(self)
