"""What people made of a machine's claim about an item."""

from django.db import models

from citystories.archive.models.items import Item


class Check(models.Model):
    """Training reads every check. Links and suggestions follow one once it is accepted."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="checks")
    field = models.CharField(max_length=20, help_text="tag, category or link.")
    value = models.CharField(max_length=1000, help_text="The word, or the entity's address.")
    chance = models.FloatField(help_text="That the claim is right.")
    is_accepted = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "field", "value"], name="one_check")]

    @classmethod
    def refuted(cls, field: str) -> models.QuerySet["Check"]:
        return cls.objects.filter(field=field, is_accepted=True, chance__lt=0.5)
