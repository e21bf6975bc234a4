"""Start, find and cancel jobs. `citystories.jobs.runner.run_now` runs one in this process."""

import json
from datetime import timedelta
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from citystories.jobs.models import Job
from citystories.jobs.registry import definition

ACTIVE = (Job.State.QUEUED, Job.State.RUNNING)


def job_key(name: str, arguments: dict[str, Any]) -> str:
    return f"{name} {json.dumps(arguments, sort_keys=True)}"


def start_job(name: str, *, delay: float = 0, **arguments: Any) -> Job:
    """Queue a job, unless the same one is already waiting. It commits with the caller's work."""
    key, run_at = job_key(name, arguments), timezone.now() + timedelta(seconds=delay)
    waiting = Job.objects.filter(key=key, state=Job.State.QUEUED).first()
    if waiting is None:
        declared = definition(name)
        return Job.objects.create(
            name=name,
            arguments=arguments,
            key=key,
            lane=declared.lane,
            priority=declared.priority,
            run_at=run_at,
        )
    if run_at < waiting.run_at:
        Job.objects.filter(pk=waiting.pk).update(run_at=run_at)
    return waiting


def ensure_job(name: str, **arguments: Any) -> None:
    """For work that is noticed again and again: no second run is queued behind a running one."""
    if not Job.objects.filter(key=job_key(name, arguments), state__in=ACTIVE).exists():
        start_job(name, **arguments)


def latest_job(name: str, **arguments: Any) -> Job | None:
    return Job.objects.filter(key=job_key(name, arguments)).last()


def cancel_job(job: Job) -> None:
    Job.objects.filter(pk=job.pk, state__in=ACTIVE).update(state=Job.State.CANCELLED, lease="")


def failed_jobs() -> QuerySet[Job]:
    """Those that nobody has started again."""
    later = Job.objects.filter(key=OuterRef("key"), pk__gt=OuterRef("pk"))
    return Job.objects.filter(~Exists(later), state=Job.State.FAILED)


def due_jobs() -> QuerySet[Job]:
    """Jobs that could start now, the most urgent first."""
    running = Job.objects.filter(state=Job.State.RUNNING).values("key")
    return (
        Job.objects.filter(state=Job.State.QUEUED, run_at__lte=timezone.now())
        .exclude(key__in=running)
        .order_by("-priority", "run_at", "pk")
    )
