"""What each of the site's processes runs."""

import copy
import gc
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.db import Error, connection, connections

from citystories.locks import leads

ROLES = ("web", "worker", "model", "schedule")
BACKGROUND_NICENESS = 10  # A tenth of a core that is in demand, and all of an idle one.
STAND_BY_SECONDS = 1


def run_role(role: str, *, host: str, port: int) -> None:
    connections.close_all()  # A forked process must not share one.
    if role == "web":
        run_web(host, port)
    elif role == "schedule":
        for _tick in ticks():
            pass
    else:
        from citystories.jobs.broker import run_worker

        if role == "model" and settings.ENCODER != "off":
            from citystories.explore.pictures.listening import listen

            listen()
        gc.freeze()  # A search of all loaded code for garbage would prolong a write transaction.
        give_way()
        run_worker("model" if role == "model" else "general")


def give_way() -> None:
    """Linux may share the cores among sessions first, whatever their processes' niceness."""
    os.nice(BACKGROUND_NICENESS)
    with suppress(OSError):  # Other systems have no such file.
        while os.getsid(0) == os.getpid():  # Never the session of a person's terminal.
            with suppress(BlockingIOError):  # It takes ten changes a second, from everyone.
                Path("/proc/self/autogroup").write_text(str(BACKGROUND_NICENESS))
                return
            time.sleep(0.1)


def ticks() -> Iterator[None]:
    """Keep the schedule. Of several processes that do, all but one stand by until that one ends."""
    from citystories.jobs.schedule import Schedule

    schedule = Schedule()
    while True:
        try:
            is_leading = leads("schedule")
        except Error:
            is_leading = False
            connection.close()
        if is_leading:
            schedule.tick()
        else:
            time.sleep(STAND_BY_SECONDS)
        yield


def run_web(host: str, port: int) -> None:
    from granian import Granian
    from granian.constants import Interfaces
    from granian.log import LogLevels

    # For the workers that Granian starts. Each of their threads would keep a heap of its own.
    for name in ("MALLOC_ARENA_MAX", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    # Larger blocks, such as the one that hashes a password, go back to the system once freed.
    for name in ("MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"):
        os.environ.setdefault(name, str(4 * 2**20))
    Granian(
        "citystories.wsgi:application",
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        workers=settings.WEB_PROCESSES,
        blocking_threads=settings.WEB_THREADS,
        backpressure=1024,  # Idle browsers keep connections open.
        websockets=False,
        log_level=LogLevels.warning,
        log_dictconfig=copy.deepcopy(settings.LOGGING),
        respawn_failed_workers=True,
        workers_kill_timeout=3,
    ).serve()
