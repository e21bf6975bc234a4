"""An item's files, and their embeddings."""

from contextlib import suppress

from django.core.files.storage import default_storage
from django.db import models
from django.urls import reverse

from citystories.archive.models.items import Item

EXCERPT_BYTES = 20_000


class Media(models.Model):
    """One file of an item. `web`, `thumb`, `file` and `original` are names in default storage.

    `web` and `thumb` are upright JPEGs without EXIF: of the picture, or of another kind's poster.
    """

    item = models.ForeignKey(Item, models.CASCADE, related_name="media")
    position = models.PositiveSmallIntegerField(default=0)
    name = models.TextField(help_text="The original's file name.")
    checksum = models.CharField(max_length=64, blank=True, help_text="SHA-256 of the original.")
    web = models.CharField(max_length=255)
    thumb = models.CharField(max_length=255)
    width = models.PositiveIntegerField(help_text="Of the web copy.")
    height = models.PositiveIntegerField()
    kind = models.CharField(max_length=10, choices=Item.Kind, default=Item.Kind.IMAGE)
    file = models.CharField(max_length=255, blank=True, help_text="The copy to play or read.")
    content_type = models.CharField(max_length=40, blank=True, help_text="Of `file`.")
    seconds = models.FloatField(null=True)
    failure = models.TextField(blank=True, help_text="Why it could not be converted for playing.")
    original = models.CharField(max_length=255, blank=True, help_text="If it was uploaded.")
    source = models.TextField(blank=True, help_text="The path or URL where the original stays.")
    is_paired = models.BooleanField(default=False, help_text="Joined to its item by hand.")
    # What the file says of itself. Never shown: it may be a scan's date, or somebody's home.
    taken_on = models.DateField(null=True)
    latitude = models.FloatField(null=True)
    longitude = models.FloatField(null=True)
    fingerprint = models.CharField(max_length=64, blank=True, help_text="See `fingerprints`.")
    looks_like = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["position", "pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["item", "checksum"], condition=~models.Q(checksum=""), name="one_copy"
            )
        ]

    @property
    def awaits_conversion(self) -> bool:
        return self.kind in (Item.Kind.VIDEO, Item.Kind.AUDIO) and not (self.file or self.failure)

    @property
    def is_same_file(self) -> bool:
        """As the one that it `looks_like`, byte for byte."""
        return bool(self.looks_like and self.looks_like.checksum == self.checksum)

    @property
    def file_url(self) -> str:
        return reverse("archive:media-file", args=[self.pk]) if self.file else ""

    def excerpt(self) -> str:
        """The beginning of a text."""
        with suppress(FileNotFoundError), default_storage.open(self.file) as file:
            cut = "…" if file.size > EXCERPT_BYTES else ""
            return file.read(EXCERPT_BYTES).decode(errors="ignore") + cut
        return ""


class Embedding(models.Model):
    media = models.ForeignKey(Media, models.CASCADE, related_name="embeddings")
    encoder = models.CharField(max_length=255)
    vector = models.BinaryField(help_text="float16; empty if the picture could not be read.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["media", "encoder"], name="one_embedding")]
