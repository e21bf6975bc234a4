"""The Celery app. A message carries no work: it tells a worker to look in the job table.

So a message that the broker loses costs a few seconds, and one delivered twice costs nothing.
"""

from celery import Celery
from django.conf import settings
from django.db import connection

from citystories.jobs.runner import run_due

app = Celery(
    "citystories", broker=settings.BROKER_URL.replace("filesystem://", "filesystem://localhost")
)
app.conf.update(
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_prefetch_multiplier=4,
)
# The file-system broker shows a message before it is written, and a worker that reads it then
# crashes. So messages are written in one folder, and moved whole to the one that workers read.
WRITTEN, READY = settings.HOME / "broker" / "written", settings.HOME / "broker" / "ready"
if settings.BROKER_URL == "filesystem://":
    for folder in (WRITTEN, READY):
        folder.mkdir(parents=True, exist_ok=True)
    app.conf.broker_transport_options = {
        "data_folder_in": str(READY),
        "data_folder_out": str(WRITTEN),
        "control_folder": str(settings.HOME / "broker" / "control"),
        "polling_interval": 0.1,
    }


@app.task(name="citystories.work")
def work(lane: str) -> None:
    try:
        run_due(lane)
    finally:
        connection.close()


def wake(lane: str) -> None:
    work.apply_async([lane], queue=lane, expires=60)
    for message in WRITTEN.glob("*.msg"):
        if message.stat().st_size:
            message.replace(READY / message.name)


def run_worker(lane: str) -> None:
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat", "--loglevel=WARNING"]
    app.start(["--quiet", "worker", "--pool=solo", f"--queues={lane}", f"-n={lane}@%h", *quiet])
