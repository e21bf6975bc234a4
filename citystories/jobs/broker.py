"""The Celery app. A message carries no work: it tells a worker to look in the job table.

So a message that the broker loses costs a few seconds, and one delivered twice costs nothing.
"""

import warnings

from celery import Celery
from celery.exceptions import SecurityWarning
from django.conf import settings
from django.db import connection

from citystories.jobs.runner import run_due

IS_FOLDER = settings.BROKER_URL == "filesystem://"
TIMEOUT_SECONDS = 3

app = Celery(
    "citystories", broker=settings.BROKER_URL.replace("filesystem://", "filesystem://localhost")
)
app.conf.update(
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_prefetch_multiplier=4 if IS_FOLDER else 1,
    broker_connection_max_retries=None,  # A worker waits for Redis, however long it is away.
    task_publish_retry=False,  # The schedule has other work, and wakes again in a few seconds.
    worker_cancel_long_running_tasks_on_connection_loss=False,
)
# The file-system broker shows a message before it is written, and a worker that reads it then
# crashes. So messages are written in one folder, and moved whole to the one that workers read.
WRITTEN, READY = settings.HOME / "broker" / "written", settings.HOME / "broker" / "ready"
if IS_FOLDER:
    for folder in (WRITTEN, READY):
        folder.mkdir(parents=True, exist_ok=True)
    app.conf.broker_transport_options = {
        "data_folder_in": str(READY),
        "data_folder_out": str(WRITTEN),
        "control_folder": str(settings.HOME / "broker" / "control"),
        "polling_interval": 0.1,
    }
else:
    app.conf.broker_transport_options = {
        "socket_timeout": TIMEOUT_SECONDS,
        "socket_connect_timeout": TIMEOUT_SECONDS,
        "socket_keepalive": True,
    }


@app.task(name="citystories.work")
def work(lane: str) -> None:
    try:
        run_due(lane)
    finally:
        connection.close()


def wake(lane: str) -> None:
    with app.connection_for_write() as broker:
        broker.ensure_connection(max_retries=0)
        work.apply_async([lane], queue=lane, expires=60, connection=broker)
    for message in WRITTEN.glob("*.msg"):
        if message.stat().st_size:
            message.replace(READY / message.name)
        else:  # Begun while the disk was full.
            message.unlink()


def run_worker(lane: str) -> None:
    warnings.simplefilter("ignore", SecurityWarning)  # `serve` says it, without Celery's options.
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat", "--loglevel=WARNING"]
    app.start(["--quiet", "worker", "--pool=solo", f"--queues={lane}", f"-n={lane}@%h", *quiet])
