"""The search index. All of it is derived from the archive, and `citystories reindex` renews it."""

from django.db import models


class Change(models.Model):
    """An item that waits to be indexed. The database's triggers write these."""

    item = models.BigIntegerField()
    retracts = models.BooleanField(help_text="Something may no longer be shown.")

    class Meta:
        indexes = [
            models.Index(fields=["item"], condition=models.Q(retracts=True), name="retracted")
        ]


class Revision(models.Model):
    """One write to the index. Of two processes that make the same number, one fails."""

    number = models.BigIntegerField(primary_key=True)
    token = models.CharField(max_length=16, help_text="Tells it from one in a restored backup.")


class Entry(models.Model):
    """What is filtered and counted of an item. It outlives the item, to say that it has gone."""

    item = models.BigIntegerField(primary_key=True)
    revision = models.BigIntegerField(db_index=True)
    facts = models.BinaryField(help_text="One row of `facts.FACTS`.")
    terms = models.BinaryField(help_text="int32: a term's id times two, plus 1 if the crowd's.")


class Term(models.Model):
    """A concept, a category or a rights statement that items have in common."""

    class Kind(models.TextChoices):
        CONCEPT = "concept"
        CATEGORY = "category"
        RIGHTS = "rights"

    kind = models.CharField(max_length=10, choices=Kind)
    key = models.CharField(max_length=300, help_text="Folded text, or entity:ID.")
    label = models.CharField(max_length=300)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "key"], name="one_term")]


class WordForm(models.Model):
    """A word of the archive under one of its stems: `horses` under `en:hors`."""

    stem = models.CharField(max_length=80)
    word = models.CharField(max_length=80)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["stem", "word"], name="one_word_form")]
