"""Collections, their items and pictures, and what is said about them."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from citystories.accounts.permissions import Visitor, may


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
    is_sample = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    objects = CollectionQuerySet.as_manager()

    def __str__(self) -> str:
        return self.title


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
    year_from = models.SmallIntegerField(null=True)
    year_to = models.SmallIntegerField(null=True)
    latitude = models.FloatField(null=True)
    longitude = models.FloatField(null=True)
    record = models.JSONField(default=dict, help_text="The source row: column name to text.")
    cover = models.ForeignKey("Media", models.SET_NULL, null=True, related_name="+")

    objects = ItemQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["collection", "identifier"], name="one_identifier")
        ]

    def __str__(self) -> str:
        return self.title or self.identifier


class Media(models.Model):
    """One picture. `web` and `thumb` are upright JPEG copies without EXIF, in default storage."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="media")
    position = models.PositiveSmallIntegerField(default=0)
    name = models.TextField(help_text="The original's file name.")
    web = models.CharField(max_length=255)
    thumb = models.CharField(max_length=255)
    width = models.PositiveIntegerField(help_text="Of the web copy.")
    height = models.PositiveIntegerField()

    class Meta:
        ordering = ["position", "pk"]


class Embedding(models.Model):
    media = models.ForeignKey(Media, models.CASCADE, related_name="embeddings")
    encoder = models.CharField(max_length=255)
    vector = models.BinaryField(help_text="float16; empty if the picture could not be read.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["media", "encoder"], name="one_embedding")]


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
