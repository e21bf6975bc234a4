"""One request at a time, spaced out, and none while a service has asked for a pause."""

import time
from datetime import timedelta
from urllib.parse import urlsplit

from django.utils import timezone
from django.utils.http import parse_http_date_safe
from django.utils.translation import gettext as _

from citystories.knowledge.models import Pause

AGENT = "City-Stories (catalogue linking)"
USUAL_PAUSE, LONGEST_PAUSE = 60, 24 * 3600  # seconds

_last_asked: dict[str, float] = {}


class Unavailable(Exception):
    """No usable reply for now. `wait` is how many seconds the service asked for, if it did."""

    def __init__(self, address: str, cause: str, wait: float | None = None) -> None:
        super().__init__(f"{urlsplit(address).netloc.rpartition('@')[2] or address}: {cause}")
        self.wait = wait


def wait_for_turn(address: str, *, gap: float) -> None:
    now = timezone.now()
    if pause := Pause.objects.filter(address=address, until__gt=now).first():
        raise Unavailable(address, _("it asked for a pause."), (pause.until - now).total_seconds())
    time.sleep(max(0, _last_asked.get(address, 0) + gap - time.monotonic()))
    _last_asked[address] = time.monotonic()


def refusal(address: str, status: int, retry_after: str | None) -> Unavailable:
    if status != 429 and not retry_after:
        return Unavailable(address, _("it answered with error %(status)d.") % {"status": status})
    if retry_after and retry_after.strip().isdecimal():
        wait = float(retry_after)
    else:
        date = parse_http_date_safe(retry_after or "")
        wait = date - time.time() if date else USUAL_PAUSE
    wait = min(max(wait, 1), LONGEST_PAUSE)
    until = timezone.now() + timedelta(seconds=wait)
    Pause.objects.update_or_create(address=address, defaults={"until": until})
    return Unavailable(address, _("it asked for a pause."), wait)


def silence(address: str, error: Exception) -> Unavailable:
    return Unavailable(address, _("it did not answer (%(why)s).") % {"why": error})


def nonsense(address: str) -> Unavailable:
    return Unavailable(address, _("its reply was not the data asked for. Check the address."))
