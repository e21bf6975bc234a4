"""What picture search keeps. All of it can be made again, or is meant to expire."""

import secrets

from django.db import models
from django.utils import timezone

from citystories.archive.models import Media


def new_token() -> str:
    return secrets.token_hex(12)


class Shapes(models.Model):
    """A picture's lines and fine detail, for sketches and cut-outs. Empty if it was unreadable."""

    media = models.OneToOneField(Media, models.CASCADE, related_name="shapes")
    vector = models.BinaryField(help_text="float16; see `mlcore.retrieval.outlines`.")
    miniature = models.BinaryField(help_text="int8; see `mlcore.retrieval.copies`.")


class Upload(models.Model):
    """A visitor's picture or sketch to search by. It is no item, and names nobody."""

    token = models.CharField(max_length=24, primary_key=True, default=new_token)
    picture = models.BinaryField(default=b"", help_text="A small JPEG without metadata.")
    media = models.ForeignKey(
        Media, models.CASCADE, null=True, related_name="+", help_text="What a sketch is drawn over."
    )
    strokes = models.JSONField(default=list)
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now, db_index=True)


class Zoom(models.Model):
    """A picture's original, cut into tiles when someone first zooms in on it."""

    media = models.OneToOneField(Media, models.CASCADE, primary_key=True, related_name="+")
    width = models.PositiveIntegerField(null=True, help_text="Null until the tiles are cut.")
    height = models.PositiveIntegerField(null=True)
    created_at = models.DateTimeField(default=timezone.now)


class Tile(models.Model):
    """In the database, so that it goes with its picture. Level 0 is the full size."""

    zoom = models.ForeignKey(Zoom, models.CASCADE, related_name="tiles", db_index=False)
    level = models.PositiveSmallIntegerField()
    column = models.PositiveSmallIntegerField()
    row = models.PositiveSmallIntegerField()
    picture = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["zoom", "level", "column", "row"], name="one_tile")
        ]
