"""Start the site's processes, start again any that dies, and stop them together."""

import logging
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

logger = logging.getLogger(__name__)

RESTART_SECONDS = 2
GRACE_SECONDS = 4


class Child:
    """One role, in a session of its own, so that what it forks ends with it."""

    def __init__(self, role: str, arguments: list[str]) -> None:
        self.role = role
        # -P: a folder called "crowd" in the current directory is not ours.
        self.command = [sys.executable, "-Pm", "citystories", "serve", "--only", role, *arguments]
        self.start()

    def start(self) -> None:
        # Arithmetic on all cores would only take them from the web processes.
        threads = {} if self.role == "model" else {"OPENBLAS_NUM_THREADS": "1"}
        self.started = time.monotonic()
        self.process = subprocess.Popen(
            [*self.command, "--supervised"],
            stdin=subprocess.PIPE,
            # By default each thread keeps a heap of its own, as large as its largest request.
            env={**threads, "MALLOC_ARENA_MAX": "1" if self.role == "web" else "2", **os.environ},
            start_new_session=True,
        )

    def revive(self) -> None:
        if self.process.poll() is not None and time.monotonic() - self.started > RESTART_SECONDS:
            logger.warning("The %s process ended, and is started again.", self.role)
            self.signal(signal.SIGKILL)
            self.start()

    def signal(self, number: int) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, number)


def stop(children: list[Child]) -> None:
    """A job that is cut short is taken up again at the next start."""
    for child in children:
        child.signal(signal.SIGTERM if child.role == "web" else signal.SIGKILL)
    for child in children:
        with suppress(subprocess.TimeoutExpired):
            child.process.wait(GRACE_SECONDS)
        child.signal(signal.SIGKILL)


def end_with_supervisor() -> None:
    """In a child: the pipe on standard input closes when the supervisor dies, even by SIGKILL."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()


def end_with_parent() -> None:
    """In a web process. If its parent and the supervisor both died, it would keep the port."""
    parent = multiprocessing.parent_process()
    if parent is None:
        return

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
