"""The model process's ear: it answers queries in threads of their own, beside its jobs."""

import gc
import logging
import socket
import socketserver
import sys
import threading
import time
from contextlib import suppress

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.signing import BadSignature
from django.db import connection

from citystories.explore.pictures import wire
from citystories.explore.pictures.finder import Finder

logger = logging.getLogger(__name__)

CATCH_UP_SECONDS, CHECK_SECONDS, RETRY_SECONDS = 1, 30, 60
MOST_AT_ONCE = 8


class Answering(socketserver.StreamRequestHandler):
    server: "Listener"
    timeout = 5

    def handle(self) -> None:
        with suppress(OSError, BadSignature, ValidationError):
            query = wire.read(self.rfile, "query")
            # Turned away at once, a search falls back on its words; queued, it would hold a page.
            if not (self.server.is_ready and self.server.places.acquire(blocking=False)):
                return
            try:
                if query["allowed"] is not None:
                    query["allowed"] = wire.unpack(query["allowed"])
                hits = self.server.finder.rank(**query)
            finally:
                self.server.places.release()
                connection.close()
            wire.write(self.wfile, "reply", {"hits": hits})


class Listener(socketserver.ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True
    request_queue_size = 64

    def __init__(self) -> None:
        host, port = wire.split(settings.MODEL_ADDRESS or "127.0.0.1:0")
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, port), Answering)
        self.finder, self.is_ready = Finder(), False
        self.places = threading.Semaphore(MOST_AT_ONCE)
        wire.address_file().write_text(f"{host}:{self.server_address[1]}")

    def refresh(self) -> None:
        self.finder.catch_up()
        # The model is loaded before the first query, but only once there is something to find.
        is_ready = bool(self.finder.looks.index and len(self.finder.empty_phrases))
        if is_ready and not self.is_ready:
            # A full collection would walk the model's libraries again and again, and stall a query.
            gc.collect()
            gc.freeze()
        self.is_ready = is_ready

    def keep_fresh(self) -> None:
        checked = time.monotonic()
        while True:
            try:
                self.refresh()
                if time.monotonic() - checked > CHECK_SECONDS:
                    self.finder.check()
                    checked = time.monotonic()
            except Exception:
                logger.exception("Picture search could not be brought up to date")
                connection.close()
                time.sleep(RETRY_SECONDS)
            time.sleep(CATCH_UP_SECONDS)


def listen() -> None:
    """Call this before lowering the priority: on Linux, these threads then keep the web's."""
    # A query takes the interpreter back after each step of the model, from a job that is training.
    sys.setswitchinterval(0.0005)
    try:
        listener = Listener()
    except (OSError, ValueError) as error:  # Of several model processes, one answers queries.
        logger.warning("Cannot answer searches at %r: %s", settings.MODEL_ADDRESS, error)
        return
    for task in (listener.serve_forever, listener.keep_fresh):
        threading.Thread(target=task, daemon=True).start()
