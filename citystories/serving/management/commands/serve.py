import os
import signal
import socket
import sys
import time
from argparse import SUPPRESS, ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.files.storage import default_storage
from django.core.management.base import CommandError
from django.urls import reverse

from citystories import commands
from citystories.accounts.people import setup_secret
from citystories.locks import leads
from citystories.operations.running import site_running
from citystories.serving.roles import ROLES, run_role, ticks
from citystories.serving.supervisor import Child, end_with_supervisor, stop

START_SECONDS = 120


class Command(commands.Command):
    help = "Migrate, and run the web site with its background work."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other devices in")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--only", choices=ROLES, help="run one of the processes alone")
        parser.add_argument("--supervised", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, host: str, port: int, only: str | None, **options: Any) -> None:
        if options["supervised"]:
            end_with_supervisor()
        elif settings.STORAGE_URL:
            default_storage.check()  # type: ignore[attr-defined]
        with site_running():
            if only == "schedule" and leads("schedule"):  # A new link replaces the last.
                self.invite_admin(settings.SITE_URL)
            if only:
                run_role(only, host=host, port=port)
            else:
                with suppress(KeyboardInterrupt):
                    self.supervise(host, port)

    def supervise(self, host: str, port: int) -> None:
        try:
            family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
            with socket.create_server(address, family=family) as probe:
                host = probe.getsockname()[0]
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot listen on {host}:{port} ({error}). Try --port.") from error
        for ending in (signal.SIGTERM, signal.SIGHUP):
            signal.signal(ending, lambda *_: sys.exit(0))
        where = ["--host", host, "--port", str(port)]
        children = [Child(role, where) for role in ROLES if role != "schedule"]
        try:
            self.announce({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host), port, children[0])
            for _tick in ticks():
                for child in children:
                    child.revive()
        finally:
            stop(children)

    def announce(self, host: str, port: int, web: Child) -> None:
        deadline = time.monotonic() + START_SECONDS
        while True:
            # An open port is not enough: Granian tries it, and closes it until its workers start.
            with suppress(OSError), socket.create_connection((host, port), timeout=10) as probe:
                probe.sendall(b"GET /healthz HTTP/1.0\r\nHost: localhost\r\n\r\n")
                if probe.recv(1024):
                    break
            if web.process.poll() is not None or time.monotonic() > deadline:
                raise CommandError("The web process did not start. Its error is above.")
            time.sleep(0.1)
        site = settings.SITE_URL or f"http://{f'[{host}]' if ':' in host else host}:{port}"
        self.stdout.write(f"City-Stories is running at {site}/ (Ctrl-C stops it)")
        self.invite_admin(site)
        if os.geteuid() == 0:
            self.stderr.write("This runs as root. Give a public site a user of its own.")

    def invite_admin(self, site: str) -> None:
        if secret := setup_secret():
            self.stdout.write(
                f"Create the admin at {site}{reverse('accounts:setup', args=[secret])}"
            )
        self.stdout.flush()
