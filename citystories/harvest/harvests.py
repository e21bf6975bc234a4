"""Set up, start and stop a harvest."""

import time
from collections.abc import Iterable
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from citystories.accounts.models import User, record
from citystories.archive.collections import create_collection
from citystories.archive.fetching import FetchError
from citystories.archive.importing.licences import checked_licences
from citystories.archive.importing.runs import start_import, stop_import
from citystories.archive.models import Collection
from citystories.harvest.models import Harvest
from citystories.harvest.protocol import identify, split_address
from citystories.jobs.queue import cancel_job, start_job
from citystories.jobs.runner import run_now

FIRST_CONTACT_SECONDS = 15


def add_harvest(
    *,
    url: str,
    by: User | None,
    collection: Collection | None = None,
    slug: str = "",
    title: str = "",
    set_spec: str = "",
    prefix: str = "",
    licences: Iterable[str] = (),
    fetch_media: bool = False,
    everything: bool = False,
) -> Harvest:
    """Start following a repository, or go on with it. Without `collection`, a new one is made."""
    url, pasted = split_address(url)
    asked = {
        "url": url,
        "set_spec": set_spec or pasted.get("set", ""),
        "prefix": prefix or pasted.get("metadataPrefix") or "oai_dc",
    }
    options: dict[str, Any] = {"licences": checked_licences(licences), "fetch_media": fetch_media}
    Harvest(**asked).clean_fields(exclude=["collection", "licences", "by", "since", "began", "run"])
    try:  # so that a mistyped address leaves no empty collection behind
        name = identify(url, seconds=FIRST_CONTACT_SECONDS).name
    except FetchError as error:
        if not (error.transient and error.status):  # a busy server is the job's to wait for
            raise
        name = ""
    with transaction.atomic():
        title = (title or name or urlsplit(url).hostname or url)[:200]
        collection = collection or create_collection(title=title, slug=slug, by=by)
        harvest, _is_new = Harvest.objects.get_or_create(
            collection=collection, **asked, defaults={"by": by, **options}
        )
        if any(value and value != getattr(harvest, name) for name, value in options.items()):
            Harvest.objects.filter(pk=harvest.pk).update(**{n: v for n, v in options.items() if v})
            everything = True  # the earlier records were judged by other choices
        start_harvest(harvest=harvest, by=by, everything=everything)
    return harvest


def start_harvest(*, harvest: Harvest, by: User | None, everything: bool = False) -> None:
    """Go on from where it stopped, or ask for what changed since last time, or for `everything`."""
    with transaction.atomic():
        harvest.refresh_from_db()
        if harvest.state in (Harvest.State.HARVESTING, Harvest.State.IMPORTING):
            return
        afresh = {"since": None, "began": None, "is_listed": False} if everything else {}
        Harvest.objects.filter(pk=harvest.pk).update(
            failures=0, restarts=0, waiting_for="", **afresh
        )
        harvest.refresh_from_db()
        if harvest.is_listed and harvest.run and not harvest.run.finished:
            start_import(harvest.run)
        start_job("harvest.run", harvest_id=harvest.pk)
        record(by, "harvested", harvest.collection, url=harvest.url)


def stop_harvest(*, harvest: Harvest) -> None:
    """What has been received is kept for the next start."""
    if job := harvest.job:
        cancel_job(job)
    if harvest.run:
        stop_import(harvest.run)


def remove_harvest(*, harvest: Harvest, by: User | None) -> None:
    """Its items stay."""
    stop_harvest(harvest=harvest)
    record(by, "stopped following", harvest.collection, url=harvest.url)
    harvest.delete()


def see_through(harvest: Harvest) -> None:
    """Do in this process what the worker would, waiting as long as the repository asks."""
    while (job := harvest.job) and job.is_active:
        if harvest.run and harvest.run.job and harvest.run.job.is_active:
            run_now(harvest.run.job)
        else:
            time.sleep(max(0, (job.run_at - timezone.now()).total_seconds()))
        run_now(job)
        harvest.refresh_from_db()
    if harvest.state != Harvest.State.DONE:
        raise ValidationError(harvest.error or _("The harvest was stopped."))
