"""A real installation on loopback, and the CPU time that its processes take."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil


def environment(home: Path, database: str = "") -> dict[str, str]:
    return {
        **os.environ,
        "CITYSTORIES_HOME": str(home),
        "CITYSTORIES_ENCODER": "off",
        "PYTHONWARNINGS": "ignore",
        "CITYSTORIES_DATABASE_URL": database,
        "DJANGO_SETTINGS_MODULE": "citystories.settings",
    }


def python(home: Path, *arguments: str) -> bytes:
    return subprocess.check_output([sys.executable, "-m", *arguments], env=environment(home))


@contextmanager
def serving(
    home: Path, database: str = "", encoder: str = "off"
) -> Iterator[tuple[psutil.Process, int]]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "citystories", "serve", "--port", str(port)]
    variables = {**environment(home, database), "CITYSTORIES_ENCODER": encoder}
    with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE) as server:
        try:
            server.stdout.readline()
            yield psutil.Process(server.pid), port
        finally:
            server.terminate()


def cpu(processes: list[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:4]) for process in processes)


def wait_until_idle(processes: list[psutil.Process]) -> None:
    """Start-up and its imports are not a cost of answering."""
    before = -1.0
    while (now := cpu(processes)) - before > 0.1:
        before = now
        time.sleep(2)
