"""A full disk and a server that is away. `benchmarks/faults` does the same to a real site."""

import errno
import os
import sqlite3
from contextlib import closing, contextmanager

import psycopg
import pytest
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection, connections
from django.utils import timezone
from kombu.exceptions import OperationalError as BrokerError

from citystories.archive.importing.runs import import_now
from citystories.archive.media import playable
from citystories.archive.models import Item, Media
from citystories.jobs import registry, runner, schedule
from citystories.jobs.models import Job
from citystories.jobs.queue import start_job
from citystories.operations.backups.database import run_client
from citystories.outages import Outage, drop_dead_connection
from citystories.storage import StorageUnavailable
from crowd.campaigns.models import Answer
from tests.archive.made_files import write_recording

pytestmark = pytest.mark.django_db
on_postgresql = pytest.mark.skipif(connection.vendor != "postgresql", reason="needs PostgreSQL")


def no_room(*_arguments, **_options):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@contextmanager
def full_database(at, times=1000):
    """Statements that hold `at` fail with the error that this database gives on a full disk."""
    left = iter(range(times, 0, -1))

    def execute(run, sql, *rest):
        if at not in sql or not next(left, 0):
            return run(sql, *rest)
        with connection.wrap_database_errors, closing(sqlite3.connect(":memory:")) as small:
            if connection.vendor == "postgresql":
                raise psycopg.errors.DiskFull
            small.executescript("PRAGMA max_page_count = 1; CREATE TABLE t (c)")

    with connection.execute_wrapper(execute):
        yield


def test_an_answer_that_has_no_room_is_refused_whole_and_counts_once_later(make_campaign, player):
    one = player(make_campaign(items=2))
    offer = one.offer()
    with full_database(at="INSERT INTO rewards_entry"):
        reply = one.move(offer, "answer", value=["place"])
    assert (reply.status_code, reply["Retry-After"]) == (503, "5")
    assert reply.json() == {"detail": Outage.DISK.value}
    assert not Answer.objects.exists()
    assert one.answer(offer, ["place"])["total"] > 0
    assert Answer.objects.count() == 1


@pytest.mark.parametrize("path", ["/", "/no-such-page/"])
def test_a_page_names_the_outage_without_asking_the_database(client, admin, path):
    client.force_login(admin)
    client.raise_request_exception = False
    with full_database(at="SELECT"):
        reply = client.get(path)
    assert (reply.status_code, reply["Retry-After"]) == (503, "5")
    assert "disk is full" in reply.text


def test_a_bucket_that_is_away_is_an_outage_and_a_mistake_is_not(
    client, make_collection, monkeypatch
):
    def fail(*_arguments):
        raise errors.pop()

    errors = [sqlite3.OperationalError("no such table"), StorageUnavailable()]
    make_collection(1, visibility="public")
    path = f"/api/v1/media/{Media.objects.get().pk}/web/"
    monkeypatch.setattr(default_storage, "open", fail)
    client.raise_request_exception = False
    assert [client.get(path).status_code for _error in range(2)] == [503, 500]


@on_postgresql
def test_a_connection_whose_server_hung_up_is_replaced_before_it_fails(transactional_db):
    Job.objects.exists()
    first = connection.connection
    drop_dead_connection()
    assert connection.connection is first
    with closing(connections.create_connection("default")) as other, other.cursor() as cursor:
        cursor.execute("SELECT pg_terminate_backend(%s, 60000)", [first.info.backend_pid])
    drop_dead_connection()
    assert not Job.objects.exists()


@on_postgresql
def test_a_killed_dump_says_so(tmp_path):
    (script := tmp_path / "pg_dump").write_text("#!/bin/sh\nkill -9 $$\n")
    script.chmod(0o700)
    with pytest.raises(ValidationError, match="was stopped before"):
        run_client(str(script))


@registry.job("tests.write", "Writing")
def write():
    yield registry.Progress()
    start_job("operations.warn", delay=60)


def test_a_job_outlasts_a_disk_too_full_to_note_its_failure(transactional_db, monkeypatch):
    monkeypatch.setattr(runner, "OUTAGE_PAUSE_SECONDS", 0)
    job = start_job("tests.write")
    with full_database(at="INSERT"), full_database(at='"error" =', times=3):
        runner.run(job)
    job.refresh_from_db()
    assert (job.state, job.why) == ("queued", Outage.DISK.value)
    Job.objects.update(run_at=timezone.now())
    assert runner.run_now(job).state == "done"


def test_the_schedule_names_an_outage_once_and_makes_up_its_checks(monkeypatch, caplog):
    def away(_lane):
        raise BrokerError

    for name, value in {"TICK_SECONDS": 0, "AFTER_OUTAGE_SECONDS": 0, "wake": away}.items():
        monkeypatch.setattr(schedule, name, value)
    monkeypatch.setattr(schedule, "checks", lambda: {lambda: start_job("operations.warn"): 3600})
    clock = schedule.Schedule()
    with full_database(at="SELECT"):
        clock.tick()
        clock.tick()
    clock.tick()
    assert Job.objects.get().name == "operations.warn"
    assert [(line.exc_info, line.message[:17]) for line in caplog.records] == [
        (None, "The server’s disk"),
        (None, "Workers cannot be"),
    ]


def test_a_file_that_had_no_room_is_not_left_half_written():
    def chunks():
        yield b"half"
        no_room()

    content = ContentFile(b"")
    content.chunks = chunks
    with pytest.raises(OSError, match="No space"):
        default_storage.save("scan.tif", content)
    assert not default_storage.exists("scan.tif")


def test_a_full_disk_is_not_blamed_on_a_recording(tmp_path, monkeypatch, run_jobs):
    film = write_recording(tmp_path / "a.avi", "mpeg4", None, seconds=1)
    with monkeypatch.context() as patch, pytest.raises(ValidationError, match="disk is full"):
        patch.setattr(playable, "repack", no_room)
        import_now(film, slug="town")
    assert not Item.objects.exists()
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(playable, "convert", no_room)
        import_now(film, slug="town")
    Job.objects.update(run_at=timezone.now())
    run_jobs()
    assert Media.objects.get().file


def test_a_job_is_listed_in_an_admins_words(client, admin, make_campaign):
    start_job("results.refit", campaign_id=make_campaign(items=1, title="Old harbour").pk)
    client.force_login(admin)
    page = client.get("/site/jobs/").text
    assert "Merging answers" in page and "· Old harbour" in page
    assert "results.refit" not in page and "campaign_id" not in page
