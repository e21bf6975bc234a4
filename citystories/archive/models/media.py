"""An item's files, and their embeddings."""

from django.db import models

from citystories.archive.models.items import Item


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
