from django.db import models
from django.utils import timezone
from django.utils.translation import get_language, gettext
from django.utils.translation import gettext_lazy as _

from citystories.jobs.registry import title_of


class Job(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued", _("Waiting")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    name = models.CharField(max_length=60)
    arguments = models.JSONField(default=dict)
    key = models.CharField(max_length=255, db_index=True, help_text="Name and arguments.")
    language = models.CharField(
        max_length=2, default=get_language, db_default="en", help_text="Its starter's."
    )
    lane = models.CharField(max_length=12)
    priority = models.SmallIntegerField(default=0)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    run_at = models.DateTimeField(default=timezone.now)
    # Changes with every claim, so a worker that was taken for dead cannot write over its heir.
    lease = models.CharField(max_length=32, blank=True)
    seen_at = models.DateTimeField(null=True)
    failures = models.PositiveSmallIntegerField(default=0)
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(default=0)
    note = models.TextField(blank=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["state", "lane"])]
        constraints = [
            models.UniqueConstraint(
                fields=["key"], condition=models.Q(state="running"), name="one_running_job_per_key"
            )
        ]

    @property
    def title(self) -> str:
        return title_of(self.name)

    @property
    def why(self) -> str:
        """Its error in the reader's language. Below the first line is the technical cause."""
        sentence, _newline, cause = self.error.partition("\n")
        return f"{gettext(sentence)} {cause}".strip()

    @property
    def is_active(self) -> bool:
        return self.state in (self.State.QUEUED, self.State.RUNNING)

    @property
    def percent(self) -> int:
        if self.state == self.State.DONE:
            return 100
        return min(100, 100 * self.done // self.total) if self.total else 0
