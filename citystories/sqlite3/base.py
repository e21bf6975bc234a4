"""SQLite has one writer, and those who wait for it only sleep and try again. A job that writes
batch after batch would keep them out for seconds.

So requests queue for their transactions on a file lock, which wakes the next at once, and any
other transaction first lets that queue run empty. What is safe is still up to SQLite's own lock.
"""

import fcntl
import os
import time
from contextlib import suppress

from django.db.backends.sqlite3 import base

# Background work goes on, slowly, even while requests never pause.
PATIENCE_SECONDS = 2
LOOK_SECONDS = 0.002
# Finding requests at work, it stays away for this many times as long as it last wrote. Otherwise
# it would fill every gap between them, and the disk would be too busy for their commits.
REST = 8


class DatabaseWrapper(base.DatabaseWrapper):
    serves_requests = False  # wsgi.py sets it.
    turn: int | None = None
    began = wrote_for = 0.0

    def _start_transaction_under_autocommit(self) -> None:
        try:
            self.wait_for_turn()
            self.began = time.monotonic()
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
        except BaseException:
            self.end_turn()
            raise

    def wait_for_turn(self) -> None:
        self.turn = os.open(f"{self.settings_dict['NAME']}-queue", os.O_CREAT | os.O_RDONLY, 0o644)
        if self.serves_requests:
            fcntl.flock(self.turn, fcntl.LOCK_EX)
            return
        until, rest = time.monotonic() + PATIENCE_SECONDS, REST * self.wrote_for
        while time.monotonic() < until:
            with suppress(BlockingIOError):
                fcntl.flock(self.turn, fcntl.LOCK_SH | fcntl.LOCK_NB)
                break
            time.sleep(min(LOOK_SECONDS + rest, PATIENCE_SECONDS))
            rest = 0
        self.end_turn()

    def end_turn(self) -> None:
        if self.turn is not None:
            turn, self.turn = self.turn, None
            os.close(turn)

    def _commit(self) -> None:
        super()._commit()  # type: ignore[misc]  # If it fails, a rollback follows.
        self.wrote_for = time.monotonic() - self.began
        self.end_turn()

    def _rollback(self) -> None:
        try:
            super()._rollback()  # type: ignore[misc]
        finally:
            self.end_turn()

    def _close(self) -> None:
        try:
            super()._close()  # type: ignore[misc]
        finally:
            self.end_turn()
