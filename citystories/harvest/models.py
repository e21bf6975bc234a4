"""A repository that a collection follows, and the records on their way from it."""

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from citystories.accounts.permissions import Visitor
from citystories.archive.models import Collection, Import
from citystories.jobs.models import Job
from citystories.jobs.queue import latest_job


class HarvestQuerySet(models.QuerySet["Harvest"]):
    def curated_by(self, user: Visitor) -> "HarvestQuerySet":
        return self.filter(collection__in=Collection.objects.curated_by(user))


class Harvest(models.Model):
    """Runs in rounds. Each lists what changed since the last, and then imports that."""

    class State(models.TextChoices):
        HARVESTING = "harvesting", _("Harvesting")
        IMPORTING = "importing", _("Importing")
        DONE = "done", _("Harvested")
        STOPPED = "stopped", _("Stopped")

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="harvests")
    url = models.CharField(max_length=1000)
    set_spec = models.CharField(max_length=255, blank=True)
    prefix = models.CharField(max_length=80, default="oai_dc")
    licences = models.JSONField(default=list, help_text="As for an import.")
    fetch_media = models.BooleanField(default=False)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    since = models.DateTimeField(null=True, help_text="When the last complete round began.")
    has_seconds = models.BooleanField(default=False, help_text="Else it knows only days.")
    keeps_deletions = models.BooleanField(default=True)

    # The round under way.
    began = models.DateTimeField(null=True, help_text="By the repository's clock.")
    token = models.TextField(blank=True)
    is_listed = models.BooleanField(default=False, help_text="The last page has come.")
    received = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0, help_text="If the repository says.")
    restarts = models.PositiveSmallIntegerField(default=0)
    failures = models.PositiveSmallIntegerField(default=0, help_text="In a row.")
    waiting_for = models.TextField(blank=True, help_text="Why the next try is put off.")
    run = models.ForeignKey(Import, models.SET_NULL, null=True, related_name="+")

    objects = HarvestQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["collection", "url", "set_spec", "prefix"], name="one_harvest"
            )
        ]

    def get_absolute_url(self) -> str:
        return reverse("harvest:status", args=[self.pk])

    @property
    def job(self) -> Job | None:
        return latest_job("harvest.run", harvest_id=self.pk)

    @property
    def error(self) -> str:
        job = self.job
        return job.error if job and job.state == Job.State.FAILED else ""

    @property
    def state(self) -> "Harvest.State":
        job = self.job
        if job and job.is_active:
            return self.State.IMPORTING if self.is_listed else self.State.HARVESTING
        ended = job is None or job.state == Job.State.DONE
        return self.State.DONE if ended and self.since and not self.began else self.State.STOPPED


class HarvestedRecord(models.Model):
    """Waits for the end of its round. A record that comes twice is here once, in its last form."""

    harvest = models.ForeignKey(Harvest, models.CASCADE, related_name="records", db_index=False)
    identifier = models.TextField()
    is_deleted = models.BooleanField()
    xml = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["harvest", "identifier"], name="harvested_once")
        ]
