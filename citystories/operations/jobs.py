from collections.abc import Iterator
from datetime import timedelta

from django.conf import settings
from django.utils import timezone, translation
from django.utils.translation import gettext_lazy as _

from citystories.jobs.models import Job
from citystories.jobs.queue import start_job
from citystories.jobs.registry import Progress, every, job
from citystories.operations import mail
from citystories.operations.backups import making
from citystories.operations.backups.shelf import backups
from citystories.operations.findings import installed_at, warnings

NIGHT_HOUR = 3


# Urgent, because a backup that made way would have to look at every file again.
@job("operations.backup", _("Making a backup"), priority=100, speaks=True)
def back_up(*, reason: str) -> Iterator[Progress]:
    yield from making.steps(reason)
    making.prune()


@job("operations.mail", _("Sending an e-mail"), priority=101, speaks=True)
def send_link(*, user_id: int, about: str) -> Iterator[Progress]:
    mail.send_link(user_id=user_id, about=about)
    yield Progress()


@job("operations.warn", _("Sending warnings to admins"))
def warn_admins() -> Iterator[Progress]:
    mail.send_warnings(warnings)
    yield Progress()


@every(60)
def start_nightly_work() -> None:
    """Once after each 3 o'clock, so a machine that was off then catches up."""
    now = timezone.localtime()
    night = now.replace(hour=NIGHT_HOUR, minute=0, second=0, microsecond=0)
    night -= timedelta(days=night > now)
    if installed_at() > night:
        return
    started = Job.objects.filter(created_at__gte=night)
    is_made = any(b.reason == "nightly" and b.made_at >= night for b in backups())
    is_tried = started.filter(name="operations.backup", arguments__reason="nightly").exists()
    if settings.BACKUPS and not is_made and not is_tried:
        with translation.override(settings.SITE_LANGUAGE):
            start_job("operations.backup", reason="nightly")
    if mail.can_mail() and not started.filter(name="operations.warn").exists():
        start_job("operations.warn")
