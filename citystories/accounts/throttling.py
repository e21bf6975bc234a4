"""How often a stranger may try something. The counts are in the database, so all processes agree.

A refusal only reads, and does not lengthen the wait.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil
from typing import Literal

from django.conf import settings
from django.db import connection
from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import ngettext
from rest_framework.exceptions import Throttled
from rest_framework.request import Request

from citystories.accounts.addresses import client_address
from citystories.accounts.models import Tally, User

Deed = Literal["guest", "sign-up", "sign-in", "wrong code", "upload"]

SECONDS = 300
# In that time, for each of the PEOPLE_PER_ADDRESS who may share an address.
EACH: dict[Deed, int] = {"guest": 2, "sign-up": 2, "sign-in": 2, "wrong code": 1, "upload": 3}
# Wrong passwords for one name from one address; fewer while that name is tried from many.
PASSWORDS, PASSWORDS_UNDER_SIEGE, SIEGE = 10, 2, 50
MAILS, MAILS_SECONDS = 3, 3600

COUNT = """
    INSERT INTO accounts_tally (digest, tries, ends_at) VALUES (%s, 1, %s)
    ON CONFLICT (digest) DO UPDATE SET tries = accounts_tally.tries + 1
    RETURNING tries, ends_at
"""


class TooManyTries(Throttled):
    """The API answers it with 429 by itself, and citystories.middleware does for a page."""

    def __init__(self, seconds: int) -> None:
        minutes = ceil(seconds / 60)
        refusal = ngettext(
            "There were too many tries from your network. Please try again in %d minute.",
            "There were too many tries from your network. Please try again in %d minutes.",
            minutes,
        )
        super().__init__(detail=refusal % minutes)
        self.wait = seconds


def _now() -> int:
    return int(timezone.now().timestamp())


def _digest(*parts: object) -> str:
    """No name or address is stored."""
    return salted_hmac("accounts.tally", ascii(parts), algorithm="sha256").hexdigest()


def _spend(limits: dict[str, int], seconds: int = SECONDS) -> None:
    now = _now()
    running = Tally.objects.filter(pk__in=limits, ends_at__gt=now)
    if ends := [tally.ends_at for tally in running if tally.tries >= limits[tally.pk]]:
        raise TooManyTries(max(ends) - now)
    Tally.objects.filter(ends_at__lte=now).delete()
    for digest, most in limits.items():
        tries, ends_at = _count(digest, seconds)
        if tries > most:  # Another process took the last one meanwhile.
            raise TooManyTries(max(ends_at - now, 1))


def _count(digest: str, seconds: int = SECONDS) -> tuple[int, int]:
    with connection.cursor() as cursor:
        cursor.execute(COUNT, [digest, _now() + seconds])
        [(tries, ends_at)] = cursor.fetchall()
    return tries, ends_at


def _allowance(request: HttpRequest | Request, deed: Deed) -> dict[str, int]:
    return {_digest(deed, client_address(request)): EACH[deed] * settings.PEOPLE_PER_ADDRESS}


def throttle(request: HttpRequest | Request, deed: Deed) -> None:
    """Count one more, or refuse. Call it outside a transaction, which would take the count back."""
    _spend(_allowance(request, deed))


def may_mail(address: str) -> bool:
    """Count an e-mail to an address that nobody has confirmed, whichever account asks for it."""
    try:
        _spend({_digest("mail", address): MAILS}, MAILS_SECONDS)
    except TooManyTries:
        return False
    return True


@contextmanager
def trying_code(request: HttpRequest | Request) -> Iterator[None]:
    """Around the look-up of a class code or a card. Only one that is refused counts."""
    allowance = _allowance(request, "wrong code")
    _spend(allowance)
    yield
    Tally.objects.filter(pk__in=allowance).update(tries=F("tries") - 1)


@contextmanager
def confirming_password(request: HttpRequest | Request) -> Iterator[None]:
    """Around a rule that asks someone who is signed in for their password, and may refuse."""
    tries = try_password(request, request.user.get_username())
    yield
    tries.delete()


def try_password(request: HttpRequest | Request, name: str) -> Tally:
    """Delete the result if the password is right.

    Tries from elsewhere never use up a person's own, so a stranger cannot lock them out.
    """
    name = User.normalize_username(name).upper().casefold()
    anywhere, here = _digest("name", name), _digest("name", name, client_address(request))
    besieged = Tally.objects.filter(pk=anywhere, ends_at__gt=_now(), tries__gte=SIEGE).exists()
    most = PASSWORDS_UNDER_SIEGE if besieged else PASSWORDS
    _spend({here: most, **_allowance(request, "sign-in")})
    _count(anywhere)
    return Tally(pk=here)
