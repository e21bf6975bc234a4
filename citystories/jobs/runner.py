"""Claim a job and run it, so that one killed with its process is taken up again."""

import logging
import os
import secrets
import socket
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial
from pathlib import Path

import psutil
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import Error, IntegrityError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext_noop

from citystories.jobs.models import Job
from citystories.jobs.queue import due_jobs
from citystories.jobs.registry import JobError, Progress, definition
from citystories.outages import drop_dead_connection, outage_behind

logger = logging.getLogger(__name__)

SLICE_SECONDS = 10
REPORT_SECONDS = 0.3
HEARTBEAT_SECONDS = 3
OUTAGE_PAUSE_SECONDS = 1
SILENCE = timedelta(seconds=20)
PATIENCE = timedelta(minutes=1)
MAX_FAILURES = 8

Watcher = Callable[[Progress], object]


def machine_mark() -> str:
    """The same wherever a process id means the same. Clones and containers may share a name."""
    marks = [socket.gethostname()]
    with suppress(OSError):  # Only Linux has these.
        marks.append(Path("/proc/sys/kernel/random/boot_id").read_text())
        marks.append(str(Path("/proc/self/ns/pid").readlink()))
    return f"{zlib.crc32(' '.join(marks).encode()):08x}"


MACHINE = machine_mark()


def claim(job: Job) -> QuerySet[Job] | None:
    """Take the job, or None if another worker was first. The result matches while it is ours."""
    lease = f"{MACHINE}:{os.getpid()}:{secrets.token_hex(6)}"
    waiting = Job.objects.filter(pk=job.pk, state=Job.State.QUEUED)
    with suppress(IntegrityError), transaction.atomic():  # Its twin is running.
        if waiting.update(state=Job.State.RUNNING, lease=lease, seen_at=timezone.now()):
            return Job.objects.filter(pk=job.pk, lease=lease)
    return None


@contextmanager
def heartbeat(held: QuerySet[Job]) -> Iterator[None]:
    """Show that the job is alive during a step that cannot yield, such as a download."""
    stop = threading.Event()

    def beat() -> None:
        while not stop.wait(HEARTBEAT_SECONDS):
            with suppress(Error):  # The next beat tries again.
                drop_dead_connection()
                held.update(seen_at=timezone.now())
        connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        stop.set()


def advance(job: Job, held: QuerySet[Job], *, make_way: bool, watch: Watcher | None) -> None:
    started = reported = time.monotonic()
    progress = Progress(job.done, job.total, job.note)
    for progress in definition(job.name).steps(**job.arguments):
        if watch:
            watch(progress)
        if (now := time.monotonic()) - reported < REPORT_SECONDS:
            continue
        reported = now
        # A job that gets further each time is not failing, however often it is interrupted.
        failures = 0 if progress.done > job.done else job.failures
        if not held.update(failures=failures, **progress._asdict()):
            return
        is_through = 0 < progress.total <= progress.done  # Called afresh, it might do it all again.
        may_yield = make_way and not is_through and now - started > SLICE_SECONDS
        if may_yield and due_jobs().filter(lane=job.lane, priority__gt=job.priority).exists():
            held.update(state=Job.State.QUEUED, lease="", failures=0, run_at=timezone.now())
            return
    held.update(state=Job.State.DONE, error="", **progress._asdict())


def run(job: Job, *, inline: bool = False, watch: Watcher | None = None) -> bool:
    """Run the job until it ends or makes way. False if it could not be claimed."""
    held = claim(job)
    if held is None:
        return False
    started, details = time.monotonic(), {"job": job.name, "job_id": job.pk}
    try:
        language = job.language if definition(job.name).speaks else settings.LANGUAGE_CODE
        with heartbeat(held), translation.override(language):
            try:
                advance(job, held, make_way=not inline, watch=watch)
            except (JobError, ValidationError) as error:
                # If the database went away meanwhile this fails, and the job gets another try.
                held.update(state=Job.State.FAILED, error=words_for(error))
                logger.info("Job %s gave up: %s", job.key, words_for(error), extra=details)
    except Exception as error:
        why = words_for(error)
        requeue = partial(retry_later, held, why, seconds=2**job.failures)
        if inline:
            requeue()
            raise
        is_mistake = not outage_behind(error)
        logger.error("Job %s failed: %s", job.key, why, exc_info=is_mistake, extra=details)
        outlast_outage(requeue)
    logger.info("Job %s ran", job.key, extra=details | {"seconds": time.monotonic() - started})
    return True


def words_for(error: Exception) -> str:
    if outage := outage_behind(error):
        return outage.value
    if isinstance(error, JobError | ValidationError):
        return " ".join(getattr(error, "messages", [str(error)]))
    return f"{type(error).__name__}: {error}"


def outlast_outage(work: Callable[[], object]) -> None:
    """Try until the database is back, or has room again."""
    while True:
        try:
            drop_dead_connection()
            work()
            return
        except Error as error:
            if not outage_behind(error):
                raise
        time.sleep(OUTAGE_PAUSE_SECONDS)


def retry_later(jobs: QuerySet[Job], error: str, *, seconds: float = 0) -> None:
    jobs.filter(failures__gte=MAX_FAILURES).update(state=Job.State.FAILED, error=error, lease="")
    jobs.update(
        state=Job.State.QUEUED,
        lease="",
        error=error,
        failures=F("failures") + 1,
        run_at=timezone.now() + timedelta(seconds=seconds),
    )


def requeue_abandoned() -> None:
    """A job on this machine is abandoned when its process is gone; any other, when it is silent."""
    for job in Job.objects.filter(state=Job.State.RUNNING):
        machine, process, _secret = job.lease.split(":")
        is_gone = machine == MACHINE and not psutil.pid_exists(int(process))
        if is_gone or (job.seen_at or job.run_at) < timezone.now() - SILENCE:
            held = Job.objects.filter(pk=job.pk, lease=job.lease, state=Job.State.RUNNING)
            retry_later(held, gettext_noop("The worker stopped in the middle of this job."))


def run_due(lane: str | None = None, *, inline: bool = False) -> None:
    """Work until nothing is due."""
    while job := next_job(lane):
        run(job, inline=inline)


def next_job(lane: str | None) -> Job | None:
    """In a rush there is always something more urgent, so one that has waited long gets a turn."""
    due = due_jobs().filter(lane=lane) if lane else due_jobs()
    overdue = due.filter(priority__gte=0, run_at__lt=timezone.now() - PATIENCE)
    return overdue.order_by("run_at").first() or due.first()


def run_now(job: Job, watch: Watcher | None = None) -> Job:
    """See a job to its end: here, or by waiting for the worker that took it first."""
    while job.is_active:
        if not run(job, inline=True, watch=watch):
            time.sleep(REPORT_SECONDS)
            requeue_abandoned()
        job.refresh_from_db()
        if watch:
            watch(Progress(job.done, job.total, job.note))
    return job
