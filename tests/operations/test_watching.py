import io
import json
import logging
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection
from django.utils import timezone

from citystories.jobs.models import Job
from citystories.jobs.queue import start_job
from citystories.operations import findings
from citystories.operations.backups.making import back_up
from citystories.operations.logs import JsonFormatter


@pytest.fixture(autouse=True)
def roomy_disk(monkeypatch):
    monkeypatch.setattr(findings, "LOW_BYTES", 0)
    monkeypatch.setattr(findings, "LOW_SHARE", 0)


def test_without_its_database_the_site_is_alive_but_not_ready(client, transactional_db):
    def down(*_):
        raise OperationalError

    assert client.get("/readyz").status_code == 200
    with connection.execute_wrapper(down):
        assert client.get("/healthz").status_code == 200
        assert client.get("/readyz").status_code == 503


def test_metrics_need_their_token(client, settings, db):
    start_job("operations.warn")
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 403
    settings.METRICS_TOKEN = "right"
    assert client.get("/metrics", headers={"Authorization": "Bearer wrong"}).status_code == 403
    reply = client.get("/metrics", headers={"Authorization": "Bearer right"})
    assert 'citystories_jobs{state="queued"} 1\n' in reply.text


def test_an_admin_cancels_and_retries_a_job(client, api, admin, run_jobs):
    job = start_job("operations.warn")
    client.force_login(admin)
    assert api(admin).post(f"/api/v1/site/jobs/{job.pk}/retry/").status_code == 400
    assert "Try again" in client.post(f"/site/jobs/{job.pk}/cancel/", follow=True).text
    Job.objects.update(state="failed", error="<b>No room</b>")
    assert "&lt;b&gt;No room" in client.get("/site/jobs/?pile=failed").text
    assert findings.warnings() == ["1 job failed this week. The jobs page says why."]
    assert api(admin).post(f"/api/v1/site/jobs/{job.pk}/retry/").json()["state"] == "queued"
    run_jobs()
    assert api(admin).get("/api/v1/site/jobs/").json()["results"][0]["state"] == "done"
    assert findings.warnings() == []


def test_the_doctor_names_a_stale_backup_a_full_disk_and_a_dead_worker(db, monkeypatch):
    back_up(reason="manual")
    call_command("doctor", stdout=io.StringIO())
    start_job("operations.warn")
    later = timezone.now() + timedelta(days=2)
    monkeypatch.setattr(timezone, "now", lambda: later)
    monkeypatch.setattr(findings, "LOW_BYTES", 2**60)
    with pytest.raises(CommandError, match="Problems found"):
        call_command("doctor", stdout=(out := io.StringIO()))
    problems = " ".join(line for line in out.getvalue().splitlines() if "PROBLEM" in line)
    assert all(words in problems for words in ("newest backup", "Make room", "no worker"))


def test_a_job_is_logged_as_one_line_of_json(db, run_jobs, caplog):
    job = start_job("operations.warn")
    with caplog.at_level(logging.INFO, "citystories"):
        run_jobs()
    line = json.loads(JsonFormatter().format(caplog.records[-1]))
    assert (line["job"], line["job_id"], line["level"]) == ("operations.warn", job.pk, "INFO")
