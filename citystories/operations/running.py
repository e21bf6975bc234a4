"""A lock that the site's processes share, and that a restore needs for itself."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from django.conf import settings
from django.core.exceptions import ValidationError


@contextmanager
def locked(mode: int, refusal: str) -> Iterator[None]:
    handle = os.open(settings.HOME / "running.lock", os.O_CREAT | os.O_RDWR, 0o600)
    try:
        try:
            fcntl.flock(handle, mode | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ValidationError(refusal) from None
        yield
    finally:
        os.close(handle)


def site_running() -> AbstractContextManager[None]:
    return locked(fcntl.LOCK_SH, "A backup is being restored. Start the site when that is done.")


def site_stopped() -> AbstractContextManager[None]:
    return locked(fcntl.LOCK_EX, "The site is running. Stop it first.")
