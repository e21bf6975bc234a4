"""Answers lead to a refit, to training and to published statements, each at its own pace."""

import time
from collections.abc import Iterator
from datetime import datetime

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from citystories.jobs.queue import ensure_job, start_job
from citystories.jobs.registry import JobError, Progress, every, job
from crowd.campaigns.models import Campaign, Question
from crowd.results import embedding
from crowd.results.evidence import last_answer
from crowd.results.models import Report
from crowd.results.publishing import publish_everything, publish_stale
from crowd.results.refit import refit
from crowd.results.training import RETRY_DOWNLOAD_SECONDS, train

FIRST_PREDICTIONS_SECONDS = 20


@job("results.refit", _("Merging answers"), priority=10)
def refit_campaign(*, campaign_id: int) -> Iterator[Progress]:
    for campaign in Campaign.objects.filter(pk=campaign_id):
        refit(campaign)
        # Apart, since a job that makes way for another is called afresh.
        start_job("results.publish", collection_id=campaign.collection_id)
        yield Progress(1, 1)


@job("results.publish", _("Publishing new results"), priority=9)
def publish_collection(*, collection_id: int) -> Iterator[Progress]:
    for campaign in Campaign.objects.filter(collection_id=collection_id):
        yield from publish_stale(campaign)


@job("results.republish", _("Publishing all results again"), priority=8)
def republish_campaign(*, campaign_id: int) -> Iterator[Progress]:
    for campaign in Campaign.objects.filter(pk=campaign_id):
        yield from publish_everything(campaign)


@job("results.train", _("Training the model"), lane="model", priority=5)
def train_model(*, campaign_id: int) -> Iterator[Progress]:
    for campaign in Campaign.objects.filter(pk=campaign_id):
        if embedding.lacks_prompts(campaign):
            start_when_due("results.embed", campaign, None)
        train(campaign)
        start_job("results.refit", campaign_id=campaign_id)
        start_job("learning.validate", campaign_id=campaign_id)
        yield Progress(1, 1)


@job("results.embed", _("Showing the pictures to the model"), lane="model")
def embed_campaign(*, campaign_id: int) -> Iterator[Progress]:
    started, steps = time.monotonic(), 0
    campaigns = Campaign.objects.filter(pk=campaign_id)
    try:
        for campaign in campaigns if embedding.is_enabled() else ():
            for progress in embedding.embed(campaign):
                yield progress
                steps += 1
                # Training outranks this job, so the first predictions do not wait for the last.
                if steps > 2 and time.monotonic() - started > FIRST_PREDICTIONS_SECONDS:
                    start_when_due("results.train", campaign, report_of(campaign).next_training_at)
    except JobError:
        start_job("results.embed", delay=RETRY_DOWNLOAD_SECONDS, campaign_id=campaign_id)
        start_job("results.train", campaign_id=campaign_id)  # Titles and descriptions remain.
        raise
    start_job("results.train", campaign_id=campaign_id)


def report_of(campaign: Campaign) -> Report:
    return Report.objects.defer("checks", "prompts").get_or_create(campaign=campaign)[0]


def start_when_due(name: str, campaign: Campaign, due: datetime | None) -> None:
    if due is None or due <= timezone.now():
        ensure_job(name, campaign_id=campaign.pk)


@every(1.5)
def follow_answers() -> None:
    """Requests start no job: this notices their answers, and so debounces them."""
    for campaign in Campaign.objects.filter(status=Campaign.Status.RUNNING).only("pk"):
        report, latest = report_of(campaign), last_answer(campaign)
        if latest > report.fitted_through:
            start_when_due("results.refit", campaign, report.next_fit_at)
        if latest > report.trained_through:
            start_when_due("results.train", campaign, report.next_training_at)
    stale = Question.objects.filter(is_stale=True).values("campaign")
    for collection_id in set(
        Campaign.objects.filter(pk__in=stale).values_list("collection", flat=True)
    ):
        start_job("results.publish", collection_id=collection_id)
