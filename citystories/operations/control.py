"""What an admin does to jobs."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from citystories.accounts.models import User, record
from citystories.jobs.models import Job
from citystories.jobs.queue import ACTIVE, cancel_job, failed_jobs, start_job
from citystories.operations.backups.shelf import folder

PILES = ("all", "active", "failed")


def jobs_in(pile: str) -> QuerySet[Job]:
    piles = {"active": Job.objects.filter(state__in=ACTIVE), "failed": failed_jobs()}
    return piles.get(pile, Job.objects.all()).order_by("-pk")


@transaction.atomic
def retry(*, job: Job, by: User) -> None:
    if Job.objects.filter(key=job.key, pk__gt=job.pk).exists():
        raise ValidationError(_("This job has been started again since."))
    ended = Job.objects.filter(pk=job.pk, state__in=[Job.State.FAILED, Job.State.CANCELLED])
    if not ended.update(
        state=Job.State.QUEUED, lease="", error="", failures=0, run_at=timezone.now()
    ):
        raise ValidationError(_("Only a failed or cancelled job can be tried again."))
    record(by, "retried", job, name=job.name)


@transaction.atomic
def cancel(*, job: Job, by: User) -> None:
    if not job.is_active:
        raise ValidationError(_("This job has already ended."))
    cancel_job(job)
    record(by, "cancelled", job, name=job.name)


@transaction.atomic
def start_backup(*, by: User) -> Job:
    folder()  # It refuses if backups are off.
    job = start_job("operations.backup", reason="manual")
    record(by, "started", job, name=job.name)
    return job
