"""What machines ask: is it alive, is it ready, and its figures for Prometheus.

Figures are read when they are asked for, so no other request pays for them.
"""

import shutil
from collections.abc import Iterator

from django.conf import settings
from django.db import Error, connection
from django.db.models import Count, Max
from django.http import HttpRequest, HttpResponse, HttpResponseForbidden, JsonResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache

from citystories.accounts.models import User
from citystories.accounts.permissions import may
from citystories.jobs.models import Job
from citystories.jobs.queue import due_jobs
from citystories.operations.backups.shelf import backups
from citystories.operations.findings import disks, warnings
from crowd.campaigns.models import Answer


@never_cache
def health(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"status": "ok"})


@never_cache
def readiness(request: HttpRequest) -> HttpResponse:
    try:
        Job.objects.exists()
    except Error:
        connection.close()
        return JsonResponse({"status": "no database"}, status=503)
    return JsonResponse({"status": "ok"})


def figures() -> Iterator[tuple[str, str, dict[str, float]]]:
    """Each as its name, its meaning, and its values by label."""
    jobs = dict(Job.objects.values_list("state").annotate(Count("pk")))
    yield "jobs", "Jobs by state.", {f'{{state="{s}"}}': jobs.get(s, 0) for s in Job.State.values}
    oldest = due_jobs().order_by("run_at").first()
    wait = (timezone.now() - oldest.run_at).total_seconds() if oldest else 0
    yield "job_wait_seconds", "How long the oldest due job has waited.", {"": wait}
    newest = max((backup.made_at.timestamp() for backup in backups()), default=0)
    yield "backup_timestamp_seconds", "When the newest backup was made.", {"": newest}
    free = {f'{{disk="{name}"}}': shutil.disk_usage(path).free for name, path in disks().items()}
    yield "disk_free_bytes", "Free room.", {**free}
    yield "warnings", "Warnings that admins are shown.", {"": len(warnings())}
    people = User.objects.values_list("role").annotate(Count("pk"))
    yield "people", "People by role.", {f'{{role="{role}"}}': count for role, count in people}
    answers = Answer.objects.aggregate(last=Max("pk"))["last"] or 0
    yield "answers_total", "Answers received, by the newest one's number.", {"": answers}


@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    token, given = settings.METRICS_TOKEN, request.headers.get("Authorization", "")
    has_token = token and constant_time_compare(given, f"Bearer {token}")
    if not (has_token or may(request.user, "administer")):
        return HttpResponseForbidden("Send CITYSTORIES_METRICS_TOKEN as a bearer token.")
    lines = []
    for name, meaning, values in figures():
        kind = "counter" if name.endswith("_total") else "gauge"
        lines += [f"# HELP citystories_{name} {meaning}", f"# TYPE citystories_{name} {kind}"]
        lines += [f"citystories_{name}{labels} {value}" for labels, value in values.items()]
    return HttpResponse("\n".join([*lines, ""]), "text/plain; version=0.0.4; charset=utf-8")
