"""Time every job and every periodic check. They really write, so the site is a copy."""

import gc
import inspect
from functools import partial
from typing import NamedTuple

from django.conf import settings

from benchmarks.sweep.meter import Meter, apart, cpu_seconds, told
from benchmarks.sweep.scenes import ADDRESS
from citystories.accounts.models import User
from citystories.archive.importing.runs import start_import
from citystories.archive.models import Import, Media
from citystories.jobs import registry
from citystories.operations.models import MailAddress
from crowd.campaigns.lifecycle import create_campaign
from crowd.campaigns.models import Campaign
from crowd.quality.models import Watch
from crowd.quality.pausing import pause
from crowd.results.bulk import accept_in_bulk

ELSEWHERE = {"harvest.run": "It waits on another server, and then runs an import."}
# After the first, linking would ask DBpedia. The others take away what the rest work on.
LAST = ("knowledge.switch_on", "visitors.forget", "archive.delete")


class Mark(NamedTuple):
    done: int
    total: int
    cpu: float


def arguments_for(name):
    """Also gives the job something to do, where a request would have."""
    campaign, heavy = Campaign.objects.get(slug="hall"), User.objects.get(username="invited")
    known = {
        "campaign_id": campaign.pk,
        "collection_id": campaign.collection_id,
        "user_id": heavy.pk,
        "participation_id": campaign.participations.get(volunteer=heavy).pk,
        "question_id": campaign.questions.filter(answer_count__gt=0).first().pk,
        "item_id": Media.objects.first().item_id,
        "media_id": Media.objects.first().pk,
        "analysis": "agreement",
        "about": "address",
        "position": campaign.collection.columns.index("subjects"),
        "reason": "nightly",
    }
    if name == "campaigns.delete":
        draft = create_campaign(collection=campaign.collection, by=None, slug="unplayed")
        known["campaign_id"] = draft.pk
    if name == "operations.mail":
        MailAddress.objects.create(user=heavy, address=ADDRESS)
    if name == "archive.import":
        run = Import.objects.create(slug="fourth", spreadsheet=str(settings.HOME / "annex.csv"))
        known |= start_import(run).arguments
    if name == "results.publish":  # However much of it the refit has done.
        campaign.questions.filter(answer_count__gt=0).update(is_stale=True)
    if name == "studio.bulk":
        known["batch"] = accept_in_bulk(campaign=campaign, by=heavy)
    if name == "quality.recount":
        pause(participation_id=known["participation_id"], by=None)
    if name in ("quality.review", "play.bonuses"):
        behind = "answers_through" if name == "quality.review" else "paid_through"
        Watch.objects.filter(pk=campaign.pk).update(**{behind: 0})
    wanted = inspect.signature(registry.definition(name).steps).parameters.values()
    needed = [parameter.name for parameter in wanted if parameter.default is parameter.empty]
    return {key: known[key] for key in needed} if known.keys() >= {*needed} else None


def run_job(name, arguments, seconds):
    """A stage, a run of steps towards one total, is left once it has taken `seconds` of CPU."""
    stage, is_cut = [], False
    with Meter().running() as meter:
        for progress in registry.definition(name).steps(**arguments):
            if stage and stage[0].total != progress.total:
                stage = []
            stage.append(Mark(progress.done, progress.total, cpu_seconds()))
            is_over = progress.done == (progress.total or -1)
            if is_cut := stage[-1].cpu - stage[0].cpu > seconds and not is_over:
                break
    figures = meter.figures
    if len(stage) < 2:
        return figures
    first, last = stage[0], stage[-1]
    spent = 1000 * (last.cpu - first.cpu)
    figures["step_ms"] = round(spent / (len(stage) - 1), 2)
    if is_cut:
        figures["cut_at"] = f"{last.done} of {last.total}"
    if is_cut and last.done > first.done:
        left = spent * (last.total - last.done) / (last.done - first.done)
        figures["projected_cpu_ms"] = round(meter.cpu_ms + left)
    return figures


def run_check(check):
    check()
    with Meter().running() as meter:
        check()
    return meter.figures


def time_jobs(is_wanted, seconds):
    jobs, untimed, run = {}, {}, partial(run_job, seconds=seconds or float("inf"))
    gc.freeze()  # As a worker does.
    for check, period in registry.checks().items():
        if is_wanted(name := f"{check.__module__}.{check.__name__} every {period} s"):
            jobs[name] = told(name, apart(partial(run_check, check)))
    for slug, pk in Campaign.objects.exclude(slug="hall").values_list("slug", "pk"):
        if is_wanted(name := f"results.refit in {slug}"):
            jobs[name] = told(name, apart(partial(run, "results.refit", {"campaign_id": pk})))
    # Results come first, while the answers are as they were built.
    order = sorted(
        registry._definitions,
        key=lambda name: (name in LAST, name == LAST[-1], "results" not in name),
    )
    for name in filter(is_wanted, order):
        if name in ELSEWHERE or (arguments := arguments_for(name)) is None:
            untimed[name] = ELSEWHERE.get(name, "The sweep lacks its arguments.")
        else:
            jobs[name] = told(name, apart(partial(run, name, arguments)))
    return {"jobs": jobs, "untimed": untimed}
