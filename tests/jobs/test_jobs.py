from datetime import timedelta

import pytest
from django.utils import timezone

from citystories.jobs import runner
from citystories.jobs.models import Job
from citystories.jobs.queue import cancel_job, ensure_job, start_job
from citystories.jobs.registry import JobError, Progress, job

pytestmark = pytest.mark.django_db
steps = []


@job("tests.count", "Counting")
def count(*, to, then=""):
    for number in range(len([step for step in steps if step != "urgent"]), to):
        steps.append(number)
        if number == 1 and then == "cancel":
            cancel_job(Job.objects.get())
        if number == 1 and then == "urgent":
            start_job("tests.urgent")
        yield Progress(number + 1, to)


@job("tests.urgent", "Hurrying", priority=1)
def urgent():
    steps.append("urgent")
    yield Progress()


@job("tests.fail", "Failing")
def fail(*, hopeless):
    yield Progress()
    raise JobError("The file is gone.") if hopeless else OSError("A passing fault.")


@pytest.fixture(autouse=True)
def eager(monkeypatch):
    steps.clear()
    monkeypatch.setattr(runner, "REPORT_SECONDS", 0)
    monkeypatch.setattr(runner, "SLICE_SECONDS", 0)


def test_a_job_that_is_already_waiting_is_not_queued_twice():
    assert start_job("tests.count", to=3) == start_job("tests.count", to=3)
    runner.run_due()
    assert steps == [0, 1, 2]
    assert (Job.objects.get().state, Job.objects.get().percent) == ("done", 100)


def test_a_long_job_makes_way_for_an_urgent_one_and_then_goes_on():
    start_job("tests.count", to=4, then="urgent")
    runner.run_due()
    assert steps == [0, 1, "urgent", 2, 3]


def test_a_job_that_has_waited_long_gets_a_turn_before_an_urgent_one():
    start_job("tests.count", to=3, delay=-61)
    start_job("tests.urgent")
    runner.run_due()
    assert steps == [0, "urgent", 1, 2]


def test_a_job_at_its_last_step_ends_instead_of_making_way():
    start_job("tests.count", to=2, then="urgent")
    runner.run(Job.objects.get())
    assert Job.objects.get(name="tests.count").state == "done"


def test_work_that_is_noticed_again_is_not_queued_behind_its_own_run():
    runner.claim(start_job("tests.count", to=1))
    ensure_job("tests.count", to=1)
    ensure_job("tests.count", to=2)
    assert Job.objects.get(state="queued").arguments == {"to": 2}


def test_a_cancelled_job_stops_at_its_next_step():
    start_job("tests.count", to=9, then="cancel")
    runner.run_due()
    assert (steps, Job.objects.get().state) == ([0, 1], "cancelled")


def test_a_job_is_claimed_once_and_never_runs_beside_its_twin():
    first = start_job("tests.count", to=1)
    assert runner.claim(first) is not None
    assert runner.claim(first) is None
    assert runner.claim(start_job("tests.count", to=1)) is None


def test_a_silent_job_is_taken_up_again_and_its_old_worker_loses_it():
    held = runner.claim(start_job("tests.count", to=2))
    runner.requeue_abandoned()
    assert held.exists()
    Job.objects.update(seen_at=timezone.now() - timedelta(minutes=1))
    runner.requeue_abandoned()
    assert not held.exists()
    runner.run_due()
    assert steps == [0, 1]


def test_a_hopeless_failure_is_explained_and_not_retried():
    failed = runner.run_now(start_job("tests.fail", hopeless=True))
    assert (failed.state, failed.error) == ("failed", "The file is gone.")


def test_an_unexpected_failure_is_retried_later_but_not_for_ever():
    start_job("tests.fail", hopeless=False)
    for _attempt in range(runner.MAX_FAILURES + 1):
        assert Job.objects.get().state == "queued"
        Job.objects.update(run_at=timezone.now())
        runner.run_due()
    assert Job.objects.get().state == "failed"
