"""The one way to fetch an address that came from a user or from a record.

    reply = fetch("https://example.org/oai", params={"verb": "Identify"})

Only http and https, and nothing in the server's own network unless `CITYSTORIES_FETCH_ALLOW` names
the host. Each redirect is checked afresh, and the connection goes to the very address that was
checked, so a name cannot change its meaning in between.
"""

import io
import ipaddress
import socket
import ssl
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from email.utils import parsedate_to_datetime
from functools import cache
from typing import IO

import httpx
import psutil
from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

MAX_BYTES = 64 << 20
MAX_SECONDS = 120
SILENCE_SECONDS = 60
CONNECT_SECONDS = 10
MAX_REDIRECTS = 5
HEADERS = {"User-Agent": "City-Stories", "Accept-Encoding": "gzip"}
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


class FetchError(ValidationError):
    """Says why, in a sentence. If it is `transient`, a later try may succeed."""

    def __init__(
        self,
        message: str,
        *,
        status: int | None = None,
        transient: bool = False,
        retry_after: float | None = None,
    ) -> None:
        super().__init__(message)
        self.status, self.transient, self.retry_after = status, transient, retry_after


@dataclass(frozen=True)
class Reply:
    url: str  # after redirects
    status: int
    headers: httpx.Headers
    content: bytes = b""


def fetch(
    url: str,
    *,
    params: Mapping[str, str] | None = None,
    headers: Mapping[str, str] | None = None,
    max_bytes: int = MAX_BYTES,
    seconds: float = MAX_SECONDS,
) -> Reply:
    """GET it into memory. Anything but a 2xx reply raises `FetchError`."""
    file = io.BytesIO()
    if params:
        url = str(_parsed(url).copy_merge_params(params))
    reply = download(url, file, headers=headers, max_bytes=max_bytes, seconds=seconds)
    return replace(reply, content=file.getvalue())


def download(
    url: str,
    file: IO[bytes],
    *,
    headers: Mapping[str, str] | None = None,
    max_bytes: int = MAX_BYTES,
    seconds: float = MAX_SECONDS,
) -> Reply:
    """As `fetch`, but into `file`."""
    deadline = time.monotonic() + seconds
    for _hop in range(MAX_REDIRECTS + 1):
        target = _parsed(url)
        with httpx.HTTPTransport(verify=_tls()) as transport:
            # A server that trickles is never silent for long enough to time out.
            alarm = threading.Timer(deadline - time.monotonic(), transport.close)
            alarm.start()
            try:
                response = _ask(transport, target, headers or {}, min(seconds, SILENCE_SECONDS))
                if not response.has_redirect_location:
                    _check_status(response, target)
                    _copy(response, file, target, max_bytes, deadline)
                    return Reply(url, response.status_code, response.headers)
                url = str(target.join(response.headers["Location"]))
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                if isinstance(error, httpx.TimeoutException) or time.monotonic() >= deadline:
                    message = _("%(host)s took too long to answer. Try again later.")
                else:
                    message = _("%(host)s could not be read (%(why)s). Check the address.")
                about = {"host": target.host, "why": error}
                raise FetchError(message % about, transient=True) from error
            finally:
                alarm.cancel()
    raise FetchError(
        _("%(host)s redirects without end. Check the address.") % {"host": target.host}
    )


def is_public(address: str) -> bool:
    """Whether an IP address belongs to the open internet."""
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else None
        if inner := ip.ipv4_mapped or ip.sixtofour or translated:
            return is_public(str(inner))
        if ip.is_site_local:
            return False
    return ip.is_global and not (ip.is_multicast or ip.is_reserved)


def _parsed(url: str) -> httpx.URL:
    with suppress(httpx.InvalidURL, ValueError):
        parsed = httpx.URL(url.strip())
        if parsed.scheme in ("http", "https") and parsed.host and (parsed.port or 0) < 1 << 16:
            return parsed
    raise FetchError(
        _('"%(url)s" is not a web address. It must begin with http:// or https://.')
        % {"url": url[:200]}
    )


def _addresses(url: httpx.URL) -> list[str]:
    try:
        found = socket.getaddrinfo(url.raw_host.decode(), None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        message = _("There is no server called %(host)s. Check the address.")
        raise FetchError(message % {"host": url.host}, transient=True) from None
    addresses = [str(address[0]) for *_kind, address in found]
    allowed = {host.strip().lower() for host in settings.FETCH_ALLOW}
    own = {each.address for interface in psutil.net_if_addrs().values() for each in interface}
    is_outside = all(is_public(address) and address not in own for address in addresses)
    if not is_outside and allowed.isdisjoint({url.host, url.netloc.decode()}):
        raise FetchError(
            _(
                "%(host)s is in this server's own network, so it was not contacted. "
                "If it is your institution's, an admin can add it to CITYSTORIES_FETCH_ALLOW."
            )
            % {"host": url.host}
        )
    return addresses


def _ask(
    transport: httpx.HTTPTransport, url: httpx.URL, headers: Mapping[str, str], seconds: float
) -> httpx.Response:
    timeout = httpx.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS))
    *first, last = (
        httpx.Request(
            "GET",
            url.copy_with(host=address),
            headers={**HEADERS, **headers, "Host": url.netloc.decode()},
            extensions={"sni_hostname": url.raw_host.decode(), "timeout": timeout.as_dict()},
        )
        for address in _addresses(url)
    )
    for request in first:
        with suppress(httpx.ConnectError, httpx.ConnectTimeout):
            return transport.handle_request(request)
    return transport.handle_request(last)


def _check_status(response: httpx.Response, url: httpx.URL) -> None:
    if not response.is_success:
        status = response.status_code
        raise FetchError(
            _("%(host)s answered %(status)d %(reason)s.")
            % {"host": url.host, "status": status, "reason": httpx.codes.get_reason_phrase(status)},
            status=status,
            transient=status in (408, 429) or status >= 500,
            retry_after=_seconds(response.headers.get("Retry-After", "")),
        )


def _seconds(retry_after: str) -> float | None:
    with suppress(ValueError, OverflowError):
        if retry_after.isdecimal():
            return float(retry_after)
        return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    return None


def _copy(
    response: httpx.Response, file: IO[bytes], url: httpx.URL, max_bytes: int, deadline: float
) -> None:
    too_large = FetchError(
        _("%(host)s sent more than the limit of %(limit)d MB.")
        % {"host": url.host, "limit": max_bytes >> 20}
    )
    announced = response.headers.get("Content-Length", "")
    if announced.isdecimal() and int(announced) > max_bytes:
        raise too_large
    # One layer of gzip grows a chunk a thousandfold at most; other packings have no such bound.
    if response.headers.get("Content-Encoding", "").lower() not in ("", "identity", "gzip"):
        raise httpx.DecodingError("a packing that was not asked for")
    size = 0
    for chunk in response.iter_bytes():
        if (size := size + len(chunk)) > max_bytes:
            raise too_large
        if time.monotonic() > deadline:
            raise httpx.ReadTimeout("too slow")
        file.write(chunk)


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()
